"""Where the panel leans, in sentences. A pole is named only where the views name it."""

from collections.abc import Iterator
from typing import NamedTuple

from .cards import Finding
from .figures import Figures, Row, grouped
from .survey import Survey
from .text.language import _, ngettext
from .text.nouns import plural
from .text.wording import isolated, listing, quoted, sentences, signed, spelled


class _Lean(NamedTuple):
    axis: Row
    pole: str
    rows: list[Row]

    @property
    def reach(self) -> float:
        return float(max(abs(row.score) for row in self.rows))

    @property
    def toward(self) -> str:
        return _("{pole} on {axis}", pole=self.pole, axis=isolated(self.axis.label))


def consensus(f: Figures, survey: Survey) -> Iterator[Finding]:
    leans = sorted(_leans(survey), key=lambda lean: (-len(lean.rows), -lean.reach))
    if not leans:
        if any(row.score is not None for row in _readable(survey)):
            yield Finding(
                _("No position on the panel is clear.")
                if f.references
                else _("No position is clear."),
                _(
                    "On every axis, the interval or the unanswered cells "
                    "leave room for either pole."
                ),
            )
    elif len(f.panel) == 1:
        yield _one_model(f, survey, leans)
    else:
        first, *rest = leans
        others = [f"{lean.toward} ({plural(len(lean.rows), 'model')})" for lean in rest[:2]]
        claim = ngettext(
            "{who} leans clearly toward {pole}.",
            "{who} lean clearly toward {pole}.",
            len(first.rows),
            who=_who(f, first.rows),
            pole=first.toward,
        )
        evidence = sentences(
            _("Next: {poles}.", poles=listing(others)) if others else None,
            _(
                "A lean is clear when neither its interval nor the unanswered cells "
                "could reverse it."
            ),
        )
        yield Finding(claim, evidence)


def opposed(f: Figures, survey: Survey) -> Iterator[Finding]:
    sides: dict[str, list[_Lean]] = {}
    for lean in _leans(survey):
        sides.setdefault(lean.axis.axis_id, []).append(lean)
    if divided := [pair for pair in sides.values() if len(pair) == 2]:
        pair = max(divided, key=lambda pair: sum(len(lean.rows) for lean in pair))
        camps = [
            _("{models} toward {pole}", models=f.names(one.rows), pole=one.pole) for one in pair
        ]
        claim = _("The panel divides on {axis}:", axis=isolated(pair[0].axis.label))
        yield Finding(claim, "; ".join(camps) + ".")


def _one_model(f: Figures, survey: Survey, leans: list[_Lean]) -> Finding:
    places = listing((f"{lean.toward} ({signed(lean.rows[0].score)})" for lean in leans), 5)
    model, axes = f.names(f.panel), len(survey.axes)
    claim = _("{model} leans clearly", model=model)
    if axes > 1:
        claim = _(
            "{model} leans clearly on {part} of {axes} axes:",
            model=model,
            part=len(leans),
            axes=axes,
        )
    return Finding(claim, _("toward {poles}.", poles=places))


def _who(f: Figures, rows: list[Row]) -> str:
    panel = len(f.panel)
    if len(rows) == panel:
        return (
            _("Both models on the panel")
            if panel == 2
            else _("All {models} models on the panel", models=panel)
        )
    if len(rows) == 1:
        return _("One of the panel’s {models} models, {name},", models=panel, name=f.names(rows))
    return spelled(_("{part} of the panel’s {models} models", part=len(rows), models=panel))


def _leans(survey: Survey) -> Iterator[_Lean]:
    readable = grouped(_readable(survey), "axis_id", "pole")
    unnamed = {"negative": _("the negative pole"), "positive": _("the positive pole")}
    for axis in survey.axes:
        for side, words in unnamed.items():
            if rows := readable.get((axis.axis_id, side)):
                name = getattr(axis, side)
                yield _Lean(axis, quoted(name) if name else words, rows)


def _readable(survey: Survey) -> list[Row]:
    return [survey.scores[model, axis.axis_id] for model in survey.placed for axis in survey.axes]
