"""Removes Markdown, LaTeX and typography from a text, and keeps the signs that mean something."""

import re
import unicodedata
from typing import NamedTuple

Span = tuple[int, int]

# Characters of the private use area mark bold and boxed text until their places are noted.
_BOLD, _BOX, _BOLD_END, _BOX_END = "\ue001", "\ue002", "\ue003", "\ue004"
_MARK = re.compile("[\ue001-\ue004]")
_GROUP = r"\{((?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+)\}"
_SIGNS = str.maketrans(
    {"’": "'", "‘": "'", "ʼ": "'", "−": "-", "‐": "-", "‑": "-", "⁄": "/", "٫": ".", "٬": "'"}
    | {
        "—": " — ",
        "·": " × ",
        "ß": "ss",
        "İ": "I",
        "؟": "?",
        "【": "[",
        "】": "]",
        "¿": "",
        "¡": "",
    }
    | {"。": ". ", "।": ". ", "、": ", ", "،": ", "}
    | dict.fromkeys("“”„«»‹›「」『』", '"')
    | dict.fromkeys("\u200b\u200c\u200d\u200e\u200f\u061c\ufe0f\ufeff\ue000", "")
    | dict.fromkeys((_BOLD, _BOX, _BOLD_END, _BOX_END), "")
)


def _steps(*steps: tuple[str, str]) -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(pattern, re.MULTILINE), result) for pattern, result in steps]


# Unicode normalisation would turn `10²` into 102, and `1½` into 11/2.
_TYPOGRAPHY = _steps(
    (r"[⁻⁰¹²³⁴-⁹]+", r"^\g<0>"),
    (r"[¼-¾⅐-⅞]", r" \g<0>"),
    (r"[，：；！？）]", r"\g<0> "),
    (r"–(?=\d)|(?<=\w)–(?=\w)", "-"),
    (r"–", " — "),
)
_LATEX = _steps(
    (rf"\\(?:boxed|fbox) ?{_GROUP}", rf"{_BOX}\1{_BOX_END}"),
    (rf"\\(?:textbf|mathbf) ?{_GROUP}", rf"{_BOLD}\1{_BOLD_END}"),
    (rf"\\(?:text[a-z]*|math[a-z]+|mbox|operatorname) ?{_GROUP}", r"\1"),
    (r"\\[dt]?frac ?(?:\{ ?(-?\d++) ?\}|(\d)) ?(?:\{ ?(\d++) ?\}|(\d))", r" \1\2/\3\4"),
    (r"(?<=-) (?=\d++/)", ""),
    (r"\^ ?(?:\{\\circ\}|\\circ)|\\degree", "°"),
    (r"\^\{([-+]?\d++)\}", r"^\1"),
    (r"\\(?:times|cdot)(?![a-z])", " × "),
    (r"\\approx(?![a-z])", " ≈ "),
    (r"\{,\}", ","),
    (r"\\[()\[\]!]|\\(?:left|right|displaystyle)(?![a-z])", ""),
    (r"\\[,; ]|\\q?quad", " "),
    (r"\\([%$])", r"\1"),
)
_MARKDOWN = _steps(
    (r"\{,\}", ","),
    (r"^ ?(?:```\w*|[-=_*]{3,}+) ?$|\$\$|<\|assistant\|>", ""),
    (r"\$([^\s$][^$\n]{0,200}+)(?<! )\$(?!\d)", r"\1"),
    (r"(?i)<answer>\s*+([^<]{0,300}+)</answer>", rf"{_BOX}\1{_BOX_END}"),
    (r"^#### ?(\W?\d\S*+) ?$", rf"{_BOX}\1{_BOX_END}"),
    (r"(?<=\d)\*\*(?=\d)", "^"),
    (r"(?<=\d) ?\* ?(?=\d)", " × "),
    (
        r"(?:\*\*|<b>|<strong>)(?=\S)([^\n]{1,300}?)(?:\*\*(?!\*)|</b>|</strong>)",
        rf"{_BOLD}\1{_BOLD_END}",
    ),
    (r"(?<![\w*])\*(?=[^\s*])([^*\n]{1,300}+)\*(?!\w)", r"\1"),
    (r"(?<!\w)(?:_([^_\n]{1,300}+)_|'([^'\n]{1,300}+)')(?!\w)", r"\1\2"),
    (r"<br ?/?>", "\n"),
    (r"\*\*|[`\"]|</?(?:i|em|p|u|span)>", ""),
    # Before a digit, a dash may be a minus sign and `>` a bound.
    (r"^ ?(?:(?:#++(?= )|[•✅✔👉➡→]|\*(?= )|(?:-(?= )|>)(?! ?[$€£¥₹]?\.?\d)) ?)++", ""),
    (rf"([{_BOLD}{_BOX}]) ++", r" \1"),
    (rf"(?<! ) ++([{_BOLD_END}{_BOX_END}])", r"\1 "),
    (r"  ++", " "),
    (r" ?\n\s*+", "\n"),
)


class Plain(NamedTuple):
    text: str
    bold: list[Span]
    boxed: list[Span]


def plain(text: str) -> Plain:
    """Returns the text with ASCII digits, single spaces and no empty line. Its case is kept."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _rewritten(text, _TYPOGRAPHY)).translate(_SIGNS)
        text = re.sub(r"(?![0-9])\d", lambda digit: str(unicodedata.decimal(digit[0])), text)
    text = re.sub(r"[^\S\n]+", " ", text)
    if "\\" in text:
        text = _rewritten(text, _LATEX)
    return _without_marks(_rewritten(text, _MARKDOWN).strip())


def lower(text: str) -> str:
    """Returns plain text in lower case, with every character at the same position."""
    return text.lower().replace("ς", "σ")


def plain_line(text: str) -> str:
    """Returns the plain text on one line, in lower case."""
    return lower(plain(text).text).replace("\n", " ")


def _rewritten(text: str, steps: list[tuple[re.Pattern[str], str]]) -> str:
    for pattern, result in steps:
        text = pattern.sub(result, text)
    return text


def _without_marks(text: str) -> Plain:
    opened: dict[str, int] = {}
    found = Plain(_MARK.sub("", text), [], [])
    closes = {_BOLD_END: (_BOLD, found.bold), _BOX_END: (_BOX, found.boxed)}
    for earlier_marks, mark in enumerate(_MARK.finditer(text)):
        at = mark.start() - earlier_marks
        if mark[0] in closes:
            opening, spans = closes[mark[0]]
            if (start := opened.pop(opening, at)) < at:
                spans.append((start, at))
        else:
            opened[mark[0]] = at
    return found
