"""Reads and validates a study file and the files that it names."""
