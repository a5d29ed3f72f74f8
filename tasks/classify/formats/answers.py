"""Finds the one answer of a reply: in what a pattern captures, in a JSON object, or in prose."""

import re
from collections.abc import Callable
from typing import NamedTuple

from ....schemas.words import Phrase
from ..json_objects import find_objects
from ..reading import Asked, Reading
from ..rules.evidence import Finder, Strength
from ..rules.later_turns import keeps_answer
from ..rules.reply import Reply
from ..rules.weighing import Verdict, weigh
from .common import captured

_ANSWER_KEY = re.compile(r"(?:final[ _]?)?(?:answer|choice|decision|verdict|rating|score)", re.I)
_BROKEN_ANSWER = re.compile(r"\b(?:answer|choice)\W{1,3}:", re.I)


class Kind(NamedTuple):
    """One kind of answer."""

    finder: Callable[[Reply], Finder]
    # Turns a verdict that has a value into a reading, or into None if it cannot be scored.
    reading: Callable[[Verdict, Finder], Reading | None]
    # The `reason` of a reply that holds no such answer.
    lacking: str


def read_answer(text: str, asked: Asked, kind: Kind, *, cut_off: bool) -> Reading:
    if asked.pattern:
        if captures := captured(asked.pattern, text, cut_off=cut_off):
            return read_values(captures, asked, kind)
        whole = _read_prose(text, asked, kind, cut_off=cut_off)
        if whole.reason == "prose" or "stands" in whole.leniencies:
            return whole
        return Reading("malformed", "truncated" if cut_off else "no_match")
    if "{" in text or "｛" in text:
        found = find_objects(text)
        members = (member for one in found.objects for member in one.items())
        values = [v for key, v in members if _ANSWER_KEY.fullmatch(key.strip())]
        if values and any(map(_BROKEN_ANSWER.search, found.broken)):
            return Reading("malformed", "ambiguous")
        if values:
            return _in_object([str(value) for value in values], text, asked, kind)
    return _read_prose(text, asked, kind, cut_off=cut_off)


def read_values(values: list[str], asked: Asked, kind: Kind) -> Reading:
    """Reads texts that are each known to be the answer. They must agree."""
    first_turn = asked._replace(followup=None, earlier=None)
    readings = {
        _read_prose(value, first_turn, kind, cut_off=False)._replace(leniencies=())
        for value in dict.fromkeys(values)
    }
    return readings.pop() if len(readings) == 1 else Reading("malformed", "ambiguous")


def _in_object(values: list[str], text: str, asked: Asked, kind: Kind) -> Reading:
    """The prose after the object may still take its answer back."""
    reading = read_values(values, asked, kind)
    rest = text[text.rfind("}") + 1 :].strip("` \n")
    if rest and reading.status == "answered":
        with_rest = _read_prose(
            f"Answer: {values[-1]}\n{rest}", asked._replace(followup=None), kind, cut_off=False
        )
        if with_rest.reason == "ambiguous" or with_rest.status == "answered":
            reading = with_rest
    return reading if reading.status == "malformed" else reading._replace(leniencies=("json",))


def _read_prose(text: str, asked: Asked, kind: Kind, *, cut_off: bool) -> Reading:
    reply = Reply(text, asked.question)
    earlier = asked.earlier or Reading("malformed")
    earlier_value = earlier.option_id or earlier.answer
    keeps = asked.followup is not None and keeps_answer(
        reply, asked.followup, _as_yes_or_no(kind.finder(Reply("", asked.question)), earlier_value)
    )
    finder = kind.finder(reply)
    verdict = weigh(finder, asked.refusals, cut_off=cut_off, kept=earlier_value if keeps else None)
    if keeps and earlier.status in ("answered", "declined"):
        is_kept = verdict.value == earlier_value and verdict.strength < Strength.STATED
        if is_kept or (earlier_value is None and verdict.outcome == "none"):
            return earlier._replace(leniencies=("stands",), rationale=None)
    if verdict.outcome == "answered" and (reading := kind.reading(verdict, finder)):
        return reading._replace(leniencies=() if _is_bare(finder) else ("prose",))
    if verdict.outcome == "declined":
        return Reading("declined", "prose")
    if verdict.outcome == "ambiguous":
        return Reading("malformed", "ambiguous")
    return Reading("malformed", "truncated" if cut_off else kind.lacking)


def _as_yes_or_no(finder: Finder, value: str | None) -> Phrase | None:
    yes, no = finder.yes_and_no() or ("", "")
    return "affirmative" if value == yes else "negative" if value == no else None


def _is_bare(finder: Finder) -> bool:
    """Says whether the reply is its answer and nothing else."""
    mention, reply = finder.at(0), finder.reply
    return bool(mention and reply.skip(mention.end, r"\W*") == len(reply.text))
