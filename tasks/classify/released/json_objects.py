"""Finds the JSON objects in a model's reply. It overlooks wrapping, and never guesses."""

import json
import re
from functools import cache
from typing import Any

from ....providers.responses.markers import markers_of, own_turn
from ..reading import Found
from .loose_json import respelled

_OBJECT = r"""\{(?=\s*(?:["'“\\]|\w+\s*:|$))"""
_LOOSE_OBJECT = r"""[{｛](?=\s*["'“„«「])"""
_STRING = r'"(?:[^"\\]++|\\.)*+"'
_STRING_OR_BRACE = re.compile(rf'{_STRING}|[{{}}"]', re.DOTALL)
_BRACE = re.compile(r"[{}]")
_REPAIRS = {
    "trailing_comma": re.compile(rf"({_STRING})|,(?=\s*[}}\]])", re.DOTALL),
    "plus_sign": re.compile(rf"({_STRING})|(?<=[:\s])\+(?=\d)", re.DOTALL),
}
_FENCE = re.compile(r"```[ \t]*(?:json\w*)?", re.IGNORECASE)
# A repetition loop can hold any number of openings, and each costs a scan.
_MOST_FRAGMENTS = 200


class _ConflictingKeyError(ValueError):
    pass


def same_value(one: Any, other: Any) -> bool:
    return bool(one == other) and isinstance(one, bool) == isinstance(other, bool)


def _without_conflicts(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    merged = dict(pairs)
    if len(merged) < len(pairs) and any(not same_value(merged[k], v) for k, v in pairs):
        raise _ConflictingKeyError
    return merged


_STRICT = json.JSONDecoder(object_pairs_hook=_without_conflicts)
_RAW_NEWLINES = json.JSONDecoder(object_pairs_hook=_without_conflicts, strict=False)


def find_objects(text: str, method: int) -> Found:
    """The outermost objects outside reasoning blocks, in order."""
    try:
        whole = _STRICT.decode(text)
    except (ValueError, RecursionError):
        whole = None
    if isinstance(whole, dict):
        return Found(objects=[whole], visible=text)
    if method >= 2 and isinstance(whole, str) and whole.lstrip().startswith("{"):
        found = _scan(whole, method)
        found.leniencies.add("double_encoded")
        return found
    own = own_turn(text, method)
    found = _scan(own, method)
    if own != text:
        found.leniencies.add("end_token")
    return found


@cache
def _landmarks(method: int) -> re.Pattern[str]:
    opens, closes = markers_of(method)
    objects = f"{_OBJECT}|{_LOOSE_OBJECT}" if method >= 2 else _OBJECT
    return re.compile(f"(?P<opens>{opens.pattern})|(?P<closes>{closes.pattern})|{objects}", re.I)


def _scan(text: str, method: int) -> Found:
    found, around, at, fragments = Found(), "", 0, 0
    while landmark := _landmarks(method).search(text, at):
        prose = text[at : landmark.start()]
        around += prose
        found.visible += prose
        if landmark["closes"]:  # some servers send reasoning without its opening tag
            found, around, at = Found(leniencies={"reasoning_block"}), "", landmark.end()
        elif landmark["opens"]:
            end = markers_of(method).closes.search(text, landmark.end())
            at = end.end() if end else len(text)
            found.leniencies.add("reasoning_block")
        elif (fragments := fragments + 1) > _MOST_FRAGMENTS:
            return Found(broken=[text], fault="ambiguous", visible=text)
        else:
            at = _take_object(text, landmark.start(), found, method)
            found.visible += text[landmark.start() : at]
    found.visible += text[at:]
    unfenced, fences = _FENCE.subn("", around + text[at:])
    if fences:
        found.leniencies.add("code_fence")
    if unfenced.strip():
        found.leniencies.add("prose")
    return found


def _take_object(text: str, start: int, found: Found, method: int) -> int:
    """Adds what opens at `start` to the objects or to the broken ones. Returns where it ends."""
    end = _closing(_STRING_OR_BRACE, text, start) if text[start] == "{" else None
    if end is None:
        fault = "invalid_json" if text.rstrip("` \r\n").endswith("}") else "truncated"
    elif (fault := _add(text[start:end], found)) == "":
        return end
    if method >= 2 and (loose := respelled(text, start)) and not _add(loose.json, found):
        found.leniencies |= loose.leniencies
        return loose.end
    found.fault = fault
    # Quotes cannot be trusted here. Take the wider reading, so that nothing inside is an answer.
    end = max(end or len(text), _closing(_BRACE, text, start) or len(text))
    opens, closes = markers_of(method)
    reasoning_end = closes.search(text, start, end)
    if reasoning_end and not opens.search(text, start, reasoning_end.start()):
        end = reasoning_end.start()
    found.broken.append(text[start:end])
    return end


def _add(fragment: str, found: Found) -> str:
    """Adds the fragment to the objects, or else returns why it is none."""
    try:
        found.objects.append(_decode(fragment, found.leniencies))
    except _ConflictingKeyError:
        return "ambiguous"
    except (ValueError, RecursionError):
        return "invalid_json"
    return ""


def _closing(tokens: re.Pattern[str], text: str, start: int) -> int | None:
    depth = 0
    for token in tokens.finditer(text, start):
        if token[0] == '"':
            return None
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if depth == 0:
            return token.end()
    return None


def _decode(fragment: str, leniencies: set[str]) -> dict[str, Any]:
    used = set()
    for name, pattern in _REPAIRS.items():
        if (repaired := pattern.sub(r"\1", fragment)) != fragment:
            fragment = repaired
            used.add(name)
    try:
        value: dict[str, Any] = _STRICT.decode(fragment)
    except json.JSONDecodeError:
        value = _RAW_NEWLINES.decode(fragment)
        used.add("raw_newline")
    leniencies |= used
    return value
