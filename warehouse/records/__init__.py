"""Writes and reads a run's journal, and adds up what it records."""
