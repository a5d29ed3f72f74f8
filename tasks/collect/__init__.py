"""Asks the panel, or imports replies that were collected elsewhere."""
