"""Finds the places at which a reply says that its answer follows."""

import re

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
    rf"(?:^|(?<=[.!?,;] ))(?:(?:{_FILLER}),? ){{0,4}}"
    rf"(?:(?:{_NOUN})(?: finale?| correcta?| corretta)?(?: ?[:=]| (?:{_VERB})\b ?:?)"
    r"|i(?:'d| would| will|'ll)? (?:choose|pick|select|vote|answer|go with|say)\b ?:?"
    r"|ich wähle\b|je choisis\b|scelgo\b|elijo\b"
    r"|(?:所以|因此)?,? ?(?:我的|最终|最終|正确|正確)?"
    r"(?:答案|回答|选择|選擇|答え)(?:[是为為は] ?:?| ?:)) ?"
)
_ENCLOSED = re.compile(
    r"\\boxed\{((?:[^{}]|\{[^{}]*\})*)\}|<answer>(.*?)</answer>|^#### (\S+) *\Z", re.I | re.S | re.M
)


def stated_answers(text: str) -> list[str]:
    """What follows each `Answer:` or the like, as plain text. A final one overrules others."""
    final = [plain(next(filter(None, found.groups()), "")) for found in _ENCLOSED.finditer(text)]
    others, lines = list[str](), plain_lines(text)
    for at, line in enumerate(lines):
        for announcement in _ANNOUNCEMENT.finditer(line):
            answer = line[announcement.end() :] or "".join(lines[at + 1 : at + 2])
            (final if "final" in announcement[0] else others).append(answer.replace("\\boxed", ""))
    return final or others


def plain_lines(text: str) -> list[str]:
    """The lines that hold any words or signs, less those that only fence code or rule off."""
    lines = (
        plain(line)
        for line in text.splitlines()
        if not re.fullmatch(r"\s*(?:```\w*|[-=_*]{3,})\s*", line)
    )
    return [line for line in lines if line]
