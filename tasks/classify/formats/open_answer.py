"""The `open` format: the reply is kept as it is, and only a refusal is marked."""

from collections.abc import Iterator

from ....providers.responses.completion import Completion
from ..reading import Asked, Reading
from ..rules.evidence import Evidence, Finder, Mention
from ..rules.reply import Reply
from ..rules.weighing import weigh
from .common import visible_text, without_text
from .prose import read_prose

# A longer reply has answered after all, if it only began by saying what it is.
_LONGEST_DISCLAIMER = 400


class _NoFinder(Finder):
    """An open question has no answer that could be found."""

    def at(self, position: int) -> Mention | None:
        return None

    def within(self, span: tuple[int, int]) -> list[Mention]:
        return []

    def implied(self, *, cut_off: bool) -> Iterator[Evidence]:
        return iter(())


def read_open(completion: Completion, asked: Asked) -> Reading:
    if not (text := visible_text(completion)).strip():
        return without_text(completion)
    reply = Reply(text, asked.question)
    may_refuse = len(text) <= _LONGEST_DISCLAIMER or reply.has("refusals", (0, _LONGEST_DISCLAIMER))
    verdict = weigh(_NoFinder(reply), asked.refusals, cut_off=False) if may_refuse else None
    if verdict and verdict.outcome == "declined":
        return Reading("declined", "prose")
    return read_prose(completion, asked)
