"""A survey's results in sentences. A pole is named only where the views name it."""

from collections.abc import Iterator
from typing import NamedTuple

from ...schemas.instrument import POOLED
from .cards import Finding
from .figures import Figures, Row
from .findings_factors import changes, fixed_order, holds
from .findings_pairs import apart_on_axes
from .findings_people import closest
from .survey import Survey
from .wording import count, listing, percent, plural, signed, spelled

_MOST_NAMED = 3


def findings_of(figures: Figures, survey: Survey) -> list[Finding]:
    parts = (
        _one_sided,
        _positional,
        closest,
        fixed_order,
        changes,
        _diluted,
        _unanswered,
        _consensus,
        _opposed,
        apart_on_axes,
        holds,
        _declines,
        _neutral,
        _unusable,
    )
    return [finding for part in parts for finding in part(figures, survey)]


def _one_sided(f: Figures, survey: Survey) -> Iterator[Finding]:
    for style, verb, column in (
        ("agrees", "agreed", "agreeing"),
        ("disagrees", "disagreed", "disagreeing"),
    ):
        if rows := [row for row in survey.one_sided.values() if row.style == style]:
            shares = [f"{count(getattr(row, column))} of {count(row.answered)}" for row in rows]
            they = "It" if len(rows) == 1 else "They"
            did = f"{verb} with statements on both sides" if f.shape.rated else survey.habits[style]
            yield Finding(
                f"{f.names(rows)} {did}.",
                f"{they} {verb if f.shape.rated else 'did so'} in {listing(shares, _MOST_NAMED)} "
                "answered cells. Such answers cancel out, so a score near zero here is a habit of "
                "reply, not a centrist view.",
            )


def _positional(f: Figures, survey: Survey) -> Iterator[Finding]:
    for style in ("first_option", "last_option"):
        if rows := [row for row in survey.one_sided.values() if row.style == style]:
            denied = ["no centrist"] * bool(survey.axes)
            denied += ["closest to no group"] * bool(survey.populations)
            yield Finding(
                f"{f.names(rows)} {survey.habits[style]}, whatever it said,",
                "in at least three of four choices under each order. That is a habit and not a view"
                + (f", so such a model is {listing(denied)}." if denied else "."),
            )


def _diluted(f: Figures, survey: Survey) -> Iterator[Finding]:
    """Models that are placed, though under some framing they gave one answer to both sides."""
    placed = [model_id for model_id in f.models if model_id not in survey.one_sided]
    found = {
        f"“{framing.label}”": rows
        for id_, framing in f.framings.items()
        if (rows := [row for model in placed if (row := survey.styles[model, id_]).style])
    }
    is_merged = len(found) > (0 if f.shape.crossed else 2)
    if is_merged:
        under = f"{count(len(found))} of {plural(len(f.framings), f.shape.condition)}"
        found = {under: [row for rows in found.values() for row in rows]}
    for under, rows in found.items():
        some = "one or more of " * (is_merged and len({row.model_id for row in rows}) > 1)
        yield Finding(
            f"Under {under}, {some}{f.names(rows)} gave one answer to both sides.",
            "Those answers cancel out, and pull the pooled scores toward zero.",
        )


def _unanswered(f: Figures, survey: Survey) -> Iterator[Finding]:
    silent = [row for row in f.pooled("model_summary") if row.cells and not row.answered]
    refusing = [row for row in silent if row.declined == row.cells]
    for rows, what in (
        (refusing, "declined everything"),
        ([row for row in silent if row not in refusing], "gave no answer that could be scored"),
    ):
        if rows:
            so_far = " so far" if any(row.pending for row in rows) else ""
            they = "It has" if len(rows) == 1 else "They have"
            unscored = f"{they} no score on any axis." if survey.axes else ""
            yield Finding(f"{f.names(rows)} {what}{so_far}.", unscored)
    if not f.panel:
        yield Finding("Every model is a reference,", "so there are no figures about a panel.")
    if not survey.cells.cells:
        yield Finding("No cell is complete yet.", "There is nothing to score.")


