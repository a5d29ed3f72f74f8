"""Defines a user's own Great Expectations suite on one view."""

from typing import Literal

from pydantic import JsonValue

from .base import Part, Text


class UserCheck(Part):
    view: Text
    # A study file names a JSON file. The stored study holds its content.
    suite: dict[str, JsonValue]
    severity: Literal["error", "warning"] = "error"
