"""The headline that says which model leads a benchmark, or why none does."""

from .benchmark import Benchmark
from .cards import Headline
from .figures import Figures, Row
from .wording import listing, number, plural, span


def lead(f: Figures, benchmark: Benchmark) -> Headline | None:
    if not (ranked := benchmark.ranked):
        return None
    is_corrected = all(row.corrected_score is not None for row in ranked)
    card = (_corrected_lead if is_corrected else _raw_lead)(f, benchmark)
    unchecked = "Not yet corrected." if f.study.sampled_grader and not is_corrected else ""
    notes = (card.detail, unchecked, *_left_out(f, benchmark, is_corrected))
    return card._replace(detail=" ".join(filter(None, notes)))


def _raw_lead(f: Figures, benchmark: Benchmark) -> Headline:
    best, *rest = benchmark.ranked
    tied = [row for row in benchmark.ranked if row.score == best.score]
    name, score = f.names(tied), _score(tied, best.score, best.ci_low, best.ci_high)
    if not rest:
        return Headline("Score", number(best.score), f"{name}: {score}.")
    if best.rank_worst == 1:
        return Headline(_label(f), name, f"{score}, and {_ahead(f, benchmark)}.")
    detail = f"{name} scored highest{_among(f)}: {score}."
    if len(tied) == 1:
        detail += _why_no_lead(f, benchmark, best, rest)
    return Headline(_label(f), "No clear leader", detail)


def _why_no_lead(f: Figures, benchmark: Benchmark, best: Row, rest: list[Row]) -> str:
    pairs = {
        pair.behind_id: pair for pair in benchmark.model_pairs if pair.ahead_id == best.model_id
    }
    rivals: dict[str, list[Row]] = {}
    for row in rest:
        pair = pairs.get(row.model_id)
        if not (pair and pair.is_clear and pair.gap > 0):
            is_open = pair and pair.is_open and pair.gap > 0
            why = "Unscored responses could undo its lead over" if is_open else "It is not clear of"
            rivals.setdefault(why, []).append(row)
    return "".join(f" {why} {f.names(rows)}." for why, rows in rivals.items())


def _corrected_lead(f: Figures, benchmark: Benchmark) -> Headline:
    """A model leads only if no other's interval reaches its own, and all their responses count."""
    best, *rest = sorted(benchmark.ranked, key=lambda row: -row.corrected_score)
    tied = [row for row in (best, *rest) if row.corrected_score == best.corrected_score]
    name = f.names(tied)
    score = _score(tied, best.corrected_score, best.corrected_low, best.corrected_high)
    if not rest:
        return Headline("Corrected score", number(best.corrected_score), f"{name}: {score}.")
    rivals = [
        row
        for row in rest
        if None in (best.corrected_low, row.corrected_high)
        or row.corrected_high + row.bound_high - row.score
        >= best.corrected_low - (best.score - best.bound_low)
    ]
    if not rivals:
        return Headline(_label(f), name, f"Corrected, {score}, and {_ahead(f, benchmark)}.")
    detail = f"Corrected, {name} scored highest{_among(f)}: {score}."
    if len(tied) == 1:
        detail += f" Once corrected, it is not clear of {f.names(rivals)}."
    return Headline(_label(f), "No clear leader", detail)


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
        f"Outside the panel, for reference: {listing(references, 3)}." if references else "",
        f"Without a score: {f.names(unscored)}." if unscored else "",
    ]


def _score(tied: list[Row], score: float, low: float | None, high: float | None) -> str:
    if len(tied) > 1:
        return f"{number(score)} of 100"
    interval = "" if low is None else f" (95% interval {span(low, high, number)})"
    return f"{number(score)} of 100 on {plural(tied[0].scored, 'scored response')}{interval}"


def _label(f: Figures) -> str:
    return f"Best{_among(f) or ' model'}"


def _among(f: Figures) -> str:
    return " on the panel" if f.references else ""


def _ahead(f: Figures, benchmark: Benchmark) -> str:
    scored = "scored " if len(benchmark.ranked) < len(f.panel) else ""
    return f"ahead of every other {scored}model{_among(f)}"
