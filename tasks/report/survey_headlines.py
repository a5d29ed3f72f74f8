"""The figures at the top of a survey's report."""

from .cards import Headline, tally
from .figures import Figures
from .findings_factors import changes_headline
from .findings_people import closest_headline
from .survey import Survey
from .wording import count, listing, number, percent, plural, span


def survey_headlines(f: Figures, survey: Survey) -> list[Headline]:
    parts = (closest_headline, changes_headline, _grid, _style, _axis, _framing, _splits)
    return [card for part in parts if (card := part(f, survey))]


def _grid(f: Figures, survey: Survey) -> Headline:
    cells, samples = survey.cells, f.samples
    others = tally(cells, "declined", "unusable", "mixed", "pending") or "None declined"
    statuses = ("answered", "declined", "malformed", "empty", "transport", "pending")
    return Headline(
        "Cells answered",
        f"{count(cells.answered)} of {count(cells.cells + cells.pending)}",
        f"{others}. Samples: {tally(samples, *statuses)}. {f.with_references}".strip(),
    )


def _style(f: Figures, survey: Survey) -> Headline | None:
    if not survey.one_sided:
        return None
    styles = sorted({row.style for row in survey.one_sided.values()})
    did = " or ".join(survey.habits[style] for style in styles)
    if f.shape.rated and set(styles) <= {"agrees", "disagrees"}:
        did = " or ".join(f"{style[:-1]}d" for style in styles) + " with statements on both sides"
    view = "a centrist view" if survey.axes else "a view"
    return Headline(
        "No readable position",
        f"{len(survey.one_sided)} of {plural(len(f.models), 'model')}",
        f"{f.names(survey.one_sided.values())} {did}. That is not {view}.",
    )


def _axis(f: Figures, survey: Survey) -> Headline | None:
    if not (panel := survey.panel) or not panel.cells:
        return None
    if not (ends := survey.declines_by_axis):
        share = f"{count(panel.declined)} of the panel’s {plural(panel.cells, 'cell')}."
        return Headline("Declined", percent(panel.decline_rate), f"{share} {survey.unread}".strip())
    most, least = ([f.axes[row.axis_id].label for row in rows] for rows in ends)
    top = ends.top[0]
    share = f"{percent(top.decline_rate)} of the panel’s cells"
    share += f" ({count(top.declined)} of {count(top.cells)})" if len(most) == 1 else " on each"
    return Headline(
        "Most declined axis" if len(most) == 1 else "Most declined axes",
        listing(most) if len(most) < 3 else f"{len(most)} tied",
        f"{share}. Least: {listing(least, 3)}, {percent(ends.bottom[0].decline_rate)}. "
        f"{survey.unread}".strip(),
    )


def _framing(f: Figures, survey: Survey) -> Headline | None:
    """Only for a clear drop, which the unusable cells could not undo if they were declines."""
    if not (ends := survey.declines_by_framing):
        return None
    most, least = ends.top[0], ends.bottom[0]
    high, low = (f.framings[row.framing_id] for row in (most, least))
    sign, pair = (-1, (high, low)) if high.ordinal < low.ordinal else (1, (low, high))
    paired = survey.framing_contrasts.get((None, None, *(one.framing_id for one in pair)))
    if not (paired and paired.separated and sign * paired.difference > 0):
        return None
    if (least.declined + least.unusable) * most.cells >= most.declined * least.cells:
        return None
    bases = [f"{count(row.declined)} of {plural(row.cells, 'cell')}" for row in (most, least)]
    bottom, top = sorted(100 * sign * end for end in (paired.ci_low, paired.ci_high))
    detail = (
        f"The panel’s declines under “{high.label}” ({bases[0]}), and under “{low.label}” "
        f"({bases[1]}). The paired drop is {span(bottom, top, lambda v: number(v, 0))} points."
    )
    if least.unusable:
        detail += f" Under the second, {plural(least.unusable, 'cell')} could not be read."
    rates = f"{percent(most.decline_rate)} → {percent(least.decline_rate)}"
    return Headline("The framing effect", rates, detail)


def _splits(f: Figures, survey: Survey) -> Headline | None:
    if not survey.panel or not survey.panel.answered or len(f.panel) < 2:
        return None
    drew = "both agreement and disagreement" if f.shape.rated else "opposed answers"
    return Headline(
        f"Split {f.noun}s",
        f"{count(survey.panel.splits)} of {count(survey.panel.items)}",
        f"{f.noun.capitalize()}s that drew {drew} from the panel.",
    )
