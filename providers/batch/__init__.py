"""Sends calls through providers' batch APIs, as jobs that outlive the process."""
