"""Helpers for imports, event loops and output streams, which know nothing about studies."""
