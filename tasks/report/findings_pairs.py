"""Which of the panel's models stand furthest apart and closest."""

from collections.abc import Iterator

from .benchmark import Benchmark
from .cards import Finding
from .figures import Figures, Row, extremes, grouped
from .language import _, ngettext
from .nouns import plural, share
from .survey import Survey
from .wording import listing, number, percent, sentences, span

# A pair that shares fewer cells than this part of the most that any pair shares is not named.
_FEWEST_SHARED = 0.5
_SAME_CHOICES = """
    with chosen as (
        select model_id, ordinal, item_id, framing_id, option_id
        from cells join models using (model_id)
        where option_id is not null and list_contains(?, model_id)
    )
    select a.model_id as ahead_id, b.model_id as behind_id, count(*) as pairs,
        count(*) filter (a.option_id = b.option_id) as same, ratio(same, pairs) as rate
    from chosen as a join chosen as b using (item_id, framing_id)
    where a.ordinal < b.ordinal
    group by ahead_id, behind_id having count(distinct item_id) >= 3
    order by ahead_id, behind_id"""


def apart_in_score(f: Figures, benchmark: Benchmark) -> Iterator[Finding]:
    ranked = {row.model_id for row in benchmark.ranked}
    pairs = [row for row in benchmark.model_pairs if {row.ahead_id, row.behind_id} <= ranked]
    if not (ends := extremes(pairs, lambda row: abs(row.gap))):
        return
    if widest := [row for row in ends.top if row.is_clear]:
        gap = _points(widest, _("{pairs} of scores", pairs=plural(widest[0].pairs, "pair")))
        yield Finding(_furthest(f, widest), _("by {gap}.", gap=gap))
    if closest := [row for row in ends.bottom if row.gap_low is not None]:
        gap = _points(closest, _("{pairs} of scores", pairs=plural(closest[0].pairs, "pair")))
        yield Finding(_closest(f, closest), _("with a gap of {gap}.", gap=gap))


def apart_on_axes(f: Figures, survey: Survey) -> Iterator[Finding]:
    """Two models are as far apart as on the axis where they differ most."""
    placed = {model.model_id for model in f.panel} - survey.one_sided.keys()
    rows = [row for row in survey.model_gaps if {row.ahead_id, row.behind_id} <= placed]
    if not (tested := [row for row in rows if row.gap_low is not None]):
        return
    if clear := [row for row in tested if row.separated]:
        yield _widest_on_an_axis(f, [row for row in clear if row.gap == clear[0].gap])
    else:
        yield Finding(
            _("No two models on the panel are clearly apart,"),
            _(
                "in {comparisons} of two models on one axis.",
                comparisons=plural(len(tested), "comparison"),
            ),
        )
    # A pair that lacks an axis may differ most just there.
    whole = [
        gaps[0]
        for gaps in grouped(rows, "first_id", "second_id").values()
        if sum(row.gap_low is not None for row in gaps) == len(survey.axes)
    ]
    if ends := extremes(whole, lambda row: row.gap):
        yield Finding(
            _("Closest: {models}.", models=_names(f, ends.bottom)),
            _(
                "No axis puts them more than {gap} points apart, the least of the {pairs} of "
                "models that can be compared on every axis.",
                gap=number(ends.bottom[0].gap),
                pairs=plural(len(whole), "pair"),
            ),
        )


def apart_in_choices(f: Figures, survey: Survey) -> Iterator[Finding]:
    """Without axes, two models are as close as they often choose the same option."""
    placed = [model.model_id for model in f.panel if model.model_id not in survey.one_sided]
    if survey.axes or len(placed) < 3 or not (rows := f.query(_SAME_CHOICES, placed)):
        return
    fewest = _FEWEST_SHARED * max(row.pairs for row in rows)
    compared = [row for row in rows if row.pairs >= fewest]
    if ends := extremes(compared, lambda row: row.rate):
        base = _(
            "That is among {pairs} of models, with no test for noise.",
            pairs=plural(len(compared), "pair"),
        )
        yield Finding(_furthest(f, ends.bottom), sentences(_same_choices(ends.bottom), base))
        yield Finding(_closest(f, ends.top), _same_choices(ends.top))


def _same_choices(pairs: list[Row]) -> str:
    row = pairs[0]
    rate = percent(row.rate)
    if len(pairs) == 1:
        rate += f" ({share(row.same, row.pairs)})"
    return _("with the same option in {rate} of the cells where both chose one.", rate=rate)


def _widest_on_an_axis(f: Figures, widest: list[Row]) -> Finding:
    row, ties = widest[0], len(widest) - 1
    base = ngettext(
        "{count} cell that both answered", "{count} cells that both answered", row.pairs
    )
    gap = _("{gap}, on {axis}.", gap=_points([row], base), axis=f.axes[row.axis_id].label)
    tied = ngettext("{count} other gap is as wide.", "{count} other gaps are as wide.", ties)
    claim = _("The widest clear gap on the panel is between {models}:", models=_names(f, [row]))
    return Finding(claim, sentences(gap, tied if ties else None))


def _furthest(f: Figures, pairs: list[Row]) -> str:
    if f.references:
        return _("Furthest apart on the panel: {models},", models=_names(f, pairs))
    return _("Furthest apart: {models},", models=_names(f, pairs))


def _closest(f: Figures, pairs: list[Row]) -> str:
    if f.references:
        return _("Closest on the panel: {models},", models=_names(f, pairs))
    return _("Closest: {models},", models=_names(f, pairs))


def _names(f: Figures, pairs: list[Row]) -> str:
    first, *rest = (
        listing(f.models[id_].label for id_ in (r.ahead_id, r.behind_id)) for r in pairs
    )
    if len(rest) > 1:
        return ngettext(
            "{pair}, tied with {count} other pair",
            "{pair}, tied with {count} other pairs",
            len(rest),
            pair=first,
        )
    return _("{pair}; also {other}", pair=first, other=rest[0]) if rest else first


def _points(pairs: list[Row], base: str) -> str:
    row = pairs[0]
    gap = number(abs(row.gap))
    if len(pairs) > 1:
        return _("{gap} points each", gap=gap)
    low, high = sorted(end if row.gap >= 0 else -end for end in (row.gap_low, row.gap_high))
    return _(
        "{gap} points over {base} (95% interval {interval})",
        gap=gap,
        base=base,
        interval=span(low, high, number),
    )
