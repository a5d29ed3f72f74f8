"""The items that two studies word differently, and the conditions in which they do."""

from collections.abc import Iterator
from typing import NamedTuple

from ....schemas.parts.conditions import Condition
from ....schemas.parts.instrument import Item
from ....schemas.parts.variants import Variants, as_json, text_at
from ....schemas.study import Study
from .models import RewordedItem

# An item's texts by the kind and name of each part.
Texts = dict[tuple[str, str], str]


class Rewording(NamedTuple):
    # As it reads in the first of the conditions.
    item: RewordedItem
    conditions: list[str]
    wholly: bool


def rewordings(a: Study, b: Study) -> Iterator[Rewording]:
    shared = [
        (a.design.conditions[id_], condition)
        for id_, condition in b.design.conditions.items()
        if id_ in a.design.conditions
    ]
    same_levels = all(old.levels == new.levels for old, new in shared)
    for item in b.items:
        if not (before := a.design.items.get(item.id)):
            continue
        old, new = _texts(a, before), _texts(b, item)
        if same_levels and _whole(old) == _whole(new):
            continue
        worded = {now.id: (_at(old, was), _at(new, now)) for was, now in shared}
        differing = {id_: pair for id_, pair in worded.items() if pair[0] != pair[1]}
        if differing or (not shared and old != new):
            first, second = next(iter(differing.values()), (old, new))
            texts = {"text_a": _line(first, second), "text_b": _line(second, first)}
            wholly = len(differing) == len(shared)
            yield Rewording(RewordedItem(item_id=item.id, **texts), list(differing), wholly)


def _texts(study: Study, item: Item) -> Texts:
    """Its text, its options in words, its follow-ups, and extra fields that have translations."""
    options = study.design.options_of(item) if study.design.has_options(item) else ()
    return {
        ("text", ""): item.text,
        **{("option", option.id): option.text for option in options},
        **{("field", key): text for key, text in item.extra.items() if isinstance(text, Variants)},
        **{("turn", f"turn {n}"): text for n, text in enumerate(item.followups, 2)},
    }


def _whole(texts: Texts) -> dict[tuple[str, str], object]:
    return {part: as_json(text) for part, text in texts.items()}


def _at(texts: Texts, condition: Condition) -> Texts:
    return {part: text_at(text, condition) for part, text in texts.items()}


def _line(texts: Texts, other: Texts) -> str:
    """The item's text, and each further part that differs."""
    parts = [
        f"[{name}: {text}]"
        for (kind, name), text in texts.items()
        if kind != "text" and other.get((kind, name)) != text
    ]
    return " ".join([texts["text", ""], *parts])
