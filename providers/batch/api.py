"""What panelist needs of a batch API. Each provider's protocol is one subclass."""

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
    # What the provider said of a job that failed.
    words: str = ""


class Result(NamedTuple):
    """What became of one line, as the response that an ordinary call would have had."""

    line_id: Any
    # None for a line that never ran.
    status: int | None
    body: Any = None
    headers: Mapping[str, str] = {}


class UndecidedError(Exception):
    """Whether a job was created cannot be told yet."""

    def __init__(self, *, until_it_ends: bool = False) -> None:
        """`until_it_ends`: a running job may be the one, as only its results will show."""
        self.until_it_ends = until_it_ends


class BatchApi(ABC):
    """Every method that makes a request raises BatchError if it fails."""

    most_lines: ClassVar[int]
    most_bytes: ClassVar[int]
    # How the path of an ordinary call ends.
    call_paths: ClassVar[tuple[str, ...]]

    def __init__(self, client: Client) -> None:
        self.client = client

    @abstractmethod
    def line(self, line_id: str, request: bytes) -> bytes:
        """An ordinary request's body as a line of a job. The body's bytes stay as they are."""

    @abstractmethod
    async def prepare(self, label: str, lines: Sequence[bytes]) -> str:
        """Does what comes before `create` and is free. The result is journalled as `prepared`."""

    @abstractmethod
    async def create(self, job: BatchPlanned, lines: Sequence[bytes]) -> str:
        """Starts the job, and returns the provider's id. A second call would buy it twice."""

    @abstractmethod
    async def find(self, job: BatchPlanned, others: Container[str]) -> str | None:
        """The id of a job whose creation was not confirmed. `others` are known not to be it."""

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


def listed(value: Any) -> list[Any]:
    """A list that cannot be read must not pass for an empty one: a job would be bought again."""
    if not isinstance(value, list):
        raise BatchError("its list of jobs cannot be read")
    return value


def segment(name: str) -> str:
    """A provider's id, made safe as one part of a path."""
    return quote(name, safe="")


def count(value: Any) -> int:
    """Google writes large numbers as text, and leaves out a zero."""
    return int(value) if str(value).isdecimal() else 0


def moment(value: Any) -> float | None:
    """Seconds since 1970, from a number or an ISO time."""
    try:
        return datetime.fromisoformat(value).timestamp() if isinstance(value, str) else float(value)
    except (TypeError, ValueError):
        return None
