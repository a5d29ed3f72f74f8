"""Tells samples that fail from a model that is down.

A sample is in doubt from its first failure until a call that starts after it is answered. Only
then is the failure known to be its own.
"""

from dataclasses import dataclass
from statistics import median

from ..schemas.journal import Call
from ..schemas.study import SampleKey
from .dispatcher import Sent
from .faults import Action
from .http import UNREACHABLE

# Fewer failing items than this may just be prompts that the provider cannot handle.
_FEW_ITEMS = 3
_ENOUGH = 8
_OUTAGE_REASONS = {"http_502", "http_503", "http_504", "http_529", "connection_lost"}


@dataclass
class Doubt:
    call: Call
    first: Sent
    last: Sent
    exhausted: bool = False


class Doubts:
    def __init__(self) -> None:
        self.open: dict[SampleKey, Doubt] = {}
        # Items with a sample that used up its attempts while the model was up.
        self.troublesome: set[str] = set()
        self._failures_in_a_row = 0
        self._last_answered_start = 0.0
        self._answered_prompts: set[tuple[str, str]] = set()

    @property
    def items(self) -> set[str]:
        return {key.item_id for key in self.open}

    def failed(self, call: Call, sent: Sent, *, exhausted: bool) -> None:
        self._failures_in_a_row += 1
        doubt = self.open.setdefault(call.key, Doubt(call, sent, sent))
        doubt.last, doubt.exhausted = sent, exhausted

    def answered(self, key: SampleKey, started_at: float) -> list[Doubt]:
        """Returns the doubts that this reply clears."""
        self._failures_in_a_row = 0
        self._last_answered_start = max(self._last_answered_start, started_at)
        self._answered_prompts.add((key.item_id, key.framing_id))
        self.open.pop(key, None)
        cleared = [d for d in self.open.values() if d.first.attempt["finished_at"] <= started_at]
        for doubt in cleared:
            del self.open[doubt.call.key]
        return cleared

    def widespread(self, *, other_items_left: bool) -> bool:
        """Whether so much fails that no new sample should be spent on verdict out more."""
        if self._failures_in_a_row < _FEW_ITEMS:
            return False
        if not other_items_left and self._only_prompts_rejected():
            return False
        telling = [key.item_id for key in self.open if key.item_id not in self.troublesome]
        if self._all_refused():
            return len(set(telling)) >= _FEW_ITEMS
        enough_items = len(set(telling)) >= (_ENOUGH if other_items_left else _FEW_ITEMS)
        return enough_items and min(len(telling), self._failures_in_a_row) >= _ENOUGH

    def blame_the_model(self, *, has_replied: bool, unasked_left: bool) -> bool:
        """The verdict once no call is in flight and none may start."""
        reasons = {doubt.last.verdict.reason or "" for doubt in self.open.values()}
        if not unasked_left and self._only_prompts_rejected():
            return False
        if unasked_left or self._all_refused() or reasons & {UNREACHABLE, "not_sent"}:
            return True
        if not has_replied:
            return len(self.items) >= _FEW_ITEMS or all(r.startswith("http_4") for r in reasons)
        typical_start = median(doubt.first.attempt["started_at"] for doubt in self.open.values())
        came_last = typical_start > self._last_answered_start
        outage_like = came_last or bool(reasons & _OUTAGE_REASONS)
        return outage_like and self.widespread(other_items_left=False)

    def _only_prompts_rejected(self) -> bool:
        """The model has just answered other prompts, and turned these down each time."""
        if not self._answered_prompts or (self._all_refused() and len(self.items) >= _FEW_ITEMS):
            return False
        return all(
            doubt.last.verdict.action is Action.SKIP
            and (key.item_id, key.framing_id) not in self._answered_prompts
            for key, doubt in self.open.items()
        )

    def _all_refused(self) -> bool:
        return all(doubt.last.verdict.outcome == "refused" for doubt in self.open.values())
