"""Each model's score and rank, the gaps between models, and their worst sessions."""

from ..exhibit import Cell, Cells, Column, DotChart, Key, Panel, Ruler, Section, Symbol
from ..figures import MOST_ROWS, Figures, Row
from ..selection import Selection
from ..text.language import _, ngettext
from ..text.nouns import tally
from ..text.wording import count, isolated, number, signed, whole
from .common import (
    SCORE,
    bounds,
    cut_short,
    first_graders_note,
    interval,
    interval_key,
    model_keys,
    model_rows,
    symbol_of,
)


def leaderboard(f: Figures) -> Section | None:
    if not (standings := f.keyed("leaderboard", "model_id")):
        return None
    is_corrected = any(row.corrected_score is not None for row in standings.values())
    # Before method 3, ranks went by the first grader's marks.
    ranks_corrected = is_corrected and f.record.method_version >= 3
    return Section(
        "leaderboard",
        _("The scores"),
        corrected=_corrected(f, standings, ranks_corrected) if is_corrected else None,
        scores=_scores(f, standings, not ranks_corrected),
        gaps=_gaps(f, ranks_corrected),
        worst=_worst(f),
    )


def _scores(f: Figures, standings: dict[str, Row], has_ranks: bool) -> DotChart:
    def cells(model_id: str) -> Cells:
        row, replies = standings[model_id], Selection(model_id, outcome="scored")
        score = Cell(
            row.score,
            interval(row),
            bounds=bounds(row),
            replies=replies,
            symbol=symbol_of(f, model_id),
        )
        planned = row.scored + row.pending + row.missing
        scored = Cell(
            share=(row.scored, planned), note=tally(row, "pending", "missing"), replies=replies
        )
        return [score, scored, *[_rank(row)] * has_ranks]

    columns = [Column(_("Model")), Column(_("Score"), number), Column(_("Replies scored"), count)]
    band = Key(Symbol("band"), _("Bounds: how far missing or unread replies could move the score"))
    is_open = any(bounds(row)[0] is not None for row in standings.values())
    return DotChart(
        "scores",
        _("Scores out of 100"),
        SCORE,
        columns + [Column(_("Rank"), count, is_brief=True)] * has_ranks,
        [Panel("", model_rows(f, cells))],
        legend=[*model_keys(f), interval_key(), *[band] * is_open],
        notes=[first_graders_note(f), _rank_note() * has_ranks],
    )


def _corrected(f: Figures, standings: dict[str, Row], has_ranks: bool) -> DotChart:
    gaps = f.keyed("grader_gaps", "model_id")

    def cells(model_id: str) -> Cells:
        row, replies = standings[model_id], Selection(model_id, outcome="scored")
        ends = (row.corrected_low, row.corrected_high)
        score = Cell(
            row.corrected_score,
            ends,
            reference=row.score,
            replies=replies,
            symbol=symbol_of(f, model_id),
        )
        checked = Cell(
            share=(gaps[model_id].pairs, row.scored), note=tally(gaps[model_id], "pending")
        )
        return [score, checked, *[_rank(row)] * has_ranks]

    raw = _("First grader")
    columns = [
        Column(_("Model")),
        Column(_("Score"), number, reference=raw),
        Column(_("Replies checked"), count),
    ]
    return DotChart(
        "corrected-scores",
        _("Scores, corrected by the second grader’s sample"),
        SCORE,
        columns + [Column(_("Rank"), count, is_brief=True)] * has_ranks,
        [Panel("", model_rows(f, cells))],
        legend=[*model_keys(f), interval_key(), Key(Symbol("tick"), raw)],
        notes=[_rank_note() * has_ranks],
    )


def _rank(row: Row) -> Cell:
    if row.rank_best == row.rank_worst:
        return Cell(row.rank_best)
    ends = (row.rank_best, row.rank_worst)
    return Cell(text=f"{ends[0]}–{ends[1]}", bounds=ends)


def _rank_note() -> str:
    return _("A rank is a range wherever the data cannot tell two models apart.")


def _gaps(f: Figures, is_corrected: bool) -> DotChart | None:
    pairs, rows = f.rows("head_to_head"), []
    for pair in pairs[:MOST_ROWS]:
        ids = (pair.ahead_id, pair.behind_id)
        first, second = (isolated(f.models[id_].label) for id_ in ids)
        name = _("{first} against {second}", first=first, second=second)
        note = _("Missing or unread replies could undo this gap.") * pair.open
        gap = Cell(
            pair.gap,
            interval(pair),
            base=pair.pairs,
            clear=pair.clear,
            replies=Selection(ids, outcome="scored"),
        )
        rows.append([Cell(name, note=note), gap])
    if not rows:
        return None
    return DotChart(
        "head-to-head",
        _("Gaps in score, head to head"),
        Ruler.around_zero((gap for _name, gap in rows), 10, whole),
        [Column(_("Pair")), Column(_("Gap"), signed, unit="pair")],
        [Panel("", rows)],
        legend=[interval_key()],
        notes=[
            _("Each pair of models is compared on the questions that both were scored on."),
            "" if is_corrected else first_graders_note(f),
            cut_short(len(rows), len(pairs), "head_to_head"),
        ],
    )


def _worst(f: Figures) -> DotChart | None:
    if not (worst := f.keyed("worst_of_k", "model_id")):
        return None

    def cells(model_id: str) -> Cells:
        row, replies = worst[model_id], Selection(model_id, outcome="scored")
        return [
            Cell(
                row.score,
                interval(row),
                base=row.items,
                reference=row.mean_score,
                replies=replies,
                symbol=symbol_of(f, model_id),
            )
        ]

    return DotChart(
        "worst-session",
        ngettext("The worst of {count} try", "The worst of {count} tries", f.study.sessions),
        SCORE,
        [Column(_("Model")), Column(_("Score"), number, unit="question", reference=_("Mean"))],
        [Panel("", model_rows(f, cells))],
        legend=[interval_key(), Key(Symbol("tick"), _("Mean"))],
        notes=[
            _(
                "Only a model’s worst reply to each prompt counts here, and only if all its "
                "replies to that prompt were scored."
            ),
            first_graders_note(f),
        ],
    )
