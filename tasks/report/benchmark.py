"""What a benchmark's report picks out of the views, and its headline figures."""

from collections import defaultdict
from functools import cached_property
from math import ceil
from typing import Any

from .cards import Headline, tally
from .figures import MOST_GRID_CELLS, MOST_ROWS, Figures, Row, extremes
from .wording import count, listing, number, percent, plural, span

MOST_SESSIONS_SHOWN = 10
_MOST_CLAIMS = 12


class Benchmark:
    def __init__(self, figures: Figures) -> None:
        self._f = figures
        self.standings = sorted(
            figures.rows("leaderboard"),
            key=lambda row: (
                figures.models[row.model_id].reference,
                row.score is None,
                -(row.score or 0),
                figures.models[row.model_id].ordinal,
            ),
        )
        self.models = [figures.models[row.model_id] for row in self.standings]
        self.has_claims = any(item.claims for item in figures.study.items)
        self.ranked = [row for row in self.standings if row.rank_best is not None]
        self.responses = figures.total("leaderboard", "scored", "pending", "missing")

    @cached_property
    def model_pairs(self) -> list[Row]:
        """In the leaderboard's order, each turned so that the higher model comes first."""
        return self._f.query(
            """with placed as (
                select *, list_position($1, first_id) > list_position($1, second_id) as rising
                from contrasts where compared = 'models'
            )
            select
                if(rising, second_id, first_id) as ahead_id,
                if(rising, first_id, second_id) as behind_id,
                if(rising, difference, -difference) as gap,
                if(rising, ci_low, -ci_high) as gap_low,
                if(rising, ci_high, -ci_low) as gap_high,
                pairs, separated
            from placed order by list_position($1, ahead_id), list_position($1, behind_id)""",
            [model.model_id for model in self.models],
        )

    @cached_property
    def widest_gap(self) -> float:
        """Where the chart of gaps ends."""
        ends = (end for row in self.model_pairs for end in (row.gap, row.gap_low, row.gap_high))
        return 10.0 * ceil(max([10, *(abs(end) for end in ends if end is not None)]) / 10)

    @cached_property
    def lowest(self) -> float:
        """Where charts of scores begin: below 0 if the rubric has negative points."""
        points = [level.points for level in self._f.rows("levels")]
        return float(min(0, 100 * min(points) / max(points))) if points else 0.0

    @cached_property
    def questions(self) -> list[Row]:
        return self._f.query(
            """select items.*, score, scored
            from items left join question_summary using (item_id) order by ordinal limit ?""",
            MOST_ROWS,
        )

    @cached_property
    def grid_items(self) -> list[Row]:
        study = self._f.study
        across = (
            len(study.models) * len(self._f.framings) * min(study.sessions, MOST_SESSIONS_SHOWN)
        )
        return self.questions[: max(1, MOST_GRID_CELLS // across)]

    @cached_property
    def grid(self) -> dict[Any, list[Row]]:
        rows = self._f.query(
            """select model_id, item_id, ordinal as framing, session, state, score, disputes
            from response_scores join framings using (framing_id)
            where item_id in (select unnest(?)) and session <= ? order by framing, session""",
            [item.item_id for item in self.grid_items],
            MOST_SESSIONS_SHOWN,
        )
        grid = defaultdict(list)
        for row in rows:
            grid[row.model_id, row.item_id].append(row)
        return grid

    @cached_property
    def missed_claims(self) -> list[Row]:
        return self._f.query(
            """select claim_summary.*, claims.text, items.text as question, items.ordinal
            from claim_summary join claims using (item_id, claim_id) join items using (item_id)
            where missed > 0 order by miss_rate desc, missed desc, ordinal, claim_id limit ?""",
            _MOST_CLAIMS,
        )

    @cached_property
    def reviews(self) -> Row:
        return self._f.query(
            """select count(*) filter (review_status = 'reviewed') as reviewed,
                count(*) filter (review_status = 'in_review') as in_review,
                count(*) filter (review_status = 'not_reviewed') as not_reviewed
            from items"""
        )[0]

    def headlines(self) -> list[Headline]:
        cards = (self._lead(), self._scored(), self._agreement(), self._reviewed())
        return [card for card in cards if card]

    def _lead(self) -> Headline | None:
        if not self.ranked:
            return None
        best = self.ranked[0]
        score = f"{number(best.score)} of 100 on {plural(best.scored, 'scored response')}"
        if best.ci_low is not None:
            score += f" (95% interval {span(best.ci_low, best.ci_high, number)})"
        name = self._f.models[best.model_id].label
        if len(self.ranked) == 1:
            return Headline("Score", number(best.score), f"{name}: {score}.")
        if best.rank_worst == 1:
            return Headline("Best model", name, f"{score}, and ahead of every other model.")
        ends = extremes(self.ranked, lambda row: row.score)
        tied = [self._f.models[row.model_id].label for row in (ends.top if ends else self.ranked)]
        if len(tied) > 1:
            score = f"{number(best.score)} of 100"
        return Headline(
            "Best model", "No clear leader", f"{listing(tied, 3)} scored highest: {score}."
        )

    def _scored(self) -> Headline:
        unscored = tally(self.responses, "pending", "missing")
        return Headline(
            "Responses scored",
            f"{count(self.responses.scored)} of {count(self._f.samples.samples)}",
            f"{unscored}: left out, and never counted as zero."
            if unscored
            else "None is pending or missing.",
        )

    def _agreement(self) -> Headline | None:
        (found,) = self._f.query(
            """select sum(pairs)::bigint as pairs, sum(disputes)::bigint as disputes,
                1 - ratio(sum(disputes), sum(pairs)) as raw from agreement"""
        )
        if not found.pairs:
            return None
        ruled = self._f.query("select count(*) as rulings from adjudications")[0].rulings
        detail = (
            f"Of {plural(found.pairs, 'pair')} of blind grades, {count(found.disputes)} differed"
        )
        if found.disputes:
            detail += f"; the adjudicator has ruled on {count(ruled)}"
        return Headline("Graders agreed", percent(found.raw), detail + ".")

    def _reviewed(self) -> Headline:
        rest = tally(self.reviews, "in_review", "not_reviewed").replace("_", " ")
        return Headline(
            "Questions reviewed",
            f"{count(self.reviews.reviewed)} of {count(len(self._f.study.items))}",
            f"{rest or 'All reviewed'}, going by the study file.",
        )
