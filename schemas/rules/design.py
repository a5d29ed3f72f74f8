"""Validates a study's factors and design. It assumes that each key has the right type."""

import keyword
from collections.abc import Iterable, Iterator, Sequence

from .. import limits
from ..design import Design
from ..parts.choices import Option
from ..parts.conditions import FRAMING, ORDER, ORDERS, Condition, count_conditions
from ..parts.fields import StudyFields
from ..parts.variants import NoVariantError, Variants, every_variant, text_at
from ..phrases import listed, quoted, suggestion
from ..samples import SampleKey
from .choices import choice_faults, population_faults
from .mappings import Fault, KeyPath, repeated

# Templates, and the columns of a reply file, have other uses for these.
_TAKEN_NAMES = {
    "item",
    "scale",
    "options",
    "loop",
    "text",
    FRAMING,
    "framings",
    "models",
    *SampleKey._fields,
}


def factor_faults(study: StudyFields) -> list[Fault]:
    return _first_failing(_factors(study), _size(study))


def design_faults(design: Design) -> list[Fault]:
    steps = (_condition_ids, _variants, choice_faults, population_faults)
    return _first_failing(*(step(design) for step in steps))


def _first_failing(*steps: Iterator[Fault]) -> list[Fault]:
    """Returns the faults of the first step that has any, as each relies on those before it."""
    for step in steps:
        if faults := list(dict.fromkeys(step)):
            return faults[: limits.PROBLEMS]
    return []


def _factors(study: StudyFields) -> Iterator[Fault]:
    for name, levels in study.factors.items():
        ids = [level.id for level in levels]
        if not name.isidentifier() or keyword.iskeyword(name) or name in _TAKEN_NAMES:
            cause = (
                f"cannot name a factor. Use one word, and none of {listed(sorted(_TAKEN_NAMES))}"
            )
            yield ("factors", name), cause
        if twice := repeated(ids):
            yield ("factors", name), f"has the level {listed(twice)} twice"
        for level in ids if name == ORDER else ():
            if level not in ORDERS:
                yield (
                    ("factors", name),
                    f"{quoted(level)} is not an order. {suggestion(level, ORDERS)}",
                )
    for at, framing in enumerate(study.framings):
        for name, level in framing.levels.items():
            place, known = ("framings", at, "levels", name), study.factors.get(name)
            if known is None:
                yield place, f"is not among the study's factors. {suggestion(name, study.factors)}"
            elif level not in (ids := [one.id for one in known]):
                yield place, f"{quoted(level)} is not a level of {name}. {suggestion(level, ids)}"


def _size(study: StudyFields) -> Iterator[Fault]:
    sizes = " × ".join(f"{len(levels):,} {name}" for name, levels in study.factors.items())
    conditions, planned = count_conditions(study.framings, study.factors), study.planned_samples
    advice = f" ({sizes}). Drop levels, or fix some with a framing's levels" if sizes else ""
    place = ("factors",) if sizes else ()
    if planned > limits.PLANNED_SAMPLES:
        yield (
            place,
            f"plans {planned:,} samples, over the limit of {limits.PLANNED_SAMPLES:,}{advice}",
        )
    elif sizes and conditions > limits.CONDITIONS:
        yield (
            place,
            f"give {conditions:,} conditions, over the limit of {limits.CONDITIONS:,}{advice}",
        )


def _condition_ids(design: Design) -> Iterator[Fault]:
    factors = design.study.factors
    if len(design.conditions) < count_conditions(design.study.framings, factors):
        place = ("factors",) if factors else ()
        yield place, "give two conditions the same id. Remove the dots from ids and levels"


def _variants(design: Design) -> Iterator[Fault]:
    """Checks that every text has a variant for each condition that shows it."""
    study = design.study
    conditions = list(design.conditions.values())
    shared = [(("system_prompt",), study.system_prompt), *_option_texts((), study.options)]
    shared += [
        (("models", at, "system_prompt"), m.system_prompt) for at, m in enumerate(study.models)
    ]
    for at, item in enumerate(study.items):
        shared += [(("items", at, "text"), item.text), *_option_texts(("items", at), item.options)]
        for key in ("answer", "followups"):
            shared += [(("items", at, key), text) for text in getattr(item, key)]
        shared += [(("items", at, "extra", name), text) for name, text in item.extra.items()]
    yield from _missing_variants(shared, conditions)
    for at, framing in enumerate(study.framings):
        own: list[tuple[KeyPath, str | None]] = [
            (("framings", at, key), getattr(framing, key)) for key in ("prompt", "system_prompt")
        ]
        own += [(("framings", at, "followups"), text) for text in framing.followups]
        if isinstance(framing.labels, tuple):
            own += [(("framings", at, "labels", n), text) for n, text in enumerate(framing.labels)]
        yield from _missing_variants(own, [one for one in conditions if one.framing is framing])


def _option_texts(above: KeyPath, options: Sequence[Option]) -> Iterator[tuple[KeyPath, str]]:
    for at, option in enumerate(options):
        yield (*above, "options", at, "text"), option.text
        yield from (((*above, "options", at, "aliases"), alias) for alias in option.aliases)


def _missing_variants(
    texts: Iterable[tuple[KeyPath, str | None]], conditions: Sequence[Condition]
) -> Iterator[Fault]:
    # Thousands of items have the same levels, and so the same fault or none.
    causes: dict[tuple[tuple[str, ...], ...], str | None] = {}
    for keys, text in texts:
        if isinstance(text, Variants):
            if (shape := _shape(text)) not in causes:
                causes[shape] = _why_missing(text, conditions)
            if cause := causes[shape]:
                yield keys, cause


def _shape(text: str) -> tuple[tuple[str, ...], ...]:
    return tuple(levels for levels, _ in every_variant(text))


def _why_missing(text: str, conditions: Sequence[Condition]) -> str | None:
    try:
        for condition in conditions:
            text_at(text, condition)
    except NoVariantError as error:
        return str(error)
    return None
