"""Declares the warehouse's tables, and stores them as Parquet."""
