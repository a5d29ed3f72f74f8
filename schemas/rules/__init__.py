"""Validates the rules that span several keys of a study. Each yields a place and a cause."""
