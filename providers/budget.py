"""A hard cap on a run's cost: each call reserves its worst case before it is sent."""

import asyncio
import math
from collections.abc import Iterable
from typing import NamedTuple

from ..schemas.journal import Attempt, Record
from ..schemas.panel import Price
from ..warehouse.pricing import price_of, share_billed
from ..warehouse.run_folder import RunFolder
from .http import UNREACHABLE

_ROUNDING = 1e-9


class Tariff(NamedTuple):
    price: Price | None
    max_output_tokens: int | None

    def worst_case(self, request_bytes: int) -> float:
        """No token is shorter than a byte, and the JSON around a prompt outweighs chat markup."""
        return self.price.cost(request_bytes, self.max_output_tokens or 0) if self.price else 0.0

    def charge(self, attempt: Attempt) -> float:
        """Its cost; the worst case where it may have been billed without saying how much."""
        return self._ordinary_charge(attempt) * share_billed(attempt)

    def _ordinary_charge(self, attempt: Attempt) -> float:
        read, written = attempt["input_tokens"], attempt["output_tokens"]
        if read is not None and written is not None:
            return self.price.cost(read, written) if self.price else 0.0
        if attempt["reason"] in (UNREACHABLE, "not_sent") or (attempt["http_status"] or 0) >= 300:
            return 0.0
        return self.worst_case(len(attempt["request"].encode()))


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

    def charge(self, attempt: Attempt) -> float:
        judge = attempt.get("grader_id")
        return self.of(judge or attempt["model_id"], is_judge=bool(judge)).charge(attempt)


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
            unsettled.pop(record.get("reservation", ""), None)
            total += tariffs.charge(record)
    return total + math.fsum(unsettled.values())


class Budget:
    def __init__(self, available: float) -> None:
        self._available = available + _ROUNDING
        self._reserved = 0.0
        self._in_flight = 0
        self._settled = asyncio.Event()

    def could_afford(self, usd: float) -> bool:
        """Whether it would fit if every call in flight turned out to be free."""
        return usd <= max(self._available, 0)

    async def room_for(self, usd: float) -> bool:
        """Waits for calls in flight to settle. False once it is certain not to fit."""
        while self.could_afford(usd) and not self._fits(usd):
            self._settled.clear()
            await self._settled.wait()
        return self.could_afford(usd)

    def reserve(self, usd: float) -> bool:
        if fits := self._fits(usd):
            self._reserved += usd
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
        self._in_flight += 1

    def settle(self, reserved: float, charged: float) -> None:
        self._in_flight -= 1
        self._reserved = self._reserved - reserved if self._in_flight else 0.0
        self._available -= charged
        self._settled.set()

    def _fits(self, usd: float) -> bool:
        return self.could_afford(usd + self._reserved) or usd == 0
