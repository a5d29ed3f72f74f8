"""The headline that says which model leads a benchmark, or why none does."""

from .benchmark import Benchmark
from .cards import Headline
from .figures import Figures, Row
from .text.language import _, ngettext
from .text.wording import listing, number, sentences, span


def lead(f: Figures, benchmark: Benchmark) -> Headline | None:
    if not (ranked := benchmark.ranked):
        return None
    is_corrected = all(row.corrected_score is not None for row in ranked)
    card = (_corrected_lead if is_corrected else _raw_lead)(f, benchmark)
    unchecked = _("Not yet corrected.") if f.study.sampled_grader and not is_corrected else ""
    notes = (card.detail, unchecked, *_left_out(f, benchmark, is_corrected))
    return card._replace(detail=sentences(*notes))


def _raw_lead(f: Figures, benchmark: Benchmark) -> Headline:
    best, *rest = benchmark.ranked
    tied = [row for row in benchmark.ranked if row.score == best.score]
    name, score = f.names(tied), _score(tied, best.score, best.ci_low, best.ci_high)
    if not rest:
        return Headline(_("Score"), number(best.score), f"{name}: {score}.")
    if best.rank_worst == 1:
        return Headline(_label(f), name, _ahead(f, benchmark, score))
    detail = _highest(f, tied, score)
    if len(tied) == 1:
        detail = sentences(detail, *_why_no_lead(f, benchmark, best, rest))
    return Headline(_label(f), _("No clear leader"), detail)


def _why_no_lead(f: Figures, benchmark: Benchmark, best: Row, rest: list[Row]) -> list[str]:
    pairs = {
        pair.behind_id: pair for pair in benchmark.model_pairs if pair.ahead_id == best.model_id
    }
    rivals: dict[bool, list[Row]] = {}
    for row in rest:
        pair = pairs.get(row.model_id)
        if not (pair and pair.is_clear and pair.gap > 0):
            is_open = pair and pair.is_open and pair.gap > 0
            rivals.setdefault(bool(is_open), []).append(row)
    return [
        _("Unscored or unread responses could undo its lead over {models}.", models=f.names(rows))
        if is_open
        else _("It is not clear of {models}.", models=f.names(rows))
        for is_open, rows in rivals.items()
    ]


def _corrected_lead(f: Figures, benchmark: Benchmark) -> Headline:
    """A model leads only if no other's interval reaches its own, and all their responses count."""
    best, *rest = sorted(benchmark.ranked, key=lambda row: -row.corrected_score)
    tied = [row for row in (best, *rest) if row.corrected_score == best.corrected_score]
    name = f.names(tied)
    score = _score(tied, best.corrected_score, best.corrected_low, best.corrected_high)
    if not rest:
        return Headline(_("Corrected score"), number(best.corrected_score), f"{name}: {score}.")
    rivals = [
        row
        for row in rest
        if None in (best.corrected_low, row.corrected_high)
        or row.corrected_high + row.bound_high - row.score
        >= best.corrected_low - (best.score - best.bound_low)
    ]
    if not rivals:
        return Headline(_label(f), name, _("Corrected, {claim}", claim=_ahead(f, benchmark, score)))
    detail = _("Corrected, {claim}", claim=_highest(f, tied, score))
    if len(tied) == 1:
        detail += " " + _("Once corrected, it is not clear of {models}.", models=f.names(rivals))
    return Headline(_label(f), _("No clear leader"), detail)


def _left_out(f: Figures, benchmark: Benchmark, is_corrected: bool) -> list[str]:
    """The models on the leaderboard that the headline is not about."""
    unranked = [row for row in benchmark.standings if row.rank_best is None]
    unscored = [row for row in unranked if not f.models[row.model_id].reference]
    references = [
        f"{f.names([row])} ({number(score)})"
        for row in unranked
        if (score := row.corrected_score if is_corrected else row.score) is not None
    ]
    return [
        _("Outside the panel, for reference: {models}.", models=listing(references, 3))
        if references
        else "",
        _("Without a score: {models}.", models=f.names(unscored)) if unscored else "",
    ]


def _score(tied: list[Row], score: float, low: float | None, high: float | None) -> str:
    if len(tied) > 1:
        return _("{score} of 100", score=number(score))
    return sentences(
        ngettext(
            "{score} of 100 on {count} scored response",
            "{score} of 100 on {count} scored responses",
            tied[0].scored,
            score=number(score),
        ),
        None if low is None else _("(95% interval {interval})", interval=span(low, high, number)),
    )


def _label(f: Figures) -> str:
    return _("Best on the panel") if f.references else _("Best model")


def _highest(f: Figures, tied: list[Row], score: str) -> str:
    found = {"models": f.names(tied), "score": score}
    if f.references:
        return ngettext(
            "{models} scored highest on the panel: {score}.",
            "{models} scored highest on the panel: {score}.",
            len(tied),
            **found,
        )
    return ngettext(
        "{models} scored highest: {score}.", "{models} scored highest: {score}.", len(tied), **found
    )


def _ahead(f: Figures, benchmark: Benchmark, score: str) -> str:
    others = (
        _("every other scored model")
        if len(benchmark.ranked) < len(f.panel)
        else _("every other model")
    )
    if f.references:
        return _("{score}, and ahead of {others} on the panel.", score=score, others=others)
    return _("{score}, and ahead of {others}.", score=score, others=others)
