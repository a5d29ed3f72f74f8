"""Defines the interface of a batch API. Each provider has one subclass."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Container, Mapping, Sequence
from datetime import datetime
from typing import Any, ClassVar, NamedTuple
from urllib.parse import quote

from ...schemas.journal import BatchEnding, BatchPlanned
from .client import BatchError, Client


class JobState(NamedTuple):
    # None while the job runs.
    ending: BatchEnding | None
    succeeded: int
    failed: int
    ended_at: float | None = None
    # The paths of its results.
    files: tuple[str, ...] = ()
    # The provider's message about a failed job.
    detail: str = ""


class Result(NamedTuple):
    """The result of one line, in the form of the response to an ordinary call."""

    line_id: Any
    # None for a line that never ran.
    status: int | None
    body: Any = None
    headers: Mapping[str, str] = {}


class UndecidedError(Exception):
    """It is not yet known whether a job was created."""

    def __init__(self, *, until_it_ends: bool = False) -> None:
        """`until_it_ends` means that a running job may be ours, which only its results can show."""
        self.until_it_ends = until_it_ends


class BatchApi(ABC):
    """A provider's batch API. Every method that makes a request raises BatchError on failure."""

    max_lines: ClassVar[int]
    max_bytes: ClassVar[int]
    # The path of an ordinary call ends in one of these.
    call_paths: ClassVar[tuple[str, ...]]

    def __init__(self, client: Client) -> None:
        self.client = client

    @abstractmethod
    def line(self, line_id: str, request: bytes) -> bytes:
        """Wraps a request's body as one line of a job, without changing its bytes."""

    @abstractmethod
    async def prepare(self, label: str, lines: Sequence[bytes]) -> str:
        """Does the free steps before `create`, such as an upload. The result is journalled."""

    @abstractmethod
    async def create(self, job: BatchPlanned, lines: Sequence[bytes]) -> str:
        """Starts the job and returns the provider's id. Calling it twice would be billed twice."""

    @abstractmethod
    async def find(self, job: BatchPlanned, others: Container[str]) -> str | None:
        """Looks up the id of an unconfirmed job, skipping the ids in `others`."""

    @abstractmethod
    async def state(self, job_id: str) -> JobState: ...

    @abstractmethod
    def results(self, path: str) -> AsyncIterator[Result]: ...

    @abstractmethod
    async def cancel(self, job_id: str) -> None: ...


def required(value: Any, name: str) -> str:
    if not isinstance(value, str) or not value:
        raise BatchError(f"its response lacks {name}")
    return value


def checked_list(value: Any) -> list[Any]:
    """Validates a list of jobs. Treating a bad list as empty could get a job billed twice."""
    if not isinstance(value, list):
        raise BatchError("its list of jobs cannot be read")
    return value


def segment(name: str) -> str:
    """Escapes a provider's id for use as one segment of a URL path."""
    return quote(name, safe="")


def count(value: Any) -> int:
    """Parses a count. Google writes large numbers as text, and omits zero."""
    return int(value) if str(value).isdecimal() else 0


def timestamp(value: Any) -> float | None:
    """Parses a number or an ISO time into seconds since 1970."""
    try:
        return datetime.fromisoformat(value).timestamp() if isinstance(value, str) else float(value)
    except (TypeError, ValueError):
        return None
