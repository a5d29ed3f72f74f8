"""Blind grading: one pass, perhaps with a second on a sample; or two, and a ruling on disputes."""
