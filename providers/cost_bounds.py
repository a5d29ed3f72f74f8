"""The most that a model's next call can cost, as learnt from the calls that it has answered.

A tariff bounds a call only if the provider adds nothing to the prompt and keeps to `max_tokens`.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from ..schemas.journal import Attempt, Record
from ..warehouse.pricing import cost_of
from .budget import Claim, Tariff, Tariffs

# Whether it is a judge, and its id.
Caller = tuple[bool, str]
# Kept free while a model's first call is out, so that under a small budget that call goes alone.
_PROBE_MARGIN_USD = 1.0
# So that a call of unknown price is not taken for a free one.
_LEAST_USD = 1e-6


@dataclass
class Excess:
    """By how much a model's calls have passed what its tariff allows for."""

    input_tokens: int = 0
    output_tokens: int = 0
    # The cost of the most expensive call that passed it.
    dearest_usd: float = 0.0

    def learn(self, attempt: Attempt, tariff: Tariff) -> None:
        size, cap = len(attempt["request"].encode()), tariff.max_output_tokens or 0
        self.input_tokens = max(self.input_tokens, (attempt["input_tokens"] or 0) - size)
        self.output_tokens = max(self.output_tokens, (attempt["output_tokens"] or 0) - cap)
        if (cost := cost_of(tariff.price, attempt) or 0.0) > tariff.worst_case(size):
            self.dearest_usd = max(self.dearest_usd, cost)


def excess_in(records: Iterable[Record], tariffs: Tariffs) -> dict[Caller, Excess]:
    found: dict[Caller, Excess] = {}
    for record in records:
        if record["kind"] == "attempt":
            caller = (record["role"] != "panel", record.get("grader_id") or record["model_id"])
            found.setdefault(caller, Excess()).learn(record, tariffs.of_attempt(record))
    return found


class CostBound:
    def __init__(self, tariff: Tariff, excess: Excess, *, unbounded: bool) -> None:
        """`unbounded`: the model is known to bill for more than a request shows."""
        self.tariff, self._excess, self._unbounded = tariff, excess, unbounded
        self.is_free = tariff.price is not None and not tariff.price.most(1, 1)
        # Whether this process has seen one of its calls billed.
        self.probed = self.is_free

    def claim(self, request_bytes: int) -> Claim:
        price, excess = self.tariff.price, self._excess
        written = (self.tariff.max_output_tokens or 0) + excess.output_tokens
        usd = price.most(request_bytes + excess.input_tokens, written) if price else _LEAST_USD
        usd = max(usd, excess.dearest_usd)
        if not self.probed:
            return Claim(usd, max(usd, _PROBE_MARGIN_USD), is_probe=True)
        # What passed its bound once varies from call to call.
        return Claim(usd, usd if self._unbounded or excess.dearest_usd else 0.0)

    def learn(self, attempt: Attempt) -> None:
        self._excess.learn(attempt, self.tariff)
        # A prompt that is blocked before the model sees it shows nothing of the model's costs.
        is_bare_block = attempt.get("ending") == "blocked" and not attempt["output_tokens"]
        self.probed |= attempt["outcome"] == "reply" and not is_bare_block
