"""A journalled exchange as a row of the `attempts` view."""

from typing import Any

from ...schemas.journal import Attempt
from ...schemas.parts.panel import Price
from ...warehouse.records.pricing import cost_of


def attempt_row(attempt: Attempt, price: Price | None) -> dict[str, Any]:
    cost = cost_of(price, attempt)
    return {**attempt, "cost_usd": cost}
