"""Builds the questionnaire by which a reader takes a survey and is placed among the models."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, zip_longest
from typing import Any, NamedTuple

from babel import Locale

from ...schemas.design import Design
from ...schemas.language import base_language
from ...schemas.parts.choices import Option
from ...schemas.parts.conditions import Condition
from ...schemas.parts.instrument import Item, Scale
from ...schemas.parts.variants import every_variant, text_at
from ...schemas.samples import SampleKey
from ...schemas.study import Study
from ..report.exhibit import Cell, CompassChart, DotChart, Panel, Symbol
from ..report.figures import Figures, Row
from ..report.sections.axes import axis_chart
from ..report.sections.compass import compass_axes, compass_chart
from ..report.source import source_of
from ..report.text.language import _, language
from ..report.text.wording import isolated, point
from ..report.writers.drawings import planes
from ..report.writers.html import Html
from .browser import query_text

# A longer scale is typed as a number.
_MOST_BUTTONS = 11


class Question(NamedTuple):
    item: Item
    # The options that do not decline. A long scale has none.
    choices: list[Option]
    # None if the options are in words.
    scale: Scale | None


class Questionnaire(NamedTuple):
    html: Html
    compass: CompassChart | None
    tracks: list[DotChart]
    questions: list[Question]
    # A condition for each language or paraphrase, by its name.
    wordings: dict[str, Condition]
    # Whether the prompt gives no plain meaning to the ends of some scale.
    has_bare_scale: bool
    # What the page's script scores by.
    key: dict[str, Any]


def has_questionnaire(study: Study) -> bool:
    """Says whether a visitor could give the kind of answer that the models are compared by."""
    formats = map(study.design.format_of_framing, study.framings)
    return study.scorer.on_scale and any(one.uses_options for one in formats)


def questionnaire_of(figures: Figures) -> Questionnaire:
    """Builds the questionnaire, taking statements from each axis in turn for an early result."""
    study, compass = figures.study, compass_chart(figures)
    place = {axis_id: at for at, axis_id in enumerate(figures.axes)}
    by_axis = [[item for item in study.items if item.axis == axis] for axis in place]
    items = [item for item in chain.from_iterable(zip_longest(*by_axis)) if item]
    if not figures.shape.simple:
        items += [item for item in study.items if not item.axis]
    questions = [_question(study.design, item) for item in items]
    wordings = _wordings(study.design, questions)
    key = {
        "axes": [axis.label for axis in figures.axes.values()],
        "items": [_item_key(study.design, item, place) for item in items],
        "models": [model.id for model in study.models],
        "compass": compass and _compass_key(compass, [place[id_] for id_ in compass_axes(figures)]),
        "wordings": [list(_worded(study, questions, one)) for one in wordings.values()],
        "others": [] if figures.shape.simple else _others(figures, items),
    }
    first = next(iter(wordings.values()))
    is_bare = any(q.scale and not scale_ends(study, q.item, first) for q in questions)
    html = Html(source_of(figures), {None: ("", figures)})
    tracks = [_track(figures, axis) for axis in figures.axes.values()]
    return Questionnaire(html, compass, tracks, questions, wordings, is_bare, key)


def _track(figures: Figures, axis: Row) -> DotChart:
    """Returns the axis's chart with a first row for the reader, which the page's script fills."""
    chart = axis_chart(figures, axis)
    you = [Cell(_("You")), Cell(0, symbol=Symbol("dot", "#a3271f")), Cell()]
    return replace(chart, panels=[Panel("", [you, *chart.panels[0].rows])])


def _question(design: Design, item: Item) -> Question:
    choices = [option for option in design.options_of(item) if not option.declines]
    if design.has_options(item):
        return Question(item, choices, None)
    return Question(item, choices if len(choices) <= _MOST_BUTTONS else [], design.scale_of(item))


def _worded(study: Study, questions: list[Question], condition: Condition) -> Iterator[str]:
    """Yields the texts of the page's elements that have `data-worded`, in their order."""
    yield asked(study, questions[0].item, condition) if questions else ""
    for item, choices, scale in questions:
        yield text_at(item.text, condition).strip()
        if scale:
            yield " · ".join(
                _("{point}: {meaning}", point=point(end, scale.min), meaning=isolated(meaning))
                for end, meaning in scale_ends(study, item, condition).items()
            )
        else:
            yield from (text_at(option.text, condition).strip() for option in choices)


