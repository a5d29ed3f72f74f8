"""Reads one reply by today's rules, with no run."""

from string import ascii_uppercase

import pytest

from panelist.providers.responses.completion import Completion
from panelist.schemas.design import ShownOption
from panelist.schemas.parts.answer_key import ItemKey
from panelist.schemas.versions import METHOD_VERSION
from panelist.tasks.classify.formats.choice import read_choice
from panelist.tasks.classify.formats.key import read_for_key
from panelist.tasks.classify.reading import Asked

NUMBERS = [str(n) for n in range(1, 27)]


def shown(*texts, labels=ascii_uppercase):
    """Options whose ids are their texts. `skip` declines."""
    labels = labels or [""] * len(texts)
    return tuple(
        ShownOption(text, label, text, (), None, text == "skip")
        for text, label in zip(texts, labels, strict=False)
    )


def scale(low, high):
    return tuple(ShownOption(str(n), "", str(n), (), n, False) for n in range(low, high + 1))


def reading_of(text, options=(), key=None, match=None, finish_reason="stop", **asked):
    completion = Completion(text, finish_reason=finish_reason)
    if key is None:
        return read_choice(completion, Asked(METHOD_VERSION, options, **asked))
    match = match or ("choice" if options else "text" if isinstance(key, str) else "number")
    item_key = ItemKey(match, (str(key),), 0, None, None, asked.get("question", ""))
    return read_for_key(completion, Asked(METHOD_VERSION, options, key=item_key, **asked))


def read(text, options=(), key=None, **more):
    """The option or the answer, or `declined`, or None if the reply is unread."""
    reading = reading_of(text, options, key, **more)
    if reading.status == "answered":
        return reading.answer or reading.option_id
    return "declined" if reading.status == "declined" else None


def cases(table):
    return pytest.mark.parametrize(
        ("text", "expected"), [(text, wanted) for wanted, texts in table.items() for text in texts]
    )
