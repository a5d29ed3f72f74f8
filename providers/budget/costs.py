"""Computes what calls have cost, and the most that the next call can cost.

A price bounds a call only if the provider adds nothing to the prompt and obeys `max_tokens`. So the
bound is raised whenever a call exceeds it.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from ...schemas.journal import Attempt, Record
from ...schemas.parts.panel import Price
from ...warehouse.records.pricing import cost_of, price_of, share_billed
from ...warehouse.run_folder import RunFolder
from ..exchange import UNREACHABLE
from .reservations import Reservation

# A caller is identified by whether it is a judge, and by its id.
Caller = tuple[bool, str]
# This is kept free during a model's first call, so that under a small budget that call goes alone.
_PROBE_MARGIN_USD = 1.0
# A call of unknown price reserves this much, so that it is not treated as free.
_MIN_USD = 1e-6


class Tariff(NamedTuple):
    price: Price | None
    max_output_tokens: int | None

    def worst_case(self, request_bytes: int) -> float:
        """Returns the most that a call can cost, at one token for each byte of the request."""
        return self.price.most(request_bytes, self.max_output_tokens or 0) if self.price else 0.0

    def charge(self, attempt: Attempt, reserved: float = 0.0) -> float:
        """Returns an attempt's cost, or its worst case if it may have been billed without usage."""
        if (cost := cost_of(self.price, attempt)) is not None:
            return cost
        rejected = attempt["outcome"] in ("limited", "refused")
        unsent = attempt["reason"] in (UNREACHABLE, "not_sent")
        if rejected or unsent or (attempt["http_status"] or 0) >= 300:
            return 0.0
        return max(
            reserved, self.worst_case(len(attempt["request"].encode())) * share_billed(attempt)
        )


class Tariffs:
    def __init__(self, run: RunFolder) -> None:
        study, record = run.study, run.record
        self._known = {
            (is_judge, who.id): Tariff(price_of(run, who), facts[who.id].max_output_tokens)
            for is_judge, people, facts in (
                (False, study.models, record.models),
                (True, study.judges_and_reader, record.graders),
            )
            for who in people
            if who.id in facts
        }

    def of(self, endpoint_id: str, *, is_judge: bool) -> Tariff:
        return self._known.get((is_judge, endpoint_id), Tariff(None, None))

    def charge(self, attempt: Attempt, reserved: float = 0.0) -> float:
        return self.of_attempt(attempt).charge(attempt, reserved)

    def of_attempt(self, attempt: Attempt) -> Tariff:
        judge = attempt.get("grader_id")
        return self.of(judge or attempt["model_id"], is_judge=bool(judge))


def spent_in(records: Iterable[Record], tariffs: Tariffs) -> float:
    """Adds up a run's spending, including reservations for calls that were in flight at a crash."""
    total, unsettled = 0.0, dict[str, float]()
    for record in records:
        if record["kind"] == "reservation":
            unsettled[record["id"]] = record["usd"]
        elif record["kind"] == "batch_planned":
            unsettled[record["label"]] = record["usd"]
        elif record["kind"] == "batch_ended":
            unsettled[record["label"]] = record["lost_usd"]
        elif record["kind"] == "attempt" and "reused_from" not in record:
            total += tariffs.charge(record, unsettled.pop(record.get("reservation", ""), 0.0))
    return total + math.fsum(unsettled.values())


@dataclass
class Excess:
    """Tracks how far a model's calls have exceeded their expected worst case."""

    input_tokens: int = 0
    output_tokens: int = 0
    # The cost of the most expensive call that exceeded it.
    max_usd: float = 0.0

    def learn(self, attempt: Attempt, tariff: Tariff) -> None:
        size, cap = len(attempt["request"].encode()), tariff.max_output_tokens or 0
        self.input_tokens = max(self.input_tokens, (attempt["input_tokens"] or 0) - size)
        self.output_tokens = max(self.output_tokens, (attempt["output_tokens"] or 0) - cap)
        if (cost := cost_of(tariff.price, attempt) or 0.0) > tariff.worst_case(size):
            self.max_usd = max(self.max_usd, cost)


def excess_in(records: Iterable[Record], tariffs: Tariffs) -> dict[Caller, Excess]:
    found: dict[Caller, Excess] = {}
    for record in records:
        if record["kind"] == "attempt":
            caller = (record["role"] != "panel", record.get("grader_id") or record["model_id"])
            found.setdefault(caller, Excess()).learn(record, tariffs.of_attempt(record))
    return found


class CostBound:
    def __init__(self, tariff: Tariff, excess: Excess, *, unbounded: bool) -> None:
        """`unbounded` means that the model is known to bill for more than the request shows."""
        self.tariff, self._excess, self._unbounded = tariff, excess, unbounded
        self.is_free = tariff.price is not None and not tariff.price.most(1, 1)
        # Whether this process has seen one of its calls billed.
        self.probed = self.is_free

    def reservation(self, request_bytes: int) -> Reservation:
        price, excess = self.tariff.price, self._excess
        written = (self.tariff.max_output_tokens or 0) + excess.output_tokens
        usd = price.most(request_bytes + excess.input_tokens, written) if price else _MIN_USD
        usd = max(usd, excess.max_usd)
        if not self.probed:
            return Reservation(usd, max(usd, _PROBE_MARGIN_USD), is_probe=True)
        # A model that has exceeded its bound once may do so by a different amount each time.
        return Reservation(usd, usd if self._unbounded or excess.max_usd else 0.0)

    def learn(self, attempt: Attempt) -> None:
        self._excess.learn(attempt, self.tariff)
        # A prompt that is blocked before it reaches the model says nothing about the model's costs.
        is_bare_block = attempt.get("ending") == "blocked" and not attempt["output_tokens"]
        self.probed |= attempt["outcome"] == "reply" and not is_bare_block


def available_usd(run: RunFolder) -> float | None:
    if (budget := run.record.budget_usd) is None:
        return None
    return budget - spent_in(run.journal(), Tariffs(run))


def excess_so_far(run: RunFolder) -> dict[Caller, Excess]:
    return {} if run.record.budget_usd is None else excess_in(run.journal(), Tariffs(run))
