"""Freezes a study and opens its run. `plan` says what the run would take."""
