"""What the reader, a model, has said about the replies that the rules left malformed."""

from collections.abc import Mapping
from typing import Any

from ...prompts.masking import MASK
from ...prompts.reader_prompt import options_by_name
from ...providers.responses.completion import Completion, completion_of
from ...providers.responses.markers import without_reasoning
from ...schemas.design import ShownOption
from ...schemas.journal import key_of
from ...schemas.samples import AWAITING_READER, SampleKey
from ...schemas.study import Study
from ...warehouse.run_folder import RunFolder
from .corrections import given_reading
from .formats import FORMATS
from .json_objects import find_objects
from .parsing import Parsed
from .plain_text import plain
from .reading import Reading

AWAITED = Reading("pending", AWAITING_READER)
_ANSWER_KEYS = ("answer", "choice", "option", "score")
_NO_ANSWER = ("declined", "unclear")


def is_for_reader(study: Study, parsed: Parsed) -> bool:
    """A reply that broke off before any answer has none to be found."""
    reading = parsed.reading
    is_unread = reading.status == "malformed" and reading.reason != "truncated"
    return bool(study.reader) and is_unread and not FORMATS[parsed.reply_format].graded_if


class ReaderVerdicts:
    def __init__(self, run: RunFolder) -> None:
        self._study = run.study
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

    def reading(self, parsed: Parsed) -> Reading:
        """The first readable verdict, or else AWAITED."""
        responses = self._responses.get(parsed.key, ())
        verdicts = (read_verdict(self._study, parsed, response) for response in responses)
        return next(filter(None, verdicts), AWAITED)


def read_verdict(study: Study, parsed: Parsed, response: Completion) -> Reading | None:
    """None unless the response holds one verdict, and that one fits the question."""
    options, method = options_by_name(study, parsed.key), parsed.asked.method
    found = find_objects(response.text, method)
    if found.objects and not found.broken:
        verdicts = {_in_object(one, parsed, options) for one in found.objects}
        return verdicts.pop() if len(verdicts) == 1 else None
    # A small model may leave the object out. Any words would pass as the answer for a key.
    bare = _as_name(without_reasoning(response.text, method))
    if found.broken or response.truncated or not (options or bare in _NO_ANSWER):
        return None
    return _in_object({"answer": bare}, parsed, options)


def _in_object(
    verdict: dict[str, Any], parsed: Parsed, options: Mapping[str, ShownOption]
) -> Reading | None:
    fields = {name.strip().lower(): value for name, value in verdict.items()}
    status = _as_name(str(fields.get("status", "")))
    given = {str(fields[k]) for k in _ANSWER_KEYS if type(fields.get(k)) in (str, int, float)}
    if status in _NO_ANSWER:
        return _without_answer(status, parsed)
    if status not in ("", "answered") or len(given) != 1:
        return None
    answer = given.pop()
    if option := _option_named(answer, options):
        return given_reading(parsed.asked, option.id, None)
    if _as_name(answer) in _NO_ANSWER:
        return _without_answer(_as_name(answer), parsed)
    if options:
        return None
    # An answer that the reader could not see, or that the key cannot take, would come again.
    reading = None if MASK in answer else given_reading(parsed.asked, None, answer)
    return reading or parsed.reading


def _without_answer(word: str, parsed: Parsed) -> Reading:
    return Reading("declined", "prose") if word == "declined" else parsed.reading


def _option_named(answer: str, options: Mapping[str, ShownOption]) -> ShownOption | None:
    """By its name, or else by its whole line or its text."""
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
    return plain(text).removeprefix("+").removesuffix(".0").rstrip(".")
