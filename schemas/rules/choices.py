"""Validates options and populations. It assumes that every text has its variants."""

from collections.abc import Iterator, Sequence

from .. import limits
from ..design import Design
from ..limits import NUMBER
from ..parts.choices import Option, option_named
from ..parts.conditions import Condition
from ..parts.instrument import Framing, Item
from ..parts.reply_formats import REPLY_FORMATS
from ..parts.variants import every_variant, text_at
from ..phrases import listed, quoted, spelling, suggestion
from .mappings import Fault, KeyPath, repeated


def choice_faults(design: Design) -> Iterator[Fault]:
    study = design.study
    conditions = list(design.conditions.values())
    if study.options:
        yield from _list_faults(("options",), study.options)
    for at, item in enumerate(study.items):
        if item.options:
            yield from _list_faults(("items", at, "options"), item.options)
        if item.options and item.scale:
            yield ("items", at, "scale"), "makes options of its own. Keep either it or options"
        if study.scorer.on_scale:
            yield from _survey_faults(design, at, item)
        yield from _key_faults(design, at, item)
    yield from _duplicate_faults(design, conditions)
    most = max(len(design.options_of(item)) for item in study.items)
    for at, framing in enumerate(study.framings):
        yield from _number_faults(design, at, framing)
        if isinstance(framing.labels, tuple) and len(framing.labels) < most:
            cause = f"has {len(framing.labels)}, but an item has {most} options"
            yield ("framings", at, "labels"), cause
        elif isinstance(framing.labels, tuple):
            for condition in (one for one in conditions if one.framing is framing):
                if twice := repeated(spelling(text_at(x, condition)) for x in framing.labels):
                    yield ("framings", at, "labels"), f"has {listed(twice)} twice"


def _number_faults(design: Design, at: int, framing: Framing) -> Iterator[Fault]:
    is_number = design.format_of_framing(framing).value_type == "number"
    if not REPLY_FORMATS[framing.reply].uses_options and not design.study.scorer.on_scale:
        cause = f"{framing.reply} belongs to a survey. A benchmark scores its replies"
        yield ("framings", at, "reply"), cause
    elif not is_number:
        for key in sorted({"unit", "range"} & framing.model_fields_set):
            yield ("framings", at, key), "applies only with reply: number"
    elif framing.range and not -NUMBER <= framing.range[0] < framing.range[1] <= NUMBER:
        yield (
            ("framings", at, "range"),
            f"takes the lowest number, then the highest, within ±{NUMBER:.0e}",
        )


def _list_faults(keys: KeyPath, options: Sequence[Option]) -> Iterator[Fault]:
    if not 2 <= sum(not option.declines for option in options) <= limits.OPTIONS:
        yield keys, f"needs from 2 to {limits.OPTIONS:,} that are not a decline"
    if twice := repeated(option.id for option in options):
        yield keys, f"has the id {listed(twice)} twice"
    for at, option in enumerate(options):
        if option.declines and option.value is not None:
            yield (*keys, at, "value"), "does not go with declines: a decline has no value"


def duplicates_in(options: Sequence[Option], conditions: Sequence[Condition]) -> str | None:
    """Says which two options share a text or an alias, if any do."""
    named = [(option.id, text) for option in options for text in (option.text, *option.aliases)]
    for condition in _differing(conditions, [text for _, text in named]):
        owners: dict[str, str] = {}
        for option_id, text in named:
            words = text_at(text, condition)
            if (owner := owners.setdefault(spelling(words), option_id)) != option_id:
                return f"{owner} and {option_id} are both {quoted(words)}"
    return None


def _duplicate_faults(design: Design, conditions: Sequence[Condition]) -> Iterator[Fault]:
    """Rejects duplicate options. Published item sets have a few, which pass if labelled."""
    study = design.study
    if duplicates := duplicates_in(study.options, conditions):
        yield ("options",), f"{duplicates}, so a reply could not tell them apart"
    found = {
        at: duplicates_in(item.options, conditions)
        for at, item in enumerate(study.items)
        if item.options
    }
    by_item = {at: duplicates for at, duplicates in found.items() if duplicates}
    if not all(f.labels for f in study.framings) or 100 * len(by_item) > len(study.items):
        for at, duplicates in by_item.items():
            yield ("items", at, "options"), f"{duplicates}, so a reply could not tell them apart"


def _differing(conditions: Sequence[Condition], texts: Sequence[str]) -> Iterator[Condition]:
    """Yields one condition for each way in which the texts can be worded."""
    used = {level for text in texts for levels, _ in every_variant(text) for level in levels}
    distinct = {
        tuple(level for level in condition.levels.values() if level in used): condition
        for condition in (conditions if used else conditions[:1])
    }
    return iter(distinct.values())


def _survey_faults(design: Design, at: int, item: Item) -> Iterator[Fault]:
    study = design.study
    formats = set(map(design.format_of_framing, study.framings))
    if not (item.options or item.scale or study.options):
        if any(one.lists_options for one in formats) and "scale" not in study.model_fields_set:
            yield (
                ("items", at, "options"),
                (
                    "are missing, and reply: choice needs them. Give options or a scale, "
                    "to the item or to the study"
                ),
            )
        return
    keys: KeyPath = ("items", at, "options") if item.options or item.scale else ("options",)
    options = [option for option in design.options_of(item) if not option.declines]
    values = [option.value for option in options if option.value is not None]
    asks_for_point = any(one.value_type == "point" for one in formats)
    advice = "Give each a value, or add ordered: true"
    if values and len(values) < len(options):
        yield keys, f"some have a value and some have none. {advice}"
    elif item.axis and len(set(values)) < 2:
        yield keys, f"need values that differ, to be placed on the axis {item.axis}. {advice}"
    elif asks_for_point and (not values or len(set(values)) < len(values)):
        yield (
            keys,
            (
                "need a value each, since a json framing asks for a score. "
                "Add reply: choice to the framing, or give them values that differ"
            ),
        )
    is_graded = any(one.is_graded for one in formats)
    if is_graded and design.options_of(item) != design.options_of(study.items[0]):
        yield (
            keys,
            "differ from the first item's, but graders place all prose on one set of options",
        )


def _key_faults(design: Design, at: int, item: Item) -> Iterator[Fault]:
    match, options = design.match_of(item), design.options_of(item)
    if item.answer and design.study.answer_key and not match:
        yield ("items", at, "match"), "is missing, here and in answer_key: number, choice or text"
    if item.tolerance is not None and match != "number":
        yield ("items", at, "tolerance"), "goes only with an answer that is matched as a number"
    for _, answer in (variant for wording in item.answer for variant in every_variant(wording)):
        if match == "choice" and not option_named(options, answer):
            hint = suggestion(answer, (option.text for option in options))
            yield ("items", at, "answer"), f"{quoted(answer)} is not one of its options. {hint}"


def population_faults(design: Design) -> Iterator[Fault]:
    for at, population in enumerate(design.study.populations):
        for group, by_item in population.answers.items():
            for item_id, counts in by_item.items():
                keys = ("populations", at, "answers", group, item_id)
                if item_id not in design.items:
                    yield keys, f"is not an item of the study. {suggestion(item_id, design.items)}"
                    continue
                known = [option.id for option in design.options_of(design.items[item_id])]
                for name in counts.keys() - known:
                    yield (*keys, name), f"is not an option of {item_id}. {suggestion(name, known)}"
