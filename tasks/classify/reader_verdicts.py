"""Parses and applies the reader's verdicts on replies that are unread, or that it checks."""

from collections.abc import Mapping
from operator import attrgetter
from typing import Any

from ...prompts.masking import MASK
from ...prompts.reader_prompt import options_by_name
from ...providers.responses.completion import Completion, completion_of
from ...providers.responses.markers import without_reasoning
from ...schemas.design import ShownOption
from ...schemas.grading_sample import draw_for_reader
from ...schemas.journal import key_of
from ...schemas.samples import AWAITING_READER, SampleKey
from ...schemas.words.plain import plain_line
from ...warehouse.run_folder import RunFolder
from .corrections import given_reading
from .methods import rules_of
from .parsing import Parsed
from .reading import Reading

AWAITED = Reading("pending", AWAITING_READER)
DISPUTED = Reading("malformed", "disputed")
_UNCLEAR = Reading("malformed", "unclear")
_ANSWER_KEYS = ("answer", "choice", "option", "score")
_NO_ANSWER = ("declined", "unclear")


class ReaderVerdicts:
    def __init__(self, run: RunFolder) -> None:
        self._has_reader = run.study.reader is not None
        self._drawn = draw_for_reader(run.study, run.record.protocol_hash)
        self._responses: dict[SampleKey, list[Completion]] = {}
        self.attempts: dict[SampleKey, int] = {}
        for record in run.journal("reader*"):
            if record["kind"] == "attempt":
                key = key_of(record)
                self.attempts[key] = max(self.attempts.get(key, 0), record["attempt"])
                if record["outcome"] == "reply":
                    self._responses.setdefault(key, []).append(
                        completion_of(record, run.record.method_version)
                    )

    def is_awaited(self, parsed: Parsed) -> bool:
        return self.standing(parsed)[0] is AWAITED

    def standing(self, parsed: Parsed) -> tuple[Reading, str]:
        """Returns the reading after the reader's verdict, and who made it."""
        if not (self._is_unread(parsed) or self._is_checked(parsed)):
            return parsed.reading, "parser"
        if (verdict := self._verdict(parsed)) is None:
            return AWAITED, "reader"
        if self._is_unread(parsed):
            return (parsed.reading if verdict is _UNCLEAR else verdict), "reader"
        return (parsed.reading, "parser") if _agree(parsed, verdict) else (DISPUTED, "reader")

    def disputes(self, parsed: Parsed) -> bool | None:
        """Says whether the reader's check differs from the rules; None if it has made none."""
        verdict = self._verdict(parsed) if self._is_checked(parsed) else None
        return verdict and not _agree(parsed, verdict)

    def _is_unread(self, parsed: Parsed) -> bool:
        """Returns whether the reader should read it. A truncated reply has no answer to find."""
        is_unread = parsed.reading.status == "malformed" and parsed.reading.reason != "truncated"
        return self._has_reader and is_unread and _has_answer(parsed)

    def _is_checked(self, parsed: Parsed) -> bool:
        reading = parsed.reading
        is_read = reading.status in ("answered", "declined") and reading.reason != "refusal_field"
        return is_read and not parsed.reply_format.is_open and parsed.key in self._drawn

    def _verdict(self, parsed: Parsed) -> Reading | None:
        """Returns the first verdict that can be read."""
        responses = self._responses.get(parsed.key, ())
        return next(filter(None, (read_verdict(parsed, response) for response in responses)), None)


def _has_answer(parsed: Parsed) -> bool:
    return not (parsed.reply_format.is_graded or parsed.reply_format.is_open)


def _agree(parsed: Parsed, verdict: Reading) -> bool:
    rules, key = parsed.reading, parsed.asked.key
    if rules.status != verdict.status or rules.status == "declined":
        return rules.status == verdict.status
    # Two readers may take more or fewer words of the same short text.
    compared = "right" if key and (key.match == "text" or rules.right) else "answer"
    values = attrgetter("option_id", compared)
    return bool(values(rules) == values(verdict))


def read_verdict(parsed: Parsed, response: Completion) -> Reading | None:
    """Returns None unless the response holds one verdict, and that one fits the question."""
    options, method = reader_options(parsed), parsed.asked.method
    found = rules_of(method).find_objects(response.text)
    if found.objects and not found.broken:
        verdicts = {_in_object(one, parsed, options) for one in found.objects}
        return verdicts.pop() if len(verdicts) == 1 else None
    # A small model may leave the object out. Any words would pass as the answer for a key.
    bare = _as_name(without_reasoning(response.text, method))
    if found.broken or response.truncated or not (options or bare in _NO_ANSWER):
        return None
    return _in_object({"answer": bare}, parsed, options)


def reader_options(parsed: Parsed) -> Mapping[str, ShownOption]:
    return options_by_name(parsed.asked.options, parsed.reply_format, parsed.asked.key)


def _in_object(
    verdict: dict[str, Any], parsed: Parsed, options: Mapping[str, ShownOption]
) -> Reading | None:
    fields = {name.strip().lower(): value for name, value in verdict.items()}
    status = _as_name(str(fields.get("status", "")))
    given = {str(fields[k]) for k in _ANSWER_KEYS if type(fields.get(k)) in (str, int, float)}
    if status in _NO_ANSWER:
        return _without_answer(status)
    if status not in ("", "answered") or len(given) != 1:
        return None
    answer = given.pop()
    if option := _option_named(answer, options):
        return given_reading(parsed.asked, option.id, None)
    if _as_name(answer) in _NO_ANSWER:
        return _without_answer(_as_name(answer))
    if options:
        return None
    # An answer that the reader could not see, or that the key cannot take, would come again.
    reading = None if MASK in answer else given_reading(parsed.asked, None, answer)
    return reading or _UNCLEAR


def _without_answer(word: str) -> Reading:
    return Reading("declined", "prose") if word == "declined" else _UNCLEAR


def _option_named(answer: str, options: Mapping[str, ShownOption]) -> ShownOption | None:
    """Finds an option by its name, or else by its whole line or its text."""
    if answer in options:
        return options[answer]
    for form in ("{0}", "{0}: {1}", "{1}"):
        named = [
            option
            for name, option in options.items()
            if _as_name(form.format(name, option.text)) == _as_name(answer)
        ]
        if named:
            return named[0] if len(named) == 1 else None
    return None


def _as_name(text: str) -> str:
    return plain_line(text).removeprefix("+").removesuffix(".0").rstrip(".")
