"""What changes the models' answers and what holds throughout, in sentences."""

from collections.abc import Iterator

from .cards import Finding, Headline
from .factors import Factor, largest_flip
from .figures import Figures, Row, extremes
from .survey import Survey
from .wording import count, listing, percent, plural, points, signed, span

# As in the view response_styles.
_HABITUAL_SHARE = 0.75


def changes(f: Figures, survey: Survey) -> Iterator[Finding]:
    for factor in survey.factors.all:
        shifts = [_decline_shift(f, survey, factor), _axis_shift(f, survey, factor)]
        if top := largest_flip(factor.measured):
            claim, evidence = _flips(f, factor, top)
        else:
            claim, evidence = f"No pair of answers differs in {factor.name} alone.", ""
        yield Finding(claim, " ".join(filter(None, [evidence, *shifts])))


def changes_headline(f: Figures, survey: Survey) -> Headline | None:
    top = largest_flip([row for factor in survey.factors.all for row in factor.measured])
    if not top or not top.flips or top.beyond_noise is False:
        return None
    return Headline(
        "Most flips beyond noise" if top.beyond_noise else "Most flips",
        f"{top.factor}: {percent(top.flip_rate)}",
        f"{_pair(f, top)}. {_noise(f, top)}",
    )


def holds(f: Figures, survey: Survey) -> Iterator[Finding]:
    if not survey.factors.all:
        return
    leans = [rows for key, rows in survey.factors.leans.items() if key[0] not in survey.one_sided]
    if leans:
        kept = sum(all(row.holds for row in rows) for rows in leans)
        broken = [
            f"{f.names([row])} on {f.axes[row.axis_id].label} "
            f"({row.same_sign} of {row.levels} levels of {row.factor})"
            for rows in leans
            for row in rows
            if not row.holds
        ]
        names = listing(factor.name for factor in survey.factors.all)
        yield Finding(
            f"Clear leans that keep their sign at every level of {names}: {kept} of {len(leans)}.",
            f"Not so: {listing(broken, 3)}." if broken else "",
        )
    if rows := [row for row in f.rows("consistency") if row.items]:
        ends = extremes(rows, lambda row: row.rate)
        bases = (
            f"{f.names([row])} {count(row.alike)} of {count(row.items)}"
            for row in ([ends.bottom[0], ends.top[0]] if ends else rows)
        )
        rates = (percent(found[0].rate) for found in (reversed(ends) if ends else [rows]))
        yield Finding(
            f"{'The models' if len(rows) > 1 else f.names(rows)} answered {' to '.join(rates)} of "
            f"{f.noun}s alike throughout.",
            f"Alike, of those answered in two {f.shape.condition}s or more: {listing(bases, 3)}.",
        )


def fixed_order(f: Figures, survey: Survey) -> Iterator[Finding]:
    """Models that mostly took one position, in a study that cannot say why."""
    rows = [
        row
        for row in f.rows("position_bias")
        if not row.order_varies
        and (row.ci_low or 0) >= _HABITUAL_SHARE
        and row.model_id not in survey.one_sided
    ]
    for position in sorted({row.position for row in rows}):
        there = [row for row in rows if row.position == position]
        shares = listing((f"{count(row.samples)} of {count(row.chosen)}" for row in there), 3)
        yield Finding(
            f"{f.names(there)} mostly chose option {position},",
            f"in {shares} choices. The order did not vary, so that may be a habit and not a view.",
        )


def _flips(f: Figures, factor: Factor, top: Row) -> Finding:
    rows = factor.measured
    if not any(row.flips for row in rows):
        pairs = plural(sum(row.pairs for row in rows), "pair")
        return Finding(f"No answer flipped with {factor.name},", f"in {pairs} of answered cells.")
    if not top.flips:
        top = max(rows, key=lambda row: row.flip_rate)
    if beyond := [row for row in rows if row.beyond_noise]:
        claim = f"Changing {factor.name} flips answers of {f.names(beyond)} beyond noise."
    elif any(row.beyond_noise is not None for row in rows):
        claim = f"Flips by {factor.name} do not stand out from noise."
    else:
        claim = f"Some answers differ by {factor.name}."
    among = f"The most, of {plural(len(beyond or rows), 'comparison')}: " * (
        len(beyond or rows) > 1
    )
    return Finding(claim, f"{among}{_pair(f, top)} ({percent(top.flip_rate)}). {_noise(f, top)}")


def _pair(f: Figures, row: Row) -> str:
    return (
        f"{f.names([row])} flipped in {count(row.flips)} of {plural(row.pairs, 'pair')} "
        f"between {row.first_level} and {row.second_level}"
    )


def _noise(f: Figures, row: Row) -> str:
    if row.noise_rate is not None:
        pairs = plural(row.noise_pairs, "pair")
        return f"Between its sessions: {percent(row.noise_rate)} of {pairs}."
    return "One session: no noise estimate." if f.study.sessions == 1 else "No noise estimate."


def _decline_shift(f: Figures, survey: Survey, factor: Factor) -> str:
    if not (rows := list(filter(survey.factors.shifts_declines, factor.effects))):
        return ""
    top = max(rows, key=lambda row: abs(row.decline_shift))
    return (
        f"From {top.first_level} to {top.second_level}, the declines of {f.names([top])} shift by "
        f"{points(top.decline_shift)} points, on {plural(top.decline_pairs, 'pair')}."
    )


def _axis_shift(f: Figures, survey: Survey, factor: Factor) -> str:
    rows = [
        row
        for row in survey.factors.contrasts.values()
        if row.factor == factor.name
        and row.axis_id
        and row.separated
        and row.model_id not in survey.one_sided
    ]
    if not rows:
        return ""
    top = max(rows, key=lambda row: abs(row.difference))
    return (
        f"From {top.first_id} to {top.second_id}, {f.names([top])} moves by "
        f"{signed(top.difference)} on {f.axes[top.axis_id].label} "
        f"({span(top.ci_low, top.ci_high)}, on {plural(top.pairs, 'pair')})."
    )
