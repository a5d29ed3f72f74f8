"""Decides what a bundle may contain, and removes personal data from it."""
