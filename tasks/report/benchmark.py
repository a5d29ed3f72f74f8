"""What a benchmark's report picks out of the views."""

from collections import Counter, defaultdict
from functools import cached_property
from math import ceil
from typing import Any

from .figures import MOST_GRID_CELLS, MOST_ROWS, Figures, Row, grouped

MOST_SESSIONS_SHOWN = 10
_MOST_CLAIMS = 12
_MOST_MISSED = 50


class Benchmark:
    def __init__(self, figures: Figures) -> None:
        self._f = figures
        rows = figures.rows("leaderboard")
        is_corrected = figures.record.method_version >= 3 and any(
            row.corrected_score is not None for row in rows
        )
        self.has_bounds = any(row.scored and row.bound_high - row.bound_low > 1e-9 for row in rows)
        self.standings = sorted(
            rows,
            key=lambda row: (
                figures.models[row.model_id].reference,
                row.score is None,
                -((row.corrected_score if is_corrected else row.score) or 0),
                figures.models[row.model_id].ordinal,
            ),
        )
        self.models = [figures.models[row.model_id] for row in self.standings]
        self.has_claims = any(item.claims and not item.answer for item in figures.study.items)
        self.scorers = Counter(map(figures.study.design.scorer_of, figures.study.items))
        self.ranked = [row for row in self.standings if row.rank_best is not None]
        self.responses = figures.total("leaderboard", "scored", "pending", "missing")

    @cached_property
    def model_pairs(self) -> list[Row]:
        """In the leaderboard's order, each turned so that the higher model comes first.

        A gap is clear on the terms of the ranks. It is open if only unscored responses deny that.
        """
        return self._f.query(
            """with placed as (
                select contrasts.*,
                    list_position($1, first_id) > list_position($1, second_id) as rising,
                    coalesce(b.corrected_score - b.score - a.corrected_score + a.score, 0)
                        * $2::int as shift,
                    if(difference > 0,
                        b.bound_low + shift > a.bound_high, a.bound_low > b.bound_high + shift)
                        as beyond_bounds,
                    a.bound_high - a.bound_low + b.bound_high - b.bound_low > 1e-9 as has_bounds
                from contrasts
                join leaderboard as a on a.model_id = first_id
                join leaderboard as b on b.model_id = second_id
                where compared = 'models'
            )
            select
                if(rising, second_id, first_id) as ahead_id,
                if(rising, first_id, second_id) as behind_id,
                if(rising, difference, -difference) as gap,
                if(rising, ci_low, -ci_high) as gap_low,
                if(rising, ci_high, -ci_low) as gap_high,
                pairs,
                separated and beyond_bounds as is_clear,
                p_value < 0.05 and not beyond_bounds and has_bounds as is_open
            from placed order by list_position($1, ahead_id), list_position($1, behind_id)""",
            [model.model_id for model in self.models],
            self._f.record.method_version >= 3,
        )

    @cached_property
    def widest_gap(self) -> float:
        """Where the chart of gaps ends."""
        ends = (end for row in self.model_pairs for end in (row.gap, row.gap_low, row.gap_high))
        return 10.0 * ceil(max([10, *(abs(end) for end in ends if end is not None)]) / 10)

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
            """select model_id, item_id, ordinal as framing, session, state, score, disputes, unread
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
        return self._claims("missed", "coalesce(claims.points, 0) >= 0")

    @cached_property
    def faults(self) -> list[Row]:
        """Claims with negative points that were made."""
        return self._claims("made", "claims.points < 0")

    def _claims(self, counted: str, kind: str) -> list[Row]:
        return self._f.query(
            f"""select claim_summary.*, claims.text, items.text as question, items.ordinal,
                {counted} as times, {counted} / marked as rate, count(*) over () as in_all
            from claim_summary join claims using (item_id, claim_id) join items using (item_id)
            where times > 0 and {kind} order by rate desc, times desc, ordinal, claim_id limit ?""",
            _MOST_CLAIMS,
        )

    @cached_property
    def missed_questions(self) -> list[Row]:
        return self._f.query(
            """select missed.*, items.ordinal, items.text, answers, count(*) over () as in_all,
                coalesce(options.text, common_answer) as common_text
            from missed_questions as missed join items using (item_id)
            left join options on options.item_id = missed.item_id
                and option_id = common_answer and "match" = 'choice'
            order by common_answers desc, items.ordinal limit ?""",
            _MOST_MISSED,
        )

    @cached_property
    def shifts(self) -> dict[Any, list[Row]]:
        """Each factor's paired differences in one model's score, the largest first."""
        rows = self._f.query(
            """from contrasts where factor is not null and model_id is not null
            order by separated desc, round(abs(difference), 9) desc,
                model_id, first_id, second_id"""
        )
        return grouped(rows, "factor")

    @cached_property
    def reviews(self) -> Row:
        return self._f.query(
            """select count(*) filter (review_status = 'reviewed') as reviewed,
                count(*) filter (review_status = 'in_review') as in_review,
                count(*) filter (review_status = 'not_reviewed') as not_reviewed,
                count(*) as graded
            from items where scorer is distinct from 'key'"""
        )[0]
