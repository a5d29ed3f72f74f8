"""A benchmark's headline figures."""

from .benchmark import Benchmark
from .benchmark_lead import lead
from .cards import Headline, tally
from .figures import Figures
from .text.language import _
from .text.nouns import plural, share
from .text.wording import percent, sentences


def benchmark_headlines(figures: Figures, benchmark: Benchmark) -> list[Headline]:
    cards = (lead, _scored, _unread, _agreement, _reviewed)
    return [card for make in cards if (card := make(figures, benchmark))]


def _scored(figures: Figures, benchmark: Benchmark) -> Headline:
    unscored = tally(benchmark.responses, "pending", "missing")
    detail = _("None is pending or missing.")
    if unscored:
        detail = _("{unscored}: left out, and never counted as zero.", unscored=unscored)
    return Headline(
        _("Responses scored"),
        share(benchmark.responses.scored, figures.samples.samples),
        sentences(detail, figures.with_references),
    )


def _unread(figures: Figures, benchmark: Benchmark) -> Headline | None:
    found = figures.total("key_results", "right_answers", "wrong_answers", "unread")
    if not (sum(found) and (key := figures.study.answer_key)):
        return None
    detail = _("Whole replies in which no answer could be read. They are left out of the scores.")
    if key.unread == "wrong":
        detail = _("Whole replies in which no answer could be read. This study scores them 0.")
    if not found.unread:
        detail = _("The key found an answer in every whole reply.")
    return Headline(
        _("Unread replies"),
        share(found.unread, sum(found)),
        sentences(detail, figures.with_references),
    )


def _agreement(figures: Figures, benchmark: Benchmark) -> Headline | None:
    (found,) = figures.query(
        """select sum(pairs)::bigint as pairs, sum(disputes)::bigint as disputes,
            1 - ratio(sum(disputes), sum(pairs)) as raw from agreement"""
    )
    if not found.pairs:
        return None
    counts = {"pairs": plural(found.pairs, "pair"), "disputes": found.disputes}
    if figures.study.sampled_grader:
        detail = _("Of {pairs} of blind grades on the sample, {disputes} differed.", **counts)
    elif found.disputes and figures.study.adjudicator:
        detail = _(
            "Of {pairs} of blind grades, {disputes} differed; "
            "the adjudicator has ruled on {ruled}.",
            ruled=figures.query("select count(*) as rulings from adjudications")[0].rulings,
            **counts,
        )
    else:
        detail = _("Of {pairs} of blind grades, {disputes} differed.", **counts)
    return Headline(_("Graders agreed"), percent(found.raw), detail)


def _reviewed(figures: Figures, benchmark: Benchmark) -> Headline | None:
    if not (reviews := benchmark.reviews).graded:
        return None
    rest = tally(reviews, "in_review", "not_reviewed")
    return Headline(
        _("Open questions reviewed") if figures.study.answer_key else _("Questions reviewed"),
        share(reviews.reviewed, reviews.graded),
        _("{statuses}, going by the study file.", statuses=rest or _("All reviewed")),
    )
