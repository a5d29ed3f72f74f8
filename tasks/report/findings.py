"""A survey's results in sentences, and those about cells that have no answer."""

from collections.abc import Iterator

from ...schemas.parts.instrument import POOLED
from .cards import Finding
from .figures import Figures, Row
from .findings_factors import changes, holds
from .findings_habits import diluted, fixed_order, neutral, one_sided, positional
from .findings_leans import consensus, opposed
from .findings_pairs import apart_in_choices, apart_on_axes
from .findings_people import closest
from .survey import Survey
from .text.language import _, ngettext
from .text.nouns import plural, share
from .text.wording import percent, quoted, sentences, spelled


def findings_of(figures: Figures, survey: Survey) -> list[Finding]:
    parts = (
        *(one_sided, positional, closest, fixed_order, changes, diluted, _unanswered),
        *(consensus, opposed, apart_on_axes, apart_in_choices, holds),
        *(_declines, neutral, _unusable),
    )
    return [finding for part in parts for finding in part(figures, survey)]


def _unanswered(f: Figures, survey: Survey) -> Iterator[Finding]:
    silent = [row for row in f.pooled("model_summary") if row.cells and not row.answered]
    refusing = [row for row in silent if row.declined == row.cells]
    for rows, what in (
        (refusing, _("declined everything")),
        ([row for row in silent if row not in refusing], _("gave no answer that could be scored")),
    ):
        if rows:
            did = _("{habit} so far", habit=what) if any(row.pending for row in rows) else what
            unscored = ngettext(
                "It has no score on any axis.", "They have no score on any axis.", len(rows)
            )
            claim = _("{models} {habit}.", models=f.names(rows), habit=did)
            yield Finding(claim, unscored if survey.axes else "")
    if not f.panel:
        yield Finding(_("Every model is a reference,"), _("so there are no figures about a panel."))
    if not survey.cells.cells:
        yield Finding(_("No cell is complete yet."), _("There is nothing to score."))


def _declines(f: Figures, survey: Survey) -> Iterator[Finding]:
    panel = survey.panel
    if not panel or not panel.cells or not (panel.answered or panel.declined):
        return
    who = _("The panel") if len(f.panel) > 1 else f.names(f.panel)
    cells, evidence = plural(panel.cells, "cell"), [survey.unread, f.without_references]
    if not panel.declined:
        yield Finding(
            _("{who} declined none of its {cells}.", who=who, cells=cells), sentences(*evidence)
        )
        return
    if ends := survey.declines_by_model:
        most, least = (f"{f.names(rows)} ({percent(rows[0].decline_rate)})" for rows in ends)
        evidence.append(
            _("The share was highest for {most}, and lowest for {least}.", most=most, least=least)
        )
    if first := _most_avoided(survey):
        base = share(first.declined, first.cells, "cell")
        evidence.append(_("Most avoided, in {share}: {text}", share=base, text=quoted(first.text)))
    claim = _(
        "{who} declined {rate} of its {cells}.",
        who=who,
        rate=percent(panel.decline_rate),
        cells=cells,
    )
    yield Finding(claim, sentences(*evidence))


def _most_avoided(survey: Survey) -> Row | None:
    first, *rest = survey.statements
    return None if rest and rest[0].decline_rate == first.decline_rate else first


def _unusable(f: Figures, survey: Survey) -> Iterator[Finding]:
    if unusable := survey.cells.unusable:
        summary = f.by_column("model_summary", "model_id", "framing_id")
        rows = [row for model_id in f.models if (row := summary[model_id, POOLED]).unusable]
        claim = ngettext(
            "{share} could not be read,",
            "{share} could not be read,",
            unusable,
            share=share(unusable, survey.cells.cells, "cell"),
        )
        evidence = _(
            "from {models}. An unusable cell is neither an answer nor a refusal.",
            models=f.names(rows),
        )
        yield Finding(spelled(claim), sentences(evidence, f.with_references))
