"""Which of the panel's models stand furthest apart and closest."""

from collections.abc import Iterator

from .benchmark import Benchmark
from .cards import Finding
from .figures import Figures, Row, extremes
from .survey import Survey
from .text.language import _, ngettext
from .text.nouns import plural, share
from .text.wording import listing, number, percent, sentences, span

# A pair that shares fewer cells than this part of the most that any pair shares is not named.
_FEWEST_SHARED = 0.5
# Between two of the given models on one axis, the higher first. They may be too many to fetch.
_GAPS = """
    select axis_id, first_id, second_id, pairs, separated,
        round(difference, 9) > 0 as is_rising,
        if(is_rising, second_id, first_id) as ahead_id,
        if(is_rising, first_id, second_id) as behind_id,
        round(abs(difference), 9) as gap,
        if(is_rising, ci_low, -ci_high) as gap_low,
        if(is_rising, ci_high, -ci_low) as gap_high
    from contrasts
    where compared = 'models' and measure = 'axis_score' and ci_low is not null
        and first_id in (select unnest($1::varchar[]))
        and second_id in (select unnest($1::varchar[]))"""
_WIDEST_CLEAR = f"""
    from ({_GAPS}) where separated and gap = (select max(gap) from ({_GAPS}) where separated)
    order by first_id, second_id, axis_id"""
# A pair that lacks an axis may differ most just there.
_CLOSEST = f"""
    with whole as (
        select first_id, second_id, max(gap) as gap from ({_GAPS})
        group by all having count(*) = $2
    ),
    ends as (select min(gap) as gap, max(gap) as widest, count(*) as compared from whole)
    from ({_GAPS}) join whole using (first_id, second_id, gap) join ends using (gap)
    where gap < widest
    qualify row_number() over (partition by first_id, second_id order by axis_id) = 1
    order by first_id, second_id"""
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
    placed = survey.placed
    if not (tested := f.query(f"select count(*) as gaps from ({_GAPS})", placed)[0].gaps):
        return
    if widest := f.query(_WIDEST_CLEAR, placed):
        yield _widest_on_an_axis(f, widest)
    else:
        yield Finding(
            _("No two models on the panel are clearly apart,"),
            _(
                "in {comparisons} of two models on one axis.",
                comparisons=plural(tested, "comparison"),
            ),
        )
    if len(placed) > 2 and (closest := f.query(_CLOSEST, placed, len(survey.axes))):
        yield Finding(
            _("Closest: {models}.", models=_names(f, closest)),
            _(
                "No axis puts them more than {gap} points apart, the least of the {pairs} of "
                "models that can be compared on every axis.",
                gap=number(closest[0].gap),
                pairs=plural(closest[0].compared, "pair"),
            ),
        )


def apart_in_choices(f: Figures, survey: Survey) -> Iterator[Finding]:
    """Without axes, two models are as close as they often choose the same option."""
    placed = survey.placed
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
