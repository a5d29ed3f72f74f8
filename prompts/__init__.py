"""Builds what graders, the adjudicator and the reader are shown."""
