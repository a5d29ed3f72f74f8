"""Verifies a bundle against its own record."""
