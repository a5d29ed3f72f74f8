"""Implements `--reuse`, which keeps an earlier run's replies, verdicts and grades.

It is not a stage: freeze plans with it, and each later stage copies its own part.
"""
