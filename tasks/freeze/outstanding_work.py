"""Works out what a new run has to ask: the whole study, without what it can reuse."""

from collections import Counter
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from ...prompts.briefs import Briefer
from ...prompts.judge_prompts import judge_prompt
from ...schemas.journal import Call, key_of, single_turn
from ...schemas.parts.panel import Grader
from ...schemas.samples import SampleKey
from ...schemas.study import Study
from ...warehouse.tables.parquet import read_rows, table_path
from ...warehouse.tables.record_tables import REPLIES
from ..reuse.matching import Match
from ..reuse.verdicts import kept_verdicts


class Start(NamedTuple):
    """The turn at which a cell's reused conversations resume."""

    item_id: str
    framing_id: str
    turns_kept: int


def samples_to_ask(study: Study, match: Match | None) -> dict[str, Counter[Start]]:
    """Counts, for each model, the sessions that start at each turn of each cell."""
    design = study.design
    cells = product(design.items, design.conditions)
    whole = Counter({Start(*cell, 0): study.sessions for cell in cells})
    if match is None:
        return dict.fromkeys(design.models, whole)
    left = {model_id: whole.copy() for model_id in design.models}
    for key, turns in {kept.key: kept.turn for kept in match.replies()}.items():
        left[key.model_id][Start(*key[1:3], 0)] -= 1
        left[key.model_id][Start(*key[1:3], turns)] += key not in match.finished
    return {model_id: +starts for model_id, starts in left.items()}


def verdicts_kept(match: Match, grader: Grader) -> int:
    """Returns how many responses this model need not grade again. Conversations are not counted."""
    calls = _calls_about_kept_answers(match)
    return len(set(map(key_of, kept_verdicts(match, grader, "grading", calls))))


def _calls_about_kept_answers(match: Match) -> Iterator[Call]:
    source, study, briefer = match.source, match.study, Briefer(match.study)
    if not table_path(source, REPLIES).exists():
        return
    for row in read_rows(source, REPLIES, [*SampleKey._fields, "text", "gradable"]):
        key = match.samples.get(SampleKey.of(row))
        if key is None or not row["gradable"] or key not in match.finished:
            continue
        if study.design.format_of(*key[1:3]).is_graded:
            brief = briefer.brief(key, row["text"] or "", {})
            yield Call(key, single_turn(judge_prompt(study, brief)))
