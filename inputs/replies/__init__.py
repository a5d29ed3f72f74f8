"""Reads replies and corrections that were made outside panelist."""
