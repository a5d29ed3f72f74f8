"""A cap on a run's cost: each call reserves its worst case before it is sent."""

import asyncio
import math
from collections.abc import Iterable
from typing import NamedTuple

from ..schemas.journal import Attempt, Record
from ..schemas.panel import Price
from ..warehouse.pricing import cost_of, price_of, share_billed
from ..warehouse.run_folder import RunFolder
from .exchange import UNREACHABLE

_ROUNDING = 1e-9


class Tariff(NamedTuple):
    price: Price | None
    max_output_tokens: int | None

    def worst_case(self, request_bytes: int) -> float:
        """No token is shorter than a byte, and the JSON around a prompt outweighs chat markup."""
        return self.price.most(request_bytes, self.max_output_tokens or 0) if self.price else 0.0

    def charge(self, attempt: Attempt, reserved: float = 0.0) -> float:
        """Its cost; the worst case where it may have been billed without saying how much."""
        if (cost := cost_of(self.price, attempt)) is not None:
            return cost
        turned_away = attempt["outcome"] in ("limited", "refused")
        unsent = attempt["reason"] in (UNREACHABLE, "not_sent")
        if turned_away or unsent or (attempt["http_status"] or 0) >= 300:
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
    """A reservation that no attempt settled was in flight at a crash, and may have been billed."""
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


class Claim(NamedTuple):
    """What a call asks of the budget."""

    usd: float
    # What it may cost beyond that, for all that is known. Without room for this, it goes alone.
    margin: float = 0.0
    is_probe: bool = False


class Budget:
    def __init__(self, available: float) -> None:
        self._available = available + _ROUNDING
        self._reserved = 0.0
        self._in_flight = 0
        self._probes_waiting = 0
        self._settled = asyncio.Event()

    def could_afford(self, usd: float) -> bool:
        """Whether it would fit if every call in flight turned out to be free."""
        return usd <= max(self._available, 0)

    async def room_for(self, claim: Claim) -> bool:
        """Waits for calls in flight to settle. False once it is certain not to fit."""
        if self.fits(claim):
            return True
        self._probes_waiting += claim.is_probe
        try:
            while self.could_afford(claim.usd) and not self.fits(claim):
                self._settled.clear()
                await self._settled.wait()
        finally:
            if claim.is_probe:
                self._probes_waiting -= 1
                self._settled.set()
        return self.could_afford(claim.usd)

    def reserve(self, usd: float, margin: float = 0.0, is_probe: bool = False) -> bool:
        if (fits := self.fits(Claim(usd, margin, is_probe))) and usd:
            self._reserved += usd + margin
            self._in_flight += 1
        return fits

    @property
    def unspent(self) -> float:
        return max(self._available, 0)

    @property
    def room(self) -> float:
        """What is neither spent nor reserved."""
        return self.unspent - self._reserved

    def take_over(self, usd: float) -> None:
        """Holds a reservation that an earlier process made, and that was counted as spent."""
        self._available += usd
        self._reserved += usd
        self._in_flight += bool(usd)

    def settle(self, reserved: float, charged: float, margin: float = 0.0) -> None:
        self._in_flight -= bool(reserved)
        self._reserved = self._reserved - reserved - margin if self._in_flight else 0.0
        self._available -= charged
        self._settled.set()

    def fits(self, claim: Claim) -> bool:
        if claim.usd == 0:
            return True
        # Or else the models that are probed first would spend all of a small budget.
        if self._probes_waiting and not claim.is_probe:
            return False
        with_others = claim.margin + self._reserved if self._in_flight else 0.0
        return self.could_afford(claim.usd + with_others)
