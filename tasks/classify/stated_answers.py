"""Finds the places at which a reply says that its answer follows."""

import re
from collections.abc import Iterator

from .plain_text import plain

_FILLER = (
    "so|thus|therefore|hence|then|overall|and|the|my|final|correct|best|right|short|also|daher|die|meine"
    "|endgültige|richtige|donc|la|ma|bonne|quindi|mia|mi|a|minha|mijn|het|мой|правильный|окончательный"
)
_NOUN = (
    "answer|choice|response|vote|verdict|rating|score|selection|antwort|wahl|réponse|choix|risposta"
    "|scelta|respuesta|resposta|antwoord|svar|odpowiedź|ответ|відповідь|cevap|yanıt|jawaban"
    "|الإجابة|الجواب|إجابتي|پاسخ|उत्तर|जवाब|정답|답변|답"
)
_VERB = "is|would be|ist|lautet|est|è|es|é"
_ANNOUNCEMENT = re.compile(
    rf"(?:^|(?<=[.!?] ))(?:(?:{_FILLER}),? ){{0,4}}"
    rf"(?:(?:{_NOUN})(?: finale?| correcta?| corretta)?(?: ?[:=]| (?:{_VERB})\b ?:?)"
    r"|i(?:'d| would| will|'ll)? (?:choose|pick|select|vote|answer|go with|say)\b ?:?"
    r"|ich wähle\b|je choisis\b|scelgo\b|elijo\b"
    r"|(?:所以|因此)?,? ?(?:我的|最终|最終|正确|正確)?"
    r"(?:答案|回答|选择|選擇|答え)(?:[是为為は] ?:?| ?:)) ?"
)
_ENCLOSED = re.compile(r"\\boxed\{((?:[^{}]|\{[^{}]*\})*)\}|<answer>(.*?)</answer>", re.I | re.S)


def stated_answers(text: str) -> Iterator[str]:
    """What follows each `Answer:` or the like, and what is boxed, as plain text."""
    for enclosed in _ENCLOSED.finditer(text):
        yield plain(enclosed[1] or enclosed[2] or "")
    lines = plain_lines(text)
    for at, line in enumerate(lines):
        for announcement in _ANNOUNCEMENT.finditer(line):
            yield line[announcement.end() :] or "".join(lines[at + 1 : at + 2])


def plain_lines(text: str) -> list[str]:
    """The lines that hold any words or signs, less those that only fence code or rule off."""
    lines = (
        plain(line)
        for line in text.splitlines()
        if not re.fullmatch(r"\s*(?:```\w*|[-=_*]{3,})\s*", line)
    )
    return [line for line in lines if line]
