"""Reads each stored reply into a status and a score."""
