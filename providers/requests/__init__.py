"""Builds each model's HTTP request with LiteLLM, and sends it."""
