"""Reads an object that is JSON but for its spelling: Python's, or with another script's signs.

Every token must be plain. A bare quote inside a string ends the reading: nothing is guessed.
"""

import json
import re
import unicodedata
from typing import NamedTuple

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
