"""Two blind passes and a ruling on each dispute."""
