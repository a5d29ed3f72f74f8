"""Calls sent through a provider's batch API, as jobs that outlive the process."""
