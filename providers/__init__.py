"""Calls models, within their rate limits and the run's budget."""
