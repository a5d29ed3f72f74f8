"""Decides when each call is made: queues, rate limits, retries and outages."""
