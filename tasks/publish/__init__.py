"""Builds, redacts and verifies bundles."""
