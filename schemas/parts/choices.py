"""Defines an item's options, and the answers that groups of people gave."""

from collections.abc import Collection, Sequence
from string import ascii_uppercase
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from ..phrases import spelling
from .base import Id, Labelled, Part, Text
from .variants import Wording, every_variant


class Option(Part):
    id: Id
    text: Wording
    value: int | None = Field(default=None, ge=-1000, le=1000)
    # Other words by which a reply may choose it.
    aliases: tuple[Wording, ...] = ()
    # Choosing it is a decline, as with "no answer".
    declines: bool = False
    # It keeps its place where `order` moves the others.
    fixed: bool = False
    # Its own fields, which attributes may group it by.
    extra: dict[str, str] = {}


def _with_ids(given: Any) -> Any:
    """Converts plain texts to options, and gives each option without an id its position."""
    if not isinstance(given, list | tuple):
        return given
    options: list[Any] = []
    for position, entry in enumerate(given, 1):
        if isinstance(entry, Option):
            options.append(entry)
        elif isinstance(entry, dict) and entry.keys() & {
            "text",
            "value",
            "aliases",
            "declines",
            "fixed",
            "extra",
        }:
            options.append({"id": str(position), **entry})
        elif isinstance(entry, dict) and entry.keys() == {"id"}:
            options.append(entry)
        else:  # `id` beside other keys is a level: it is the code of Indonesian
            options.append({"id": str(position), "text": entry})
    return options


Options = Annotated[tuple[Option, ...], BeforeValidator(_with_ids)]


def in_order(options: Sequence[Option]) -> tuple[Option, ...]:
    """Returns the options of an ordered list: each without a value has its position as one."""
    return tuple(
        option
        if option.declines or option.value is not None
        else option.model_copy(update={"value": position})
        for position, option in enumerate(options, 1)
    )


def option_named(options: Sequence[Option], name: str) -> str | None:
    """Returns the id of the option with this text, or else this id, or else this letter."""
    texts = [(option.id, text) for option in options for _, text in every_variant(option.text)]
    for fits in (
        {option_id for option_id, text in texts if text == name},
        {option_id for option_id, text in texts if spelling(text) == spelling(name)},
        {option.id for option in options if option.id == name},
        {
            o.id
            for o, letter in zip(options, ascii_uppercase, strict=False)
            if letter == name.upper()
        },
    ):
        if fits:
            return fits.pop() if len(fits) == 1 else None
    return None


Count = Annotated[float, Field(ge=0, le=1e15)]


class Population(Labelled):
    """People's answers. A study file names a table; the stored study holds its counts."""

    source: Text | None = None
    # A factor, or a field of one. Each group is compared only with the level of its own name.
    match: Text | None = None
    # Counts or shares by group, item and option.
    answers: dict[Id, dict[Id, dict[Id, Count]]] = Field(min_length=1)

    def on(self, item_ids: Collection[str]) -> "Population":
        """Returns its answers to some of the items."""
        answers = {
            group: {item: counts for item, counts in by_item.items() if item in item_ids}
            for group, by_item in self.answers.items()
        }
        return self.model_copy(update={"answers": answers})
