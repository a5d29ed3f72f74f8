"""Lets people grade, in a browser or a spreadsheet."""
