"""Finds the JSON objects in a model's reply. It overlooks wrapping, and never guesses.

It also reads an object that is JSON except for its spelling: Python's, or another script's signs.
"""

import json
import re
import unicodedata
from typing import Any, NamedTuple

from ...providers.responses.markers import markers_of, own_turn
from ...schemas.versions import METHOD_VERSION
from .reading import Found

_TOKEN = re.compile(
    r"""\s*(?:
        (?P<string>"(?:[^"\\]++|\\.)*+")
      | (?P<single_quotes>'(?:[^'\\]++|\\.)*+')
      | (?P<curly_quotes>[“„](?:[^“”"\\]++|\\.|“[^“”"]*+”(?!\s*[:,}：，]))*+[”“"]
          |«[^«»]*+»|「[^「」]*+」)
      | (?P<number>[-+−–－＋]?\d+(?:[.．]\d+)?)
      | (?P<sign>[{}\[\]:,｛｝：，،、])
      | (?P<key>[^\W\d]\w*+(?=\s*[:：]))
      | (?P<word>null|true|false|None|True|False)
    )""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r'\\u[0-9a-fA-F]{4}|\\["\\/bfnrt]|(?P<other>\\.|")', re.DOTALL)
_PLAIN = str.maketrans("−–－＋．｛｝：，،、", "---+.{}:,,,")
_LITERALS = {"None": "null", "True": "true", "False": "false"}


class Respelled(NamedTuple):
    json: str
    end: int
    leniencies: set[str]


def respelled(text: str, start: int) -> Respelled | None:
    """Returns the object that opens at `start`, spelled as JSON; None unless it closes."""
    tokens, leniencies, depth, at = list[str](), set[str](), 0, start
    while token := _TOKEN.match(text, at):
        kind, at = token.lastgroup or "", token.end()
        plain, leniency = _as_json(kind, token[kind])
        tokens.append(plain)
        leniencies.update(filter(None, [leniency]))
        depth += (plain == "{") - (plain == "}")
        if depth == 0:
            return Respelled(" ".join(tokens), at, leniencies)
    return None


def ascii_numeral(text: str) -> str:
    return "".join(str(unicodedata.decimal(sign, sign)) for sign in text.translate(_PLAIN))


def _as_json(kind: str, token: str) -> tuple[str, str | None]:
    if kind in ("number", "sign"):
        plain = ascii_numeral(token)
        return plain, None if plain == token else "other_script"
    if kind == "key":
        return json.dumps(token), "bare_key"
    if kind == "word":
        return _LITERALS.get(token, token), "python_literal" if token in _LITERALS else None
    inside = token[1:-1].strip() if token[0] == "«" else token[1:-1]
    plain = f'"{_ESCAPE.sub(_repaired_escape, inside)}"'
    return plain, kind if kind != "string" else None if plain == token else "invalid_escape"


def _repaired_escape(escape: re.Match[str]) -> str:
    """Repairs an invalid escape. Its backslash is kept, except before an apostrophe."""
    other = escape["other"]
    return escape[0] if other is None else "'" if other == "\\'" else json.dumps(other)[1:-1]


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
_OPENS, _CLOSES = markers_of(METHOD_VERSION)
_LANDMARK = re.compile(
    f"(?P<opens>{_OPENS.pattern})|(?P<closes>{_CLOSES.pattern})|{_OBJECT}|{_LOOSE_OBJECT}", re.I
)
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


def find_objects(text: str) -> Found:
    """Returns the outermost objects outside reasoning blocks, in order."""
    try:
        whole = _STRICT.decode(text)
    except (ValueError, RecursionError):
        whole = None
    if isinstance(whole, dict):
        return Found(objects=[whole], visible=text)
    if isinstance(whole, str) and whole.lstrip().startswith("{"):
        found = _scan(whole)
        found.leniencies.add("double_encoded")
        return found
    own = own_turn(text, METHOD_VERSION)
    found = _scan(own)
    if own != text:
        found.leniencies.add("end_token")
    return found


def _scan(text: str) -> Found:
    found, around, at, fragments = Found(), "", 0, 0
    while landmark := _LANDMARK.search(text, at):
        prose = text[at : landmark.start()]
        around += prose
        found.visible += prose
        if landmark["closes"]:  # some servers send reasoning without its opening tag
            found, around, at = Found(leniencies={"reasoning_block"}), "", landmark.end()
        elif landmark["opens"]:
            end = _CLOSES.search(text, landmark.end())
            at = end.end() if end else len(text)
            found.leniencies.add("reasoning_block")
        elif (fragments := fragments + 1) > _MOST_FRAGMENTS:
            return Found(broken=[text], fault="ambiguous", visible=text)
        else:
            at = _take_object(text, landmark.start(), found)
            found.visible += text[landmark.start() : at]
    found.visible += text[at:]
    unfenced, fences = _FENCE.subn("", around + text[at:])
    if fences:
        found.leniencies.add("code_fence")
    if unfenced.strip():
        found.leniencies.add("prose")
    return found


def _take_object(text: str, start: int, found: Found) -> int:
    """Adds what opens at `start` to the objects or to the broken ones. Returns where it ends."""
    end = _closing(_STRING_OR_BRACE, text, start) if text[start] == "{" else None
    if end is None:
        fault = "invalid_json" if text.rstrip("` \r\n").endswith("}") else "truncated"
    elif (fault := _add(text[start:end], found)) == "":
        return end
    if (loose := respelled(text, start)) and not _add(loose.json, found):
        found.leniencies |= loose.leniencies
        return loose.end
    found.fault = fault
    # Quotes cannot be trusted here. Take the wider reading, so that nothing inside is an answer.
    end = max(end or len(text), _closing(_BRACE, text, start) or len(text))
    reasoning_end = _CLOSES.search(text, start, end)
    if reasoning_end and not _OPENS.search(text, start, reasoning_end.start()):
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
