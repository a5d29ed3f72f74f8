"""Calls to models: requests, limits, retries and the budget."""
