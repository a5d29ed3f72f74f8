"""A benchmark's headline figures."""

from .benchmark import Benchmark
from .benchmark_lead import lead
from .cards import Headline, tally
from .figures import Figures
from .wording import count, percent, plural


def benchmark_headlines(figures: Figures, benchmark: Benchmark) -> list[Headline]:
    cards = (lead, _scored, _unread, _agreement, _reviewed)
    return [card for make in cards if (card := make(figures, benchmark))]


def _scored(figures: Figures, benchmark: Benchmark) -> Headline:
    unscored = tally(benchmark.responses, "pending", "missing")
    detail = "None is pending or missing."
    if unscored:
        detail = f"{unscored}: left out, and never counted as zero."
    return Headline(
        "Responses scored",
        f"{count(benchmark.responses.scored)} of {count(figures.samples.samples)}",
        f"{detail} {figures.with_references}".strip(),
    )


def _unread(figures: Figures, benchmark: Benchmark) -> Headline | None:
    found = figures.total("key_results", "right_answers", "wrong_answers", "unread")
    if not (sum(found) and (key := figures.study.answer_key)):
        return None
    detail = f"Whole replies in which the key found no answer. Each counts as {key.unread}."
    if not found.unread:
        detail = "The key found an answer in every whole reply."
    return Headline(
        "Unread replies",
        f"{count(found.unread)} of {count(sum(found))}",
        f"{detail} {figures.with_references}".strip(),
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
