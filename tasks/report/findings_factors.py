"""What changes the models' answers and what holds throughout, in sentences."""

from collections.abc import Iterator

from .cards import Finding, Headline
from .factors import Factor, flip_strength, largest_flip
from .figures import Figures, Row, extremes
from .survey import Survey
from .text.language import _
from .text.nouns import plural, share
from .text.wording import listing, percent, points, sentences, signed, span

_MOST_FACTORS = 3


def changes(f: Figures, survey: Survey) -> Iterator[Finding]:
    """A finding for each factor. Past a few, those with the fewest flips share one."""
    factors, rest = survey.factors.all, []
    if len(factors) > _MOST_FACTORS:
        ranked = sorted(factors, key=lambda factor: flip_strength(factor.measured), reverse=True)
        factors, rest = ranked[: _MOST_FACTORS - 1], ranked[_MOST_FACTORS - 1 :]
    for factor in factors:
        if top := largest_flip(factor.measured):
            claim, evidence = _flips(f, factor, top)
        else:
            claim, evidence = (
                _("No pair of answers differs in {factor} alone.", factor=factor.name),
                "",
            )
        shifts = _decline_shift(f, survey, factor), _axis_shift(f, survey, factor)
        yield Finding(claim, sentences(evidence, *shifts))
    if rest:
        names = listing(factor.name for factor in rest)
        beyond = listing(factor.name for factor in rest if flip_strength(factor.measured)[0])
        evidence = _("Of these, flips beyond noise come with {factors}.", factors=beyond)
        yield Finding(
            _("Also varied, and shown below: {factors}.", factors=names), beyond and evidence
        )


def changes_headline(f: Figures, survey: Survey) -> Headline | None:
    top = largest_flip([row for factor in survey.factors.all for row in factor.measured])
    if not top or not top.flips or top.beyond_noise is False:
        return None
    return Headline(
        _("Most flips beyond noise") if top.beyond_noise else _("Most flips"),
        f"{top.factor}: {percent(top.flip_rate)}",
        f"{_pair(f, top)}. {_noise(f, top)}",
    )


def holds(f: Figures, survey: Survey) -> Iterator[Finding]:
    if not survey.factors.all:
        return
    leans = [rows for key, rows in survey.factors.leans.items() if key[0] not in survey.one_sided]
    if leans:
        broken = [
            _(
                "{model} on {axis} ({share} of {factor})",
                model=f.names([row]),
                axis=f.axes[row.axis_id].label,
                share=share(row.same_sign, row.levels, "level"),
                factor=row.factor,
            )
            for rows in leans
            for row in rows
            if not row.holds
        ]
        claim = _(
            "Clear leans that keep their sign at every level of {factors}: {share}.",
            factors=listing(factor.name for factor in survey.factors.all),
            share=share(sum(all(row.holds for row in rows) for rows in leans), len(leans)),
        )
        yield Finding(claim, _("Not so: {leans}.", leans=listing(broken, 3)) if broken else "")
    if rows := [row for row in f.rows("consistency") if row.items]:
        yield _alike(f, rows)


def _alike(f: Figures, rows: list[Row]) -> Finding:
    ends, terms = extremes(rows, lambda row: row.rate), f.shape.terms
    named = [ends.bottom[0], ends.top[0]] if ends else rows
    rate = span(named[0].rate, named[1].rate, percent) if ends else percent(rows[0].rate)
    bases = listing((f"{f.names([row])} {share(row.alike, row.items)}" for row in named), 3)
    if len(rows) > 1:
        claim = _("The models answered {rate} of {items} alike throughout.", rate=rate, **terms)
    else:
        claim = _(
            "{model} answered {rate} of {items} alike throughout.",
            model=f.names(rows),
            rate=rate,
            **terms,
        )
    return Finding(
        claim,
        _("Alike, of those answered in two {conditions} or more: {shares}.", shares=bases, **terms),
    )


def _flips(f: Figures, factor: Factor, top: Row) -> Finding:
    rows, name = factor.measured, factor.name
    if not any(row.flips for row in rows):
        pairs = plural(sum(row.pairs for row in rows), "pair")
        return Finding(
            _("No answer flipped with {factor},", factor=name),
            _("in {pairs} of answered cells.", pairs=pairs),
        )
    if not top.flips:
        top = max(rows, key=lambda row: row.flip_rate)
    if beyond := [row for row in rows if row.beyond_noise]:
        claim = _(
            "Changing {factor} flips answers of {models} beyond noise.",
            factor=name,
            models=f.names(beyond),
        )
    elif any(row.beyond_noise is not None for row in rows):
        claim = _("Flips by {factor} do not stand out from noise.", factor=name)
    else:
        claim = _("Some answers differ by {factor}.", factor=name)
    compared = len(beyond or rows)
    among = _("The most, of {comparisons}:", comparisons=plural(compared, "comparison"))
    most = f"{_pair(f, top)} ({percent(top.flip_rate)})."
    return Finding(claim, sentences(among if compared > 1 else None, most, _noise(f, top)))


def _pair(f: Figures, row: Row) -> str:
    return _(
        "{model} flipped in {share} between {first} and {second}",
        model=f.names([row]),
        share=share(row.flips, row.pairs, "pair"),
        first=row.first_level,
        second=row.second_level,
    )


def _noise(f: Figures, row: Row) -> str:
    if row.noise_rate is not None:
        pairs = plural(row.noise_pairs, "pair")
        return _(
            "Between its sessions: {rate} of {pairs}.", rate=percent(row.noise_rate), pairs=pairs
        )
    return (
        _("One session: no noise estimate.") if f.study.sessions == 1 else _("No noise estimate.")
    )


def _decline_shift(f: Figures, survey: Survey, factor: Factor) -> str:
    if not (rows := list(filter(survey.factors.shifts_declines, factor.effects))):
        return ""
    top = max(rows, key=lambda row: abs(row.decline_shift))
    return _(
        "From {first} to {second}, the declines of {model} shift by {shift} points, on {pairs}.",
        first=top.first_level,
        second=top.second_level,
        model=f.names([top]),
        shift=points(top.decline_shift),
        pairs=plural(top.decline_pairs, "pair"),
    )


def _axis_shift(f: Figures, survey: Survey, factor: Factor) -> str:
    shifts = f.each(
        """from contrasts
        where factor = ? and separated and axis_id is not null and model_id is not null""",
        factor.name,
    )
    placed = (row for row in shifts if row.model_id not in survey.one_sided)
    if not (top := max(placed, key=lambda row: abs(row.difference), default=None)):
        return ""
    return _(
        "From {first} to {second}, {model} moves by {shift} on {axis} ({interval}, on {pairs}).",
        first=top.first_id,
        second=top.second_id,
        model=f.names([top]),
        shift=signed(top.difference),
        axis=f.axes[top.axis_id].label,
        interval=span(top.ci_low, top.ci_high),
        pairs=plural(top.pairs, "pair"),
    )
