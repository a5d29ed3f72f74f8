"""A reply's words without their markup, case or encoding, for comparing with an option's."""

import re
import unicodedata

from .loose_json import ascii_numeral

_MARKUP = re.compile(
    r"\\(?:text\w*|math\w+)\b|</?(?:b|i|em|strong|p|u|span)>|\\[()\[\]]"
    r"|[*`\"“”„«»‹›「」『』\[\]{}\u200b-\u200f\u061c\ufe0f\ufeff]|(?<!\w)[_']+|[_']+(?!\w)"
)
_BULLET = re.compile(r"^(?:[#>•✅👉➡→]+|-(?! ?\\?[$€£¥₹]?\.?\d))\s*")
_SIGNS = str.maketrans({"’": "'", "‘": "'", "ʼ": "'", "–": " — ", "、": "，", "،": "，"})


def plain(text: str) -> str:
    """One line in lower case, with ASCII digits and single spaces."""
    if not text.isascii():
        text = re.sub(r"(?<![\w ])–(?=\d)|(?<=\s)–(?=\d)", "-", text).translate(_SIGNS)
        # Full-width signs have no space after them, and their ASCII forms need one.
        text = re.sub(r"[，：；！）。।]", r"\g<0> ", text).replace("。", ".").replace("।", ".")
        text = ascii_numeral(unicodedata.normalize("NFKC", text))
    words = " ".join(_MARKUP.sub("", text).casefold().split())
    return _BULLET.sub("", words)


def as_words(phrase: str) -> str:
    """A pattern that finds the phrase, but not inside a longer word or number."""
    return f"{WORD_START}{re.escape(phrase)}{WORD_END}"


# In Chinese, Japanese and Thai no space marks the end of a word.
_LETTER = r"[^\W\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]"
WORD_START = rf"(?<!{_LETTER})"
WORD_END = rf"(?!{_LETTER})"
