"""Defines the options of one `run` or `resume`."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from .errors import InputError, Problem

_MOST_LOCAL_WORKERS = 256
# What to do about batch jobs. leave: send them, and do not wait. cancel: end them, and make no
# call. abandon: the same, and give up those that cannot be found or read.
BatchMode = Literal["wait", "leave", "cancel", "abandon"]
CANCELLING = ("cancel", "abandon")


def waiting(wait: bool) -> BatchMode:
    return "wait" if wait else "leave"


@dataclass(frozen=True)
class Options:
    budget: float | None = None
    pilot: int | None = None
    dask: str | None = None
    retry_transport: bool = False
    give_up: bool = False
    batches: BatchMode = "wait"
    reuse: str | None = None
    # For an import: the file's own names for some of the usual columns.
    columns: Mapping[str, str] | None = None

    def __post_init__(self) -> None:
        faults = {}
        if self.budget is not None and not (math.isfinite(self.budget) and self.budget >= 0):
            faults["--budget"] = f"is {self.budget}, but must be a sum of dollars, 0 or more"
        if self.pilot is not None and self.pilot < 1:
            faults["--pilot"] = f"is {self.pilot}, but must be a number of items, 1 or more"
        if self.dask is not None and not (self.local_workers or ":" in self.dask):
            faults["--dask"] = (
                f"is {self.dask!r}, but must be a number of processes from 1 to "
                f"{_MOST_LOCAL_WORKERS}, or a scheduler's address such as tcp://host:8786"
            )
        if self.give_up and self.retry_transport:
            faults["--give-up"] = "asks for nothing more, so it cannot go with --retry-transport"
        if faults:
            raise InputError(Problem("", flag, cause) for flag, cause in faults.items())

    @property
    def cancels(self) -> bool:
        return self.batches in CANCELLING

    @property
    def local_workers(self) -> int | None:
        if self.dask and self.dask.isdecimal() and 1 <= int(self.dask) <= _MOST_LOCAL_WORKERS:
            return int(self.dask)
        return None
