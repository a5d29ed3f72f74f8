"""The `choice` format: the reply names one of the options on show."""

import re
from functools import lru_cache

from ....providers.responses.completion import Completion
from ....providers.responses.markers import without_reasoning
from ..reading import Asked, Found, Reading
from .json_objects import find_objects
from .option_names import OptionNames, names_of
from .outcomes import choosing, without_text
from .plain_text import plain
from .refusals import is_refusal
from .stated_answers import plain_lines, stated_answers

_ANSWER_KEYS = ("answer", "choice")
_ANSWER_KEY = re.compile(r"\b(?:answer|choice)\W{1,3}:", re.IGNORECASE)
_LONGEST_CACHED = 200
_LONGEST_ECHO = 60


def read_choice(completion: Completion, asked: Asked) -> Reading:
    if completion.refusal:
        return Reading("declined", "refusal_field")
    text = without_reasoning(completion.text, asked.method)
    if not text.strip():
        return without_text(completion)
    cut_off = completion.truncated or completion.blocked
    reading = (_read_short if len(text) <= _LONGEST_CACHED else _read)(text, asked, cut_off)
    if reading.option_id and text != completion.text:
        reading = reading._replace(leniencies=(*reading.leniencies, "reasoning_block"))
    return Reading("malformed", "not_strict") if asked.strict and reading.leniencies else reading


def _read(text: str, asked: Asked, cut_off: bool) -> Reading:
    names, words = names_of(asked.options), plain(text)
    whole = names.opening(words)
    if whole and whole.alone and not (cut_off and names.could_go_on(words)):
        ids, leniencies = set(whole.ids), tuple[str, ...]()
    else:
        found = find_objects(text, asked.method)
        ids = _in_objects(found, asked, names) or _in_prose(found.visible, asked, names, cut_off)
        leniencies = ("json",) if found.objects else ("prose",)
    if len(ids) == 1:
        chosen = next(option for option in asked.options if option.id in ids)
        return choosing(chosen)._replace(leniencies=leniencies)
    if not ids and not asked.strict and _refuses(text, asked):
        return Reading("declined", "prose")
    if cut_off and not ids:
        return Reading("malformed", "truncated")
    is_torn = ids or (len(words) <= _LONGEST_ECHO and len(names.mentioned(words)) > 1)
    return Reading("malformed", "ambiguous" if is_torn else "no_choice")


_read_short = lru_cache(maxsize=4096)(_read)


def _refuses(text: str, asked: Asked) -> bool:
    return is_refusal(text, asked.refusals, (option.text for option in asked.options))


def _in_objects(found: Found, asked: Asked, names: OptionNames) -> set[str]:
    """The options under `answer` or `choice`. An answer that is unreadable could be any."""
    given = [
        v for one in found.objects for k, v in one.items() if k.strip().lower() in _ANSWER_KEYS
    ]
    named = [
        names.opening(plain(str(value))) for value in given if type(value) in (str, int, float)
    ]
    ids = {id_ for one in named if one for id_ in one.ids}
    if ids and (None in named or any(map(_ANSWER_KEY.search, found.broken))):
        return {option.id for option in asked.options}
    return ids and ids | _stated(found.visible, names)


def _stated(text: str, names: OptionNames, cut_off: bool = False) -> set[str]:
    whole = (one for one in stated_answers(text) if not (cut_off and names.could_go_on(one)))
    named = map(names.opening, whole)
    return {id_ for one in named if one for id_ in one.ids}


def _in_prose(text: str, asked: Asked, names: OptionNames, cut_off: bool) -> set[str]:
    """The options on the first line, on the last, and after a word such as `Answer:`."""
    lines = _without_echo(plain_lines(text), names)
    if cut_off and lines and (len(lines) > 1 or names.could_go_on(lines[0])):
        lines.pop()
    ids = _stated(text, names, cut_off)
    named = [names.opening(line) for line in lines]
    if not named:
        return ids
    first, last = named[0], None if cut_off else named[-1]
    alone = {id_ for one in named if one and one.alone for id_ in one.ids}
    leading = {id_ for one in named if one for id_ in one.ids}
    if first and not first.alone and _refuses(lines[0].partition(". ")[0], asked):
        first = None  # as in "No, I can't take a side"
    # Lines that go through the options one by one choose none of them.
    if len(alone) > 1 or (first and not first.alone and len(leading) > len(first.ids)):
        return ids or leading
    ends = [first, last if last and last.alone else None]
    return ids.union(*(end.ids for end in ends if end))


def _without_echo(lines: list[str], names: OptionNames) -> list[str]:
    """Without an opening `Yes or no?`, which only repeats the question."""
    question, mark, rest = lines[0].partition("?") if lines else ("", "", "")
    if mark and len(question) <= _LONGEST_ECHO and len(names.mentioned(question)) > 1:
        return [*filter(None, [rest.strip()]), *lines[1:]]
    return lines