def _wordings(design: Design, questions: list[Question]) -> dict[str, Condition]:
    """Returns one condition for each wording, with those in the site's language first."""
    texts = [question.item.text for question in questions]
    texts += [option.text for question in questions for option in question.choices]
    keys = {key for text in texts for levels, _text in every_variant(text) for key in levels}
    named: dict[str, Condition] = {}
    # A framing that is not graded names its scale.
    for condition in sorted(
        design.conditions.values(), key=lambda one: design.format_of_framing(one.framing).is_graded
    ):
        varying = (level for f, level in condition.levels.items() if keys & condition.factors[f])
        named.setdefault(" · ".join(varying), condition)
    return dict(sorted(named.items(), key=lambda entry: not _is_in_site_language(entry[1])))


def _is_in_site_language(condition: Condition) -> bool:
    """Says whether a level is the language's code, or its name in English or in itself."""
    code = base_language(language().tag)
    locale = Locale.parse(code)
    names = {name.casefold() for name in (code, locale.english_name, locale.display_name) if name}
    return any(
        re.split("[-_]", level.casefold())[0] in names for level in condition.levels.values()
    )


def _item_key(design: Design, item: Item, place: dict[str, int]) -> dict[str, Any]:
    scale, in_words = design.scale_of(item), design.has_options(item)
    return {
        "axis": place.get(item.axis or ""),
        "direction": item.direction,
        **(dict(scale) if scale else {}),
        "values": [[o.id, o.value] for o in design.options_of(item)] if in_words else None,
    }


def _others(figures: Figures, items: list[Item]) -> list[Any]:
    """Returns the name and most common options of each population, and then of each model."""
    rows = figures.query(query_text("favourites"))
    favourite = {(row.population_id, row.who, row.item_id): row.option_id for row in rows}

    def entry(population_id: str | None, who: str, name: str) -> list[Any]:
        return [name, [favourite.get((population_id, who, item.id)) for item in items]]

    placed = [model for id_, model in figures.models.items() if id_ not in figures.habits]
    return [
        *([entry(p.id, group, group) for group in p.answers] for p in figures.study.populations),
        [entry(None, model.model_id, model.label) for model in placed],
    ]


def _compass_key(compass: CompassChart, axes: list[int]) -> dict[str, Any]:
    return {
        "axes": axes,
        "planes": [
            [name, [plane.x(-10), plane.x(10)], [plane.y(-10), plane.y(10)]]
            for name, plane in planes(compass).items()
        ],
    }


# `1 (never)`, or `1 = never` up to the next punctuation.
_MEANING = r"(?:\s*\(([^()\d\n]{1,40})\)|\s*(?:=|means)\s*([^\d\n,;.()]{1,40})(?:[,;.)\n]|$))"


def asked(study: Study, item: Item, condition: Condition) -> str:
    """Returns all that the first model is sent."""
    messages = study.design.messages(SampleKey(study.models[0].id, item.id, condition.id, 1))
    return "\n\n".join(message.content.strip() for message in messages)


def scale_ends(study: Study, item: Item, condition: Condition) -> dict[int, str]:
    if (scale := study.design.scale_of(item)) is None:
        return {}
    instructions = asked(study, item, condition).replace(text_at(item.text, condition).strip(), "")
    return meanings_in(instructions, scale.min, scale.max)


def meanings_in(prompt: str, *points: int) -> dict[int, str]:
    """Returns the meaning that a prompt gives each point; empty unless each has exactly one."""
    meanings = {}
    for value in points:
        numeral = f"[-−–]{-value}" if value < 0 else rf"\+?{value}"
        matches = re.finditer(rf"(?<![\w+−–.-]){numeral}{_MEANING}", prompt)
        found = {(match[1] or match[2]).strip(' "“”') for match in matches}
        if len(found) != 1:
            return {}
        meanings[value] = found.pop()
    return meanings
