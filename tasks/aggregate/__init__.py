"""Turns a run's record tables and its study into the tables of the warehouse."""
