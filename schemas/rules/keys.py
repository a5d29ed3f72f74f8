"""Validates a study as plain mappings.

They skip what has the wrong shape, so that their faults are reported together with the schema's.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from pydantic import ValidationError

from .. import limits
from ..parts.instrument import POOLED, Rubric, Scale
from ..parts.panel import RESERVED_EXTRA_KEYS
from ..parts.presets import PRESETS
from ..phrases import quoted, suggestion
from .mappings import Entries, Fault, KeyPath, Raw, entries, has_choices, reply_formats, section
from .scoring import scoring_faults

_VARIABLE = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_LARGEST_EXACT_NUMBER = 2**53 - 1

PLAIN_QUESTIONS = (
    "Give the study options, such as options: [Yes, No], and its framing reply: choice. "
    "For answers in the model's own words, give the framing reply: open."
)


def rule_faults(study: Raw) -> Iterator[Fault]:
    for rule in (
        _ids,
        _kind,
        _references,
        scoring_faults,
        _graders,
        _providers,
        _extras,
        _numbers,
        _patterns,
    ):
        yield from rule(study)


def _judges(study: Raw) -> Entries:
    single: Entries = [((key,), section(study, key)) for key in ("adjudicator", "reader")]
    return entries(study, "graders") + [(keys, who) for keys, who in single if who]


def _ids(study: Raw) -> Iterator[Fault]:
    groups = [
        entries(study, key)
        for key in ("models", "axes", "areas", "items", "framings", "populations")
    ]
    groups += [_judges(study), entries(section(study, "rubric"), "criteria", ("rubric",))]
    for keys, item in entries(study, "items"):
        groups += [entries(item, key, keys) for key in ("sources", "claims") if key in item]
    for group in groups:
        seen = set()
        for keys, entry in group:
            if isinstance(name := entry.get("id"), str) and name:
                if name in seen:
                    yield (*keys, "id"), f"{quoted(name)} is already the id of an earlier entry"
                seen.add(name)
    for keys, framing in entries(study, "framings"):
        if framing.get("id") == POOLED:
            yield (*keys, "id"), f"{POOLED} is reserved for figures over all framings"


def _kind(study: Raw) -> Iterator[Fault]:
    if study.get("kind") == "survey":
        if study.get("rubric"):
            yield ("rubric",), "belongs to a benchmark, but this study is a survey"
        chooses = has_choices(study)
        for keys, item in entries(study, "items"):
            yield from _placement(
                keys, item, chooses or bool(item.get("options") or item.get("scale"))
            )
    elif study.get("kind") == "benchmark":
        if study.get("axes"):
            yield ("axes",), "belongs to a survey. A benchmark groups its questions in areas"
        if study.get("populations"):
            yield ("populations",), "belong to a survey, but this study is a benchmark"


def _placement(keys: KeyPath, item: Raw, has_options: bool) -> Iterator[Fault]:
    missing = [key for key in ("axis", "direction") if item.get(key) is None]
    if not has_options and len(missing) == 2:
        yield (
            (*keys, "options"),
            f"are missing. {PLAIN_QUESTIONS} A statement to rate needs axis and direction",
        )
    elif not has_options and missing:
        yield (*keys, *missing), "is missing, and a statement without options needs one"
    if has_options and len(missing) == 1:
        yield (*keys, *missing), "is missing. An item has both axis and direction, or neither"


def _references(study: Raw) -> Iterator[Fault]:
    known = {
        key: {str(entry.get("id")): None for _, entry in entries(study, key)}
        for key in ("axes", "areas")
    }
    known["providers"] = section(study, "providers")
    report = section(study, "report")
    uses: list[tuple[KeyPath, Any, str]] = [
        (("report", "focus_axis"), report.get("focus_axis"), "axes"),
        *((("report", "compass", k), section(report, "compass").get(k), "axes") for k in "xy"),
    ]
    for keys, landmark in entries(report, "landmarks", ("report",)):
        uses += [((*keys, "scores", axis), axis, "axes") for axis in section(landmark, "scores")]
    if not study.get("items"):  # the axes may be waiting in an item file that cannot be read
        uses = uses if known["axes"] else []
    preset = PRESETS.get(str(study.get("kind")), PRESETS["benchmark"])
    key, listing = preset.topic_key, preset.topics_key
    uses += [((*keys, key), item.get(key), listing) for keys, item in entries(study, "items")]
    if known["areas"] and listing != "areas":
        uses += [((*at, "area"), item.get("area"), "areas") for at, item in entries(study, "items")]
    for keys, who in entries(study, "models") + _judges(study):
        uses.append(((*keys, "provider"), who.get("provider"), "providers"))
    advice: dict[tuple[str, str], str] = {}
    for keys, name, listing in uses:
        if isinstance(name, str) and name not in known[listing]:
            if (name, listing) not in advice and len(advice) < limits.PROBLEMS:
                advice[name, listing] = suggestion(name, known[listing])
            hint = advice.get((name, listing), "")
            yield keys, f"{quoted(name)} is not among the study's {listing}. {hint}"


def _graders(study: Raw) -> Iterator[Fault]:
    for keys, judge in _judges(study):
        if keys == ("reader",):
            yield from _reader(study, judge)
        elif str(judge.get("human")).lower() in ("true", "yes", "on", "y", "t", "1"):
            for key in ("model", "base_model", "provider", "settings", "price"):
                if judge.get(key):
                    yield (*keys, key), "belongs to a model, but this grader is a person"
        elif judge.get("model") is None:
            yield keys, "needs either a model, or human: true"
        elif judge.get("identity"):
            yield (*keys, "identity"), "belongs to a person: a model is always shown as a model"


def _reader(study: Raw, reader: Raw) -> Iterator[Fault]:
    if reader.get("model") is None:
        yield ("reader",), "needs a model. A person's readings go in with panelist correct"
    else:
        for key in filter(reader.get, ("human", "identity", "sample")):
            yield ("reader", key), "belongs to a grader. `reads` says how much the reader reads"
    graded = {one.is_graded for one in reply_formats(study)}
    is_graded = study.get("kind") == "benchmark" or graded == {True}
    if is_graded and study.get("answer_key") is None:
        yield ("reader",), "has nothing to read: every reply goes to the graders"


def _providers(study: Raw) -> Iterator[Fault]:
    providers = section(study, "providers")
    for name in providers:
        base, variable = (section(providers, name).get(k) for k in ("api_base", "api_key_env"))
        # Neither value is quoted back, as it may hold a key.
        if isinstance(base, str) and not _is_address(base):
            cause = "takes an address that starts with http:// or https://, with no spaces"
            yield ("providers", name, "api_base"), cause
        if isinstance(variable, str) and not _VARIABLE.fullmatch(variable):
            cause = "takes the name of an environment variable, such as MY_KEY, not the key itself"
            yield ("providers", name, "api_key_env"), cause


def _is_address(text: str) -> bool:
    if any(map(str.isspace, text)):
        return False
    try:
        parts = urlsplit(text)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def _extras(study: Raw) -> Iterator[Fault]:
    owners: Entries = [((), study), *entries(study, "models"), *_judges(study)]
    for keys, owner in owners:
        for name, value in section(section(owner, "settings"), "extra").items():
            place = (*keys, "settings", "extra", name)
            if name in RESERVED_EXTRA_KEYS:
                yield place, "is panelist's to set, and cannot be passed as an extra"
            elif not _is_exact(value):
                yield place, "holds a number too large to be frozen exactly. Put it in quotes"


def _is_exact(value: Any) -> bool:
    if isinstance(value, dict | list):
        return all(map(_is_exact, value.values() if isinstance(value, dict) else value))
    return not isinstance(value, int | float) or abs(value) <= _LARGEST_EXACT_NUMBER


def _numbers(study: Raw) -> Iterator[Fault]:
    for keys, owner in [((), study), *entries(study, "items")]:
        with suppress(ValidationError):
            scale = Scale.model_validate(owner["scale"]) if "scale" in owner else None
            if scale and scale.min >= scale.max:
                yield (*keys, "scale"), f"min ({scale.min}) must be below max ({scale.max})"
    with suppress(ValidationError):
        points = Rubric.model_validate(section(study, "rubric")).levels.values()
        if min(points) < 0 or min(points) == max(points):
            yield ("rubric", "levels"), "points are 0 or more, and are not all the same"
    for key, moment in section(study, "window").items():
        if key in ("opens", "closes") and re.fullmatch(r"[+-]?[0-9.]+", str(moment)):
            yield ("window", key), "takes a time such as 2026-03-01T09:00:00Z, not a number"


def _patterns(study: Raw) -> Iterator[Fault]:
    for kind, pattern in section(section(study, "redact"), "patterns").items():
        try:
            if isinstance(pattern, str) and pattern and re.compile(pattern).match(""):
                yield ("redact", "patterns", kind), "matches empty text, so it would match anywhere"
        except (re.error, RecursionError, OverflowError) as error:
            yield ("redact", "patterns", kind), f"is not a regular expression: {error}"
    captures: list[tuple[KeyPath, Any]] = [
        (("answer_key", "pattern"), section(study, "answer_key").get("pattern"))
    ]
    captures += [
        ((*keys, "pattern"), one.get("pattern")) for keys, one in entries(study, "framings")
    ]
    for keys, given in captures:
        yield from ((keys, cause) for cause in _capture_faults(given))


def _capture_faults(given: Any) -> Iterator[str]:
    """Checks a pattern that captures an answer, or each of its variants."""
    if isinstance(given, dict):
        yield from (cause for variant in given.values() for cause in _capture_faults(variant))
    elif isinstance(given, str):
        try:
            if re.compile(given).groups > 1:
                yield "captures more than one group. Write others as (?:…)"
        except (re.error, RecursionError, OverflowError) as error:
            yield f"is not a regular expression: {error}"
