"""A reply, whatever the format that it came in."""

from typing import NamedTuple

from ..schemas.faults import Meaning
from ..schemas.versions import METHOD_VERSION
from .known import finish_reasons


class Completion(NamedTuple):
    text: str = ""
    refusal: str | None = None
    finish_reason: str | None = None
    # How it ended, where that is known from more than its finish reason.
    ending: Meaning | None = None
    # Whether its format says that it is not whole, whatever the reason is called.
    is_incomplete: bool = False
    disclosed_model: str | None = None
    served_by: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    reasoning_tokens: int | None = None
    # Whether it holds reasoning in a field of its own.
    has_reasoning: bool = False
    # The method by which it is read.
    method: int = METHOD_VERSION

    @property
    def truncated(self) -> bool:
        return self._ended in ("cut_off", "retry")

    @property
    def blocked(self) -> bool:
        return self._ended == "blocked"

    @property
    def aborted(self) -> bool:
        """Whether the server gave up on it."""
        return self._ended == "retry"

    @property
    def _ended(self) -> Meaning | None:
        known = self.ending or finish_reasons(self.method).get((self.finish_reason or "").lower())
        return known or ("cut_off" if self.is_incomplete and self.method >= 3 else None)
