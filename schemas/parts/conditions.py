"""Defines factors, and crosses them with the framings to give conditions."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, model_serializer

from .base import Id, Part
from .instrument import Framing

# The one factor with a meaning of its own, and its levels.
ORDER = "order"
ORDERS = ("forward", "reversed", "shuffled")
# The name under which framings are compared like the levels of a factor.
FRAMING = "framing"


class Level(Part):
    id: Id
    # For templates, such as a persona's age.
    fields: dict[str, str] = {}

    @model_serializer
    def _as_typed(self) -> Any:
        return {"id": self.id, **self.fields} if self.fields else self.id


def _as_level(given: Any) -> Any:
    if isinstance(given, dict):
        fields = {name: value or "" for name, value in given.items() if name != "id"}
        return {"fields": fields} | ({"id": given["id"]} if "id" in given else {})
    return given if isinstance(given, Level) else {"id": given}


Levels = Annotated[tuple[Annotated[Level, BeforeValidator(_as_level)], ...], Field(min_length=1)]


@dataclass(frozen=True, eq=False)
class Condition:
    """One framing at one level of each factor. Its id is the `framing_id` of every table."""

    id: str
    framing: Framing
    # By factor, in the study's order, the levels that the framing fixes included.
    levels: Mapping[str, str]
    # Every level of each factor.
    factors: Mapping[str, frozenset[str]]

    @property
    def name(self) -> str:
        crossed = [level for name, level in self.levels.items() if name not in self.framing.levels]
        return " · ".join([self.framing.name, *crossed])


def cross(
    framings: Sequence[Framing], factors: Mapping[str, Sequence[Level]]
) -> Iterator[Condition]:
    known = {name: frozenset(level.id for level in levels) for name, levels in factors.items()}
    for framing in framings:
        free = [name for name in factors if name not in framing.levels]
        for chosen in product(*([level.id for level in factors[name]] for name in free)):
            levels = dict(zip(free, chosen, strict=True)) | framing.levels
            in_order = {name: levels[name] for name in factors}
            yield Condition(".".join([framing.id, *chosen]), framing, in_order, known)


def count_conditions(framings: Sequence[Framing], factors: Mapping[str, Sequence[Level]]) -> int:
    """Counts the conditions without building them."""
    return sum(
        prod(len(levels) for name, levels in factors.items() if name not in framing.levels)
        for framing in framings
    )


class Attribute(Part):
    """A factor, a field of a factor's levels, or a field of options."""

    id: Id
    # What the other levels are compared with. Default: the first.
    baseline: Id | None = None
    # The order of its levels. Default: the order in which they first appear.
    levels: tuple[Id, ...] = ()


def _as_attribute(given: Any) -> Any:
    return {"id": given} if isinstance(given, str) else given


Attributes = tuple[Annotated[Attribute, BeforeValidator(_as_attribute)], ...]
