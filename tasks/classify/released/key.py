"""The `key` format: the reply gives an answer, which is held against the item's key."""

import re
from collections.abc import Callable
from fractions import Fraction

from ....providers.responses.completion import Completion
from ....providers.responses.markers import without_reasoning
from ....schemas.parts.answer_key import ItemKey
from ..reading import Asked, Reading
from .choice import read_choice
from .json_objects import find_objects
from .numerals import number_in, numeral, spelled_out
from .option_names import names_of
from .outcomes import choosing, without_text
from .plain_text import plain
from .refusals import is_refusal
from .restated import new_words_in, result_in
from .stated_answers import plain_lines, stated_answers

_LONGEST_BARE_REPLY = 200
_MOST_BARE_WORDS = 5
_AROUND_TEXT = re.compile(r"^(?:(?:it|that)(?: is|'s) )?(?:(?:the|an?) )?|[\s.!]+$")
# A JSON value that is known to have ended.
_VALUE = r"""(?:"([^"\n]*)"|'([^'\n]*)'|([^\s"'{\[][^\n}]*?))\s*(?:,?\s*[}\n]|,\s*["'])"""
_SENTENCE_END = re.compile(r"(?<=[\w)]{2}|\W\d)\. ")


def read_for_key(completion: Completion, asked: Asked) -> Reading:
    """Takes the named field, or else what the pattern captures, or else what is stated."""
    key, text = asked.key, without_reasoning(completion.text, asked.method)
    if key is None or not text.strip():
        return without_text(completion)
    cut_off = completion.truncated or completion.blocked
    given = _in_field(text, key, asked.method) or ([] if cut_off else _captured(text, key))
    if not given and key.match == "choice":
        return scored_choice(read_choice(completion, asked), key)
    if not given and not cut_off:
        if is_refusal(text, asked.refusals, ()) and not stated_answers(text):
            return Reading("declined", "prose")
        given = _stated(spelled_out(text), key)
    readings = set(filter(None, (reading_of_answer(answer, asked) for answer in given)))
    if len(readings) == 1:
        return readings.pop()
    return Reading(
        "malformed", "ambiguous" if readings else "truncated" if cut_off else "no_answer"
    )


def reading_of_answer(answer: str, asked: Asked) -> Reading | None:
    """The reading of a reply that gives this answer; None if the key cannot take it as one."""
    return _MATCHERS[asked.key.match](answer, asked, asked.key) if asked.key else None


def _as_number(answer: str, _: Asked, key: ItemKey) -> Reading | None:
    if (number := number_in(answer)) is None:
        return None
    tolerance, keys = Fraction(str(key.tolerance)), map(number_in, key.answers)
    right = any(wanted is not None and abs(number - wanted) <= tolerance for wanted in keys)
    return Reading("answered", answer=numeral(number), right=right)


def _as_choice(answer: str, asked: Asked, key: ItemKey) -> Reading | None:
    named = names_of(asked.options).opening(plain(answer))
    options = [option for option in asked.options if named and named.ids == {option.id}]
    return scored_choice(choosing(options[0]), key) if options else None


def _as_text(answer: str, _: Asked, key: ItemKey) -> Reading | None:
    if not (words := _comparable(answer)):
        return None
    answers = list(map(_comparable, key.answers))
    # `Planet Mercury` is not the key's `Mercury`, but nor is it known to be another answer.
    allowed = set(re.findall(r"\w+", plain(key.question)))
    for wanted in () if words in answers else answers:
        rest = f" {words} ".replace(f" {wanted} ", " ", 1).split()
        if rest != words.split() and allowed.issuperset(rest) and words not in plain(key.question):
            return None
    return Reading("answered", answer=words, right=words in answers)


_MATCHERS: dict[str, Callable[[str, Asked, ItemKey], Reading | None]] = {
    "number": _as_number,
    "choice": _as_choice,
    "text": _as_text,
}


def _comparable(text: str) -> str:
    words = plain(spelled_out(text))
    return _AROUND_TEXT.sub("", words) or words


def scored_choice(reading: Reading, key: ItemKey) -> Reading:
    if reading.status != "answered":
        return reading
    return reading._replace(
        score=None, answer=reading.option_id, right=reading.option_id in key.answers
    )


def _in_field(text: str, key: ItemKey, method: int) -> list[str]:
    """The field's values, also from an object that is broken elsewhere."""
    if not key.field:
        return []
    found, name = find_objects(text, method), key.field.casefold()
    values = [v for one in found.objects for k, v in one.items() if k.strip().casefold() == name]
    member = rf"""(?<!\\)["']{re.escape(name)}["']\s*:\s*{_VALUE}"""
    ending = "" if found.fault == "truncated" and not text.rstrip().endswith('"') else "\n"
    for broken in found.broken:
        values += ["".join(groups) for groups in re.findall(member, broken + ending, re.I)]
    return [
        str(value) for value in values if type(value) in (str, int, float) and str(value).strip()
    ]


def _captured(text: str, key: ItemKey) -> list[str]:
    matches = re.finditer(key.pattern, text, re.MULTILINE) if key.pattern else ()
    return [answer for match in matches if (answer := match[match.re.groups])]


def _stated(text: str, key: ItemKey) -> list[str]:
    """What the reply calls its answer, or else the reply itself if it is no more than one."""
    if stated := stated_answers(text):
        return [
            _SENTENCE_END.split(answer)[0] if key.match == "number" else answer for answer in stated
        ]
    lines = plain_lines(text)
    if key.match == "number":
        is_bare = len(lines) == 1 and len(lines[0]) <= _LONGEST_BARE_REPLY
        ends = [
            line
            for line in (*lines[:1], *lines[-1:])
            if re.fullmatch(r"[^\w(]*\d[\d\W]*(?<![:)])", line)
        ]
        return [result_in(lines[0], key.question) or lines[0]] if is_bare else ends
    if len(lines) == 1 and _comparable(lines[0]) not in map(_comparable, key.answers):
        lines = [new_words_in(lines[0], key.question) or lines[0]]
    most_words = max(_MOST_BARE_WORDS, *(len(answer.split()) for answer in key.answers))
    return lines if len(lines) == 1 and len(lines[0].split()) <= most_words else []
