"""The figures at the top of a survey's report."""

from .cards import Headline, tally
from .figures import Figures
from .findings_factors import changes_headline
from .findings_habits import did_by_habit
from .findings_people import closest_headline
from .survey import Survey
from .text.language import _, ngettext
from .text.nouns import plural, share
from .text.wording import capitalised, from_to, listing, percent, quoted, sentences, span, whole


def survey_headlines(f: Figures, survey: Survey) -> list[Headline]:
    parts = (closest_headline, changes_headline, _grid, _style, _axis, _framing, _splits)
    return [card for part in parts if (card := part(f, survey))]


def _grid(f: Figures, survey: Survey) -> Headline:
    cells, samples = survey.cells, f.samples
    others = tally(cells, "declined", "unusable", "mixed", "pending") or _("None declined")
    statuses = ("answered", "declined", "malformed", "empty", "transport", "pending")
    detail = _("{cells}. Samples: {samples}.", cells=others, samples=tally(samples, *statuses))
    answered = share(cells.answered, cells.cells + cells.pending)
    return Headline(_("Cells answered"), answered, sentences(detail, f.with_references))


def _style(f: Figures, survey: Survey) -> Headline | None:
    if not (rows := list(survey.one_sided.values())):
        return None
    denial = _("That is not a centrist view.") if survey.axes else _("That is not a view.")
    return Headline(
        _("No readable position"),
        share(len(rows), len(f.models), "model"),
        sentences(did_by_habit(f, rows), denial),
    )


def _axis(f: Figures, survey: Survey) -> Headline | None:
    if not (panel := survey.panel) or not panel.cells:
        return None
    if not (ends := survey.declines_by_axis):
        base = _(
            "{part} of the panel’s {cells}.", part=panel.declined, cells=plural(panel.cells, "cell")
        )
        return Headline(_("Declined"), percent(panel.decline_rate), sentences(base, survey.unread))
    most, least = ([f.axes[row.axis_id].label for row in rows] for rows in ends)
    top, rate = ends.top[0], percent(ends.top[0].decline_rate)
    if len(most) == 1:
        label = _("Most declined axis")
        base = _(
            "{rate} of the panel’s cells ({share}).",
            rate=rate,
            share=share(top.declined, top.cells),
        )
    else:
        label, base = _("Most declined axes"), _("{rate} of the panel’s cells on each.", rate=rate)
    lowest = _(
        "Least: {axes}, {rate}.", axes=listing(least, 3), rate=percent(ends.bottom[0].decline_rate)
    )
    value = listing(most) if len(most) < 3 else _("{axes} tied", axes=len(most))
    return Headline(label, value, sentences(base, lowest, survey.unread))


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
    bottom, top = sorted(100 * sign * end for end in (paired.ci_low, paired.ci_high))
    detail = _(
        "The panel’s declines under {first} ({first_share}), and under {second} ({second_share}). "
        "The paired drop is {interval} points.",
        first=quoted(high.label),
        first_share=share(most.declined, most.cells, "cell"),
        second=quoted(low.label),
        second_share=share(least.declined, least.cells, "cell"),
        interval=span(bottom, top, whole),
    )
    unread = ngettext(
        "Under the second, {count} cell could not be read.",
        "Under the second, {count} cells could not be read.",
        least.unusable,
    )
    rates = from_to(percent(most.decline_rate), percent(least.decline_rate))
    return Headline(_("The framing effect"), rates, sentences(detail, least.unusable and unread))


def _splits(f: Figures, survey: Survey) -> Headline | None:
    if not survey.panel or not survey.panel.answered or len(f.panel) < 2:
        return None
    terms = f.shape.terms
    if f.shape.rated:
        detail = _("{items} that drew both agreement and disagreement from the panel.", **terms)
    else:
        detail = _("{items} that drew opposed answers from the panel.", **terms)
    splits = share(survey.panel.splits, survey.panel.items)
    return Headline(_("Split {items}", **terms), splits, capitalised(detail))
