"""Keeps a run's cost within its budget."""
