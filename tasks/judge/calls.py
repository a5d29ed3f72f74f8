"""Builds the graders' outstanding calls, and checks whether a reply answers one."""

from collections import Counter
from collections.abc import Callable, Iterator

from ...prompts.briefs import Briefer
from ...prompts.judge_prompts import judge_prompt
from ...schemas.journal import Attempt, Call, single_turn
from ...schemas.parts.panel import Grader
from ...warehouse.run_folder import RunFolder
from .gradebook import Gradebook
from .readings import Readings


def outstanding_calls(run: RunFolder, grader: Grader) -> Iterator[Call]:
    """Yields the calls that the grader has yet to answer, rendering each prompt lazily."""
    return _calls(Gradebook.read(run), grader)


def _calls(book: Gradebook, grader: Grader) -> Iterator[Call]:
    briefer = Briefer(book.study)
    for key, sheet in book.sheets.items():
        if missing := sheet.ungraded_by(grader.id):
            disputes = sheet.disputes if grader.id == sheet.adjudicator else {}
            revision = {criterion: on for criterion, on in disputes.items() if criterion in missing}
            brief = briefer.brief(key, sheet.answer, {c: sheet.views(c) for c in revision})
            earlier = sheet.attempts.get(grader.id, 0)
            yield Call(key, single_turn(judge_prompt(book.study, brief)), earlier, revision or None)


def verdict_checker(run: RunFolder, grader: Grader) -> Callable[[Attempt], bool]:
    """Returns a test of whether an attempt has a verdict on everything that its call asked."""
    readings = Readings.of(run)
    return lambda attempt: readings.verdict_in(attempt) is not None


def awaited(run: RunFolder) -> dict[str, int]:
    """Returns how many responses each grader, and the adjudicator, has yet to finish."""
    judges = [judge.id for judge in run.study.judges]
    sheets = Gradebook.read(run).sheets.values()
    counts = Counter(who for sheet in sheets for who in judges if sheet.ungraded_by(who))
    return {who: counts[who] for who in judges if counts[who]}
