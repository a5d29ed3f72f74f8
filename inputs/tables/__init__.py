"""Reads users' tables, whatever their format, encoding or spelling."""
