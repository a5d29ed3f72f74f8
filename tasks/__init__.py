"""One package for each stage, as plain functions. flows/stages.py has their order."""
