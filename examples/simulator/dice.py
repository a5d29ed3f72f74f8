"""Provides random numbers that are the same on every machine."""

from random import Random


def dice(*seed: object) -> Random:
    return Random("\x1f".join(map(str, seed)))
