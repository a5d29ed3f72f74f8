"""The Python API, for running, serving and querying studies."""
