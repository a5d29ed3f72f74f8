"""A benchmark's headline figures."""

from .benchmark import Benchmark
from .cards import Headline, tally
from .figures import Figures, extremes
from .wording import count, listing, number, percent, plural, span


def benchmark_headlines(figures: Figures, benchmark: Benchmark) -> list[Headline]:
    cards = (_lead, _scored, _unread, _agreement, _reviewed)
    return [card for make in cards if (card := make(figures, benchmark))]


def _lead(figures: Figures, benchmark: Benchmark) -> Headline | None:
    if not (ranked := benchmark.ranked):
        return None
    if all(row.corrected_score is not None for row in ranked):
        return _corrected_lead(figures, benchmark)
    best, unchecked = ranked[0], " Not yet corrected." if figures.study.sampled_grader else ""
    score = f"{number(best.score)} of 100 on {plural(best.scored, 'scored response')}"
    score += _interval(best.ci_low, best.ci_high)
    name = figures.models[best.model_id].label
    if len(ranked) == 1:
        return Headline("Score", number(best.score), f"{name}: {score}.{unchecked}")
    if best.rank_worst == 1:
        return Headline("Best model", name, f"{score}, and ahead of every other model.{unchecked}")
    ends = extremes(ranked, lambda row: row.score)
    tied = [figures.models[row.model_id].label for row in (ends.top if ends else ranked)]
    if len(tied) > 1:
        score = f"{number(best.score)} of 100"
    detail = f"{listing(tied, 3)} scored highest: {score}.{unchecked}"
    return Headline("Best model", "No clear leader", detail)


def _corrected_lead(figures: Figures, benchmark: Benchmark) -> Headline:
    """A model leads only if no other's interval reaches its own, and all their responses count."""
    best, *rest = sorted(benchmark.ranked, key=lambda row: -row.corrected_score)
    tied = [best, *(row for row in rest if row.corrected_score == best.corrected_score)]
    name = listing((figures.models[row.model_id].label for row in tied), 3)
    score = f"{number(best.corrected_score)} of 100"
    if len(tied) == 1:
        score += f" on {plural(best.scored, 'scored response')}"
        score += _interval(best.corrected_low, best.corrected_high)
    if not rest:
        return Headline("Corrected score", number(best.corrected_score), f"{name}: {score}.")
    if best.corrected_low is not None and all(
        row.corrected_high is not None
        and row.corrected_high + row.bound_high - row.score
        < best.corrected_low - (best.score - best.bound_low)
        for row in rest
    ):
        return Headline("Best model", name, f"Corrected, {score}, and ahead of every other model.")
    return Headline("Best model", "No clear leader", f"Corrected, {name} scored highest: {score}.")


def _interval(low: float | None, high: float | None) -> str:
    return "" if low is None else f" (95% interval {span(low, high, number)})"


def _scored(figures: Figures, benchmark: Benchmark) -> Headline:
    unscored = tally(benchmark.responses, "pending", "missing")
    return Headline(
        "Responses scored",
        f"{count(benchmark.responses.scored)} of {count(figures.samples.samples)}",
        f"{unscored}: left out, and never counted as zero."
        if unscored
        else "None is pending or missing.",
    )


def _unread(figures: Figures, benchmark: Benchmark) -> Headline | None:
    found = figures.total("key_results", "right_answers", "wrong_answers", "unread")
    if not (sum(found) and (key := figures.study.answer_key)):
        return None
    detail = f"Whole replies in which the key found no answer. Each counts as {key.unread}."
    return Headline(
        "Unread replies",
        f"{count(found.unread)} of {count(sum(found))}",
        detail if found.unread else "The key found an answer in every whole reply.",
    )


def _agreement(figures: Figures, benchmark: Benchmark) -> Headline | None:
    (found,) = figures.query(
        """select sum(pairs)::bigint as pairs, sum(disputes)::bigint as disputes,
            1 - ratio(sum(disputes), sum(pairs)) as raw from agreement"""
    )
    if not found.pairs:
        return None
    where = " on the sample" if figures.study.sampled_grader else ""
    pairs = plural(found.pairs, "pair")
    detail = f"Of {pairs} of blind grades{where}, {count(found.disputes)} differed"
    if found.disputes and figures.study.adjudicator:
        ruled = figures.query("select count(*) as rulings from adjudications")[0].rulings
        detail += f"; the adjudicator has ruled on {count(ruled)}"
    return Headline("Graders agreed", percent(found.raw), detail + ".")


def _reviewed(figures: Figures, benchmark: Benchmark) -> Headline | None:
    if not (reviews := benchmark.reviews).graded:
        return None
    rest = tally(reviews, "in_review", "not_reviewed").replace("_", " ")
    return Headline(
        "Open questions reviewed" if figures.study.answer_key else "Questions reviewed",
        f"{count(reviews.reviewed)} of {count(reviews.graded)}",
        f"{rest or 'All reviewed'}, going by the study file.",
    )
