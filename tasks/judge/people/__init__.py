"""Grading by people, in a browser or a spreadsheet."""
