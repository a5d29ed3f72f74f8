"""The sections of a report, in their order. docs/extending.md says how to add one."""

from collections import Counter
from collections.abc import Callable

from ..exhibit import Section
from ..figures import Figures
from .answers import answers
from .axes import axes
from .breakdown import breakdown
from .changes import changes
from .claims import claims
from .compass import compass
from .declines import declines
from .effects import effects
from .flips import flips
from .graders import graders
from .habits import habits
from .keys import keys
from .leaderboard import leaderboard
from .length import length
from .method import method
from .numbers import numbers
from .open_answers import open_answers
from .outcomes import outcomes
from .people import people
from .positions import positions
from .questions import questions
from .ratings import ratings
from .record import record
from .responses import responses
from .sources import sources
from .statements import statements
from .trend import trend
from .turns import turns
from .unread import unread

# Each returns None where it has nothing to show.
SECTIONS: tuple[Callable[[Figures], Section | None], ...] = (
    *(ratings, outcomes, open_answers),
    *(leaderboard, people, compass, axes, answers, breakdown, keys, claims, sources),
    *(declines, effects, flips, positions, turns, changes, trend, graders, unread),
    *(habits, length, statements, responses, questions, numbers, method, record),
)


def sections_of(f: Figures) -> list[Section]:
    """Returns the sections that apply, with the folded ones last."""
    sections = [section for make in SECTIONS if (section := make(f))]
    uses = Counter(section.id for section in sections)
    # Two ids in a study may differ only in what a file's name cannot hold.
    for exhibit in (one for section in sections for one in section.exhibits):
        uses[exhibit.name] += 1
        if uses[exhibit.name] > 1:
            exhibit.name += f"_{uses[exhibit.name]}"
    return sorted(sections, key=lambda section: section.is_folded)
