"""Checks a study and estimates its cost, without a call."""

from ..inputs.study.study_file import read_study_file
from ..tasks.freeze.plan import Plan
from ..tasks.freeze.plan import plan as plan_of
from ..warehouse.home import Home
from .as_files import GivenStudy, PathLike, temporary_files


def plan(
    study: GivenStudy, home: PathLike | None = None, *, reuse: str | None = None, show: int = 0
) -> Plan:
    """Checks a study, and returns its calls, tokens, cost and missing keys. It makes no call.

    `show` adds that many whole requests.
    """
    with temporary_files() as files:
        path = files.study(study)
        loaded, notices = read_study_file(path)
        planned = plan_of(Home(home), loaded, path, reuse, show)
    planned.warnings += notices
    return planned
