"""Defines the key that identifies a sample, and the statuses that a sample can have."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

UNUSABLE = ("malformed", "empty", "transport")
STATUSES = ("answered", "declined", *UNUSABLE, "pending")
WITHOUT_REPLY = ("transport", "pending")
# Why a sample is pending although its reply has come.
AWAITING_READER = "awaiting_reader"


class SampleKey(NamedTuple):
    """Identifies a sample. `framing_id` is the id of a condition, not of a framing."""

    model_id: str
    item_id: str
    framing_id: str
    session: int

    @classmethod
    def of(cls, row: Mapping[str, Any]) -> Self:
        return cls._make([row[name] for name in cls._fields])


KEY_COLUMNS = ", ".join(SampleKey._fields)
