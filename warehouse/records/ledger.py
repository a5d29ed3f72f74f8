"""Tracks the state of each planned sample, according to the journal."""

from collections.abc import Iterator
from itertools import count, takewhile
from typing import Self

from ...runtime.ordering import untried_first
from ...schemas.journal import Attempt, ImportedReply, Record, key_of
from ...schemas.parts.panel import Price
from ...schemas.samples import SampleKey
from ..run_folder import RunFolder
from ..spool import Spool
from .pricing import cost_of, price_of

_MOST_CONVERSATIONS_HELD = 256


class Ledger:
    """Takes records in any order, and keeps one byte for each sample that went well."""

    def __init__(self, run: RunFolder) -> None:
        study = run.study
        self._imported = run.record.imported
        self._design = study.design
        self._replied = bytearray(study.planned_samples)
        self._last_failure: dict[SampleKey, tuple[int, str | None]] = {}
        self._gave_up: dict[SampleKey, tuple[int, str]] = {}
        # The replies so far, by turn, of the conversations that have not ended. While
        # there are many, as after a batch job, a reply is kept as its number in the spool.
        self._unfinished: dict[SampleKey, dict[int, Attempt | ImportedReply | int]] = {}
        self._spool = Spool()
        self._costs: dict[str, float] = {}
        self.replied_at_unknown_cost: set[str] = set()
        self.window_closed = False

    @classmethod
    def read(cls, run: RunFolder) -> Self:
        ledger = cls(run)
        prices = {model.id: price_of(run, model) for model in run.study.models}
        ledger._costs = {model_id: 0.0 for model_id, price in prices.items() if price}
        for record in run.journal("panel*"):
            ledger.note(record)
            if record["kind"] == "attempt":
                ledger._note_cost(record, prices.get(record["model_id"]))
        return ledger

    def note(self, record: Record) -> Attempt | ImportedReply | None:
        """Returns the record if it is the first reply that ends a planned sample."""
        if record["kind"] == "window_closed":
            self.window_closed = True
        elif record["kind"] == "gave_up":
            given_up = (record["after_attempt"], record["reason"])
            self._gave_up[key_of(record)] = max(
                given_up, self._gave_up.get(key_of(record), (0, ""))
            )
        elif record["kind"] == "attempt" and record["outcome"] != "reply":
            if record["attempt"] > self.failed_attempts(key_of(record)):
                self._last_failure[key_of(record)] = (record["attempt"], record["reason"])
        elif record["kind"] == "attempt" or record["kind"] == "imported":
            at = self._design.position(key := key_of(record))
            if at is None or self._replied[at]:
                return None
            if record.get("continues"):
                is_crowded = len(self._unfinished) >= _MOST_CONVERSATIONS_HELD
                kept = self._spool.add(record) if is_crowded else record
                self._unfinished.setdefault(key, {}).setdefault(record.get("turn", 1), kept)
                return None
            self._unfinished.pop(key, None)
            self._replied[at] = 1
            return record
        return None

    def replies(self, model_id: str) -> int:
        own = self._design.positions_of(model_id)
        return self._replied.count(1, own.start, own.stop)

    def cost_usd(self, model_id: str) -> float | None:
        """Returns a model's cost, or None if it has no price and no reply reported one."""
        return self._costs.get(model_id)

    def _note_cost(self, attempt: Attempt, price: Price | None) -> None:
        model_id = attempt["model_id"]
        if (cost := cost_of(price, attempt)) is not None:
            self._costs[model_id] = self._costs.get(model_id, 0.0) + cost
        elif attempt["outcome"] == "reply" and attempt["http_status"] == 200:
            self.replied_at_unknown_cost.add(model_id)

    def failed_attempts(self, key: SampleKey) -> int:
        return self._last_failure.get(key, (0, None))[0]

    def turns_so_far(self, key: SampleKey) -> list[Attempt | ImportedReply]:
        """Returns an unfinished conversation's replies, up to the first turn without one."""
        by_turn = self._unfinished.get(key, {})
        kept = (by_turn[turn] for turn in takewhile(by_turn.__contains__, count(1)))
        return [self._spool[one] if isinstance(one, int) else one for one in kept]

    def attempts(self, key: SampleKey) -> int:
        """Returns the number of the latest exchange about a sample that has not ended."""
        replied = [one["attempt"] for one in self.turns_so_far(key) if one["kind"] == "attempt"]
        return max([self.failed_attempts(key), *replied])

    def without_reply(self, model_id: str | None = None) -> Iterator[SampleKey]:
        design = self._design
        for model in design.models if model_id is None else [model_id]:
            if self.replies(model) < design.per_model:
                for at, key in zip(
                    design.positions_of(model), design.sample_keys(model), strict=True
                ):
                    if not self._replied[at]:
                        yield key

    def standing(self, key: SampleKey) -> tuple[str, str | None]:
        """Returns the status and reason of a sample that has no reply."""
        if self._imported:
            return "transport", "not_imported"
        unasked = "not_pasted" if self._design.models[key.model_id].manual else "not_asked"
        attempts, last_reason = self._last_failure.get(key, (0, unasked))
        if key in self._unfinished and self.attempts(key) > attempts:  # it has replied since
            attempts, last_reason = self.attempts(key), "not_asked"
        if key in self._gave_up:
            after_attempt, reason = self._gave_up[key]
            # A retry that fails in the same way leaves it as it was.
            if after_attempt >= attempts or reason == last_reason:
                return "transport", reason
        if self.window_closed:
            return "transport", "window_closed"
        return "pending", last_reason

    def to_ask(self, model_id: str | None = None, *, again: bool = False) -> Iterator[SampleKey]:
        """Yields pending samples, and with `again` failed ones too. Untried ones come first."""
        if self._imported or self.window_closed:
            return
        keys = self.without_reply(model_id)
        wanted = (key for key in keys if again or self.standing(key)[0] == "pending")
        yield from untried_first(wanted, self._retry_rank)

    def _retry_rank(self, key: SampleKey) -> tuple[bool, int] | None:
        """Ranks a retry. Prompts that the provider rejected come last."""
        if key not in self._last_failure:
            return None
        attempts, reason = self._last_failure[key]
        return reason != "http_429" and (reason or "").startswith("http_4"), attempts
