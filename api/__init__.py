"""The ways in from Python: running, serving and querying."""
