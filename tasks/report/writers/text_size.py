"""How much room text takes in a drawing."""

import textwrap
import unicodedata


def text_width(text: str, size: float) -> float:
    """A generous estimate, since the reader's font is not known."""
    return size * sum(map(_letter_width, text))


def wrapped(text: str, size: float, width: float) -> list[str]:
    for most in range(len(text), 0, -1 - len(text) // 200):
        if most * size * 0.3 > width:
            continue
        lines = textwrap.wrap(text, most)
        if all(text_width(line, size) <= width for line in lines):
            return lines
    return list(text)


def _letter_width(letter: str) -> float:
    if unicodedata.category(letter) in ("Cf", "Mn"):
        return 0
    if letter > "\u2e7f" or letter in "MWmw%@→←—…★":
        return 1
    if letter in " .,:;'’iljI|":
        return 0.36
    return 0.76 if letter.isupper() else 0.63