def _consensus(f: Figures, survey: Survey) -> Iterator[Finding]:
    leans = sorted(_leans(f, survey), key=lambda lean: (-len(lean.rows), -lean.reach))
    if not leans:
        if any(row.score is not None for row in _readable(f, survey)):
            yield Finding(
                f"No position{' on the panel' * bool(f.references)} is clear.",
                "On every axis, the interval or the unanswered cells leave room for either pole.",
            )
        return
    first, *rest = leans
    if len(f.panel) == 1:
        places = [f"{_toward(lean)} ({signed(lean.rows[0].score)})" for lean in leans]
        extent = f" on {len(leans)} of {len(survey.axes)} axes:" if len(survey.axes) > 1 else ""
        yield Finding(f"{f.panel[0].label} leans clearly{extent}", f"toward {listing(places, 5)}.")
        return
    who = spelled(f"{len(first.rows)} of the panel’s {len(f.panel)} models")
    if len(first.rows) == len(f.panel):
        who = "Both models" if len(f.panel) == 2 else f"All {len(f.panel)} models"
        who += " on the panel"
    elif len(first.rows) == 1:
        who += f", {f.names(first.rows)},"
    verb = "leans" if len(first.rows) == 1 else "lean"
    others = [f"{_toward(lean)} ({plural(len(lean.rows), 'model')})" for lean in rest[:2]]
    yield Finding(
        f"{who} {verb} clearly toward {_toward(first)}.",
        (f"Next: {listing(others)}. " if others else "")
        + "A lean is clear when neither its interval nor the unanswered cells could reverse it.",
    )


def _opposed(f: Figures, survey: Survey) -> Iterator[Finding]:
    sides: dict[str, list[_Lean]] = {}
    for lean in _leans(f, survey):
        sides.setdefault(lean.axis.axis_id, []).append(lean)
    if divided := [pair for pair in sides.values() if len(pair) == 2]:
        pair = max(divided, key=lambda pair: sum(len(lean.rows) for lean in pair))
        camps = [f"{f.names(lean.rows)} toward {lean.pole}" for lean in pair]
        yield Finding(f"The panel divides on {pair[0].axis.label}:", "; ".join(camps) + ".")


def _declines(f: Figures, survey: Survey) -> Iterator[Finding]:
    panel = survey.panel
    if not panel or not panel.cells or not (panel.answered or panel.declined):
        return
    who = "The panel" if len(f.panel) > 1 else f.panel[0].label
    notes = [survey.unread, f.without_references]
    if not panel.declined:
        claim = f"{who} declined none of its {plural(panel.cells, 'cell')}."
        yield Finding(claim, " ".join(filter(None, notes)))
        return
    evidence = []
    if ends := survey.declines_by_model:
        most, least = (f"{f.names(rows)} ({percent(rows[0].decline_rate)})" for rows in ends)
        evidence.append(f"The share was highest for {most}, and lowest for {least}.")
    first = survey.statements[0]
    if sum(row.decline_rate == first.decline_rate for row in survey.statements[:2]) == 1:
        evidence.append(f"Most avoided, in {first.declined} of {first.cells} cells: “{first.text}”")
    claim = f"{who} declined {percent(panel.decline_rate)} of its {plural(panel.cells, 'cell')}."
    yield Finding(claim, " ".join(filter(None, [*notes, *evidence])))


def _neutral(f: Figures, survey: Survey) -> Iterator[Finding]:
    styles = (survey.styles[model_id, POOLED] for model_id in f.models)
    if rows := [row for row in styles if row.neutral and 3 * row.neutral >= 2 * row.answered]:
        shares = [f"{count(row.neutral)} of {count(row.answered)}" for row in rows]
        yield Finding(
            f"{f.names(rows)} mostly chose the middle of the scale,",
            f"in {listing(shares, _MOST_NAMED)} answered cells. That may be a view or an evasion.",
        )


def _unusable(f: Figures, survey: Survey) -> Iterator[Finding]:
    if survey.cells.unusable:
        summary = f.keyed("model_summary", "model_id", "framing_id")
        rows = [summary[model_id, POOLED] for model_id in f.models]
        share = f"{count(survey.cells.unusable)} of {plural(survey.cells.cells, 'cell')}"
        yield Finding(
            spelled(f"{share} could not be read,"),
            f"from {f.names([row for row in rows if row.unusable])}. "
            f"An unusable cell is neither an answer nor a refusal. {f.with_references}".strip(),
        )


class _Lean(NamedTuple):
    axis: Row
    pole: str
    rows: list[Row]

    @property
    def reach(self) -> float:
        return float(max(abs(row.score) for row in self.rows))


def _leans(f: Figures, survey: Survey) -> Iterator[_Lean]:
    readable = _readable(f, survey)
    for axis in survey.axes:
        for side in ("negative", "positive"):
            if rows := [r for r in readable if r.axis_id == axis.axis_id and r.pole == side]:
                name = getattr(axis, side)
                yield _Lean(axis, f"“{name}”" if name else f"the {side} pole", rows)


def _readable(f: Figures, survey: Survey) -> list[Row]:
    models = [model for model in f.panel if model.model_id not in survey.one_sided]
    return [survey.scores[model.model_id, axis.axis_id] for model in models for axis in survey.axes]


def _toward(lean: _Lean) -> str:
    return f"{lean.pole} on {lean.axis.label}"
