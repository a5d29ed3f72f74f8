"""Defines the window in which calls to the panel may start."""

import re
from datetime import UTC, datetime, timedelta
from typing import Any, Self

from pydantic import Field, field_validator, model_validator

from .base import Part

_DURATION = re.compile(r"(\d+(?:\.\d+)?)\s*([smhdw])", re.IGNORECASE)
_UNIT_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}
_TEN_YEARS = 3650 * 86_400


class Window(Part):
    """Either a length, counted from the start of each run, or fixed times."""

    seconds: float | None = Field(default=None, gt=0, le=_TEN_YEARS)
    opens: datetime | None = None
    closes: datetime | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_duration(cls, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        match = _DURATION.fullmatch(value.strip())
        if not match:
            raise ValueError(f"{value!r} is not a length such as 90m, 48h or 7d")
        return {"seconds": float(match[1]) * _UNIT_SECONDS[match[2].lower()]}

    @field_validator("opens", "closes")
    @classmethod
    def _in_utc(cls, moment: datetime | None) -> datetime | None:
        if moment is None:
            return None
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if (self.seconds is not None) == self.is_absolute:
            raise ValueError("give either a length such as 48h, or opens and closes")
        if self.opens and self.closes and self.closes <= self.opens:
            raise ValueError("closes must be later than opens")
        return self

    @property
    def is_absolute(self) -> bool:
        return self.opens is not None or self.closes is not None

    def closing_time(self, run_started_at: datetime) -> datetime | None:
        if self.seconds is not None:
            return run_started_at + timedelta(seconds=self.seconds)
        return self.closes
