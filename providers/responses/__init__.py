"""Reads providers' responses: replies, errors and token counts."""
