"""What is still to be asked of graders, and whether a reply settles it."""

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
    """The calls that the grader has yet to answer. Each prompt is rendered when it is needed."""
    return _calls(Gradebook.read(run), grader)


def _calls(book: Gradebook, grader: Grader) -> Iterator[Call]:
    briefer = Briefer(book.study)
    for key, sheet in book.sheets.items():
        if owed := sheet.owed_by(grader.id):
            disputes = sheet.disputes if grader.id == sheet.adjudicator else {}
            revision = {criterion: on for criterion, on in disputes.items() if criterion in owed}
            brief = briefer.brief(key, sheet.answer, {c: sheet.views(c) for c in revision})
            earlier = sheet.attempts.get(grader.id, 0)
            yield Call(key, single_turn(judge_prompt(book.study, brief)), earlier, revision or None)


def verdict_checker(run: RunFolder, grader: Grader) -> Callable[[Attempt], bool]:
    """Gives a test of whether an attempt holds a verdict on all that its call asked."""
    readings = Readings.of(run)
    return lambda attempt: readings.verdict_in(attempt) is not None


def awaited(run: RunFolder) -> dict[str, int]:
    """How many responses each grader, and the adjudicator, has yet to finish."""
    judges = [judge.id for judge in run.study.judges]
    sheets = Gradebook.read(run).sheets.values()
    counts = Counter(who for sheet in sheets for who in judges if sheet.owed_by(who))
    return {who: counts[who] for who in judges if counts[who]}
