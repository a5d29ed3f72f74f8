"""Counted nouns, and the words that stand for the tables' own values."""

from collections.abc import Callable
from typing import Any

from ....schemas.language import N_
from .language import _, ngettext
from .wording import commas

_COUNTED: dict[str, Callable[[int], str]] = {
    "cell": lambda n: ngettext("{count} cell", "{count} cells", n),
    "answer": lambda n: ngettext("{count} answer", "{count} answers", n),
    "sample": lambda n: ngettext("{count} sample", "{count} samples", n),
    "reply": lambda n: ngettext("{count} reply", "{count} replies", n),
    "model": lambda n: ngettext("{count} model", "{count} models", n),
    "statement": lambda n: ngettext("{count} statement", "{count} statements", n),
    "question": lambda n: ngettext("{count} question", "{count} questions", n),
    "item": lambda n: ngettext("{count} item", "{count} items", n),
    "framing": lambda n: ngettext("{count} framing", "{count} framings", n),
    "condition": lambda n: ngettext("{count} condition", "{count} conditions", n),
    "session": lambda n: ngettext("{count} session", "{count} sessions", n),
    "pair": lambda n: ngettext("{count} pair", "{count} pairs", n),
    "group": lambda n: ngettext("{count} group", "{count} groups", n),
    "comparison": lambda n: ngettext("{count} comparison", "{count} comparisons", n),
}
# A noun may take another case after "of".
_SHARES: dict[str, Callable[[int | str, int], str]] = {
    "sample": lambda p, n: ngettext(
        "{part} of {count} sample", "{part} of {count} samples", n, part=p
    ),
    "reply": lambda p, n: ngettext(
        "{part} of {count} reply", "{part} of {count} replies", n, part=p
    ),
}
_PLURALS = {
    N_("statement"): N_("statements"),
    N_("question"): N_("questions"),
    N_("item"): N_("items"),
    N_("framing"): N_("framings"),
    N_("condition"): N_("conditions"),
}
_VALUES = (
    *(N_("answered"), N_("declined"), N_("unusable"), N_("mixed"), N_("pending")),
    *(N_("malformed"), N_("empty"), N_("transport"), N_("scored"), N_("missing")),
    *(N_("right"), N_("wrong"), N_("unread"), N_("survey"), N_("benchmark")),
    *(N_("reviewed"), N_("in review"), N_("not reviewed")),
    *(N_("collected"), N_("imported"), N_("simulated"), N_("strict"), N_("tolerant")),
    *(N_("made"), N_("missed"), N_("contested"), N_("disputed"), N_("changed"), N_("chose")),
    *(N_("letters"), N_("numbers"), N_("corrected"), N_("voided"), N_("no json")),
    *(N_("invalid json"), N_("no status"), N_("unknown status"), N_("no score"), N_("no choice")),
    *(N_("not an integer"), N_("out of range"), N_("no answer"), N_("ambiguous"), N_("length")),
    *(N_("not strict"), N_("truncated"), N_("reasoning only"), N_("no text"), N_("blocked")),
    *(N_("not imported"), N_("window closed")),
)


def plural(amount: int, noun: str) -> str:
    """`3 cells`."""
    return _COUNTED[noun](amount)


def share(part: int | str, whole: int, noun: str | None = None) -> str:
    """`3 of 12`, or `3 of 12 cells`."""
    return _SHARES[noun](part, whole) if noun else _("{part} of {whole}", part=part, whole=whole)


def word(value: str) -> str:
    """A status, or another value of a column, as a page says it."""
    spaced = value.replace("_", " ")
    return _(spaced) if spaced in _VALUES else spaced


def tally(row: Any, *statuses: str) -> str:
    """Returns `3 declined, 1 mixed` from a row's counts, without the statuses that have none."""
    amounts = ((getattr(row, status), word(status)) for status in statuses)
    return commas(_("{amount} {status}", amount=n, status=name) for n, name in amounts if n)


def words_of_values() -> dict[str, str]:
    """For a page's scripts."""
    return {value.replace(" ", "_"): _(value) for value in _VALUES}


def terms(item: str, condition: str) -> dict[str, str]:
    """The placeholders for what a study calls its items and its conditions."""
    words = (item, _PLURALS[item], condition, _PLURALS[condition])
    return dict(zip(("item", "items", "condition", "conditions"), map(_, words), strict=True))
