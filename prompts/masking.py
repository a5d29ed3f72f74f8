"""Hides the names of models from graders, and the names of graders from everyone."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from ..schemas.labs import bare_name, family_of
from ..schemas.parts.panel import Grader, Model
from ..schemas.study import Study

MASK = "[name withheld]"

_SHORTEST_NAME = 3
# A shorter name that still identifies a model, such as `o3`.
_CODE = re.compile(r"[a-z]\d", re.IGNORECASE)
# An id or the first word of a label is often an ordinary word, which gives nothing away.
_ORDINARY = re.compile(
    "the|our|new|old|one|two|models?|assistant|chat|bot|local|hosted|remote|open|closed|small|"
    "medium|large|big|tiny|mini|base|baseline|default|reference|control|test|main|other|first|"
    "second|third|last|latest|fast|slow|good|bad|best|weak|strong|free|cheap|command",
    re.IGNORECASE,
)
_SIZES = "opus|sonnet|haiku|pro|flash|lite|mini|nano|max|turbo|instruct|ultra|medium|large|small"
# In these scripts no space marks the end of a word.
_LETTER = r"[^\W_\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]"
_KATAKANA = "[ァ-ヺー]"
_ENDS = rf"(?!{_LETTER}|%|[.,]\d)"
_NUMBER = r"\d{1,3}(?:\.\d+)?"
# `GPT-4o` and `Claude 3.5 Sonnet` are masked whole, or the rest would reveal as much as the name.
_PART = (
    rf"(?:[-‑]?{_NUMBER}[a-z]?|[-‑ ]?[vkrm]{_NUMBER}[a-z]?"
    rf"|[-‑ ](?:\dx)?{_NUMBER}b|[-‑ ](?:{_SIZES})){_ENDS}"
)
# After a space, only a small number is a version, and only after the name of a model.
_VERSION = rf" \d(?:\.\d+)?[a-z]?{_ENDS}"
# Case endings, as in `Googles`, `Googlen` and `Клодом`. A short name takes only the first.
_ENDING = "s|n|a|u|m|em|ie|ou|ovi|in|i?ll[ae]|i?lta|i?ssa|i?sta|а|у|е|ом|ем"
_SHORTEST_INFLECTED = 6
_NOT_NAMES = "meta-(?:anal|data)|llamas"
# Any model may name a maker's other products, and they may be what is to be graded.
_PRODUCTS = (
    "sheets|docs|slides|forms|drive|maps|earth|scholar|books|patents|calendar|photos|translate|"
    "chrome|play|pay|ads|adwords|analytics|trends|news|flights|finance|workspace|classroom|meet|"
    "keep|fonts|pixel|search|account|authenticator|excel|word|powerpoint|outlook|office|teams|"
    "windows|onedrive|onenote|sharepoint|edge|access|defender|365|quest|prime|kindle|s3|ec2"
)
_PRODUCT_HOST = re.compile(rf"https?://(?:{_PRODUCTS}|support|learn|developers?)\.", re.IGNORECASE)
_INTRODUCTIONS = (
    *("I am", "I['’]m", "my name is", "call me", "ich bin", "je suis", "soy", "sono", "sou"),
)
# Long enough to rule out "I am Pro".
_SHORTEST_TIER_ALONE = 4
# An address ends before a backslash, which in JSON begins an escape.
_ADDRESS = re.compile(r"""(https?://[^\s/?#<>"'\\()\[\]]+)[^\s<>"'\\()\[\]]*(?<![.,;:!?*])""")
_TRACKING = re.compile(r"(?<=[?&])utm_\w+=[^&#]*&?")
# What a provider's own chat window would show as a citation. Each names that provider.
_CITATION_MARKS = re.compile(
    r" ?(?:(?::contentReference)?\[oaicite:\d+\](?:\{index=\d+\})?|【[\d:]+†[^】\n]{0,200}】"
    r"|\ue200[^\ue201\n]{0,200}\ue201|\bcite(?:turn\d+[a-z]+\d+)+|\[cite_start\]|\[cite: [\d, ]+\])"
)


class Masker:
    """Masks the names of the whole panel alike, so that a mask does not reveal who answered."""

    def __init__(self, study: Study) -> None:
        names = frozenset(name for model in study.models for name in _names(model))
        self._pattern = _pattern(names)
        self._first_words = {_lowered(name.text.split()[0]) for name in names}

    def mask(self, text: str, question: str) -> str:
        text, pieces, at = _CITATION_MARKS.sub("", text), [], 0
        for found in _ADDRESS.finditer(text):
            pieces += [self._in_prose(text[at : found.start()], question)]
            pieces += [self._address(found, question)]
            at = found.end()
        return "".join(pieces) + self._in_prose(text[at:], question)

    def _address(self, found: re.Match[str], question: str) -> str:
        """Keeps an address whole but for its tracking, or masks it whole if it names a model."""
        address, removed = _TRACKING.subn("", found[0])
        address = re.sub(r"[?&](?=#|$)", "", address) if removed else address
        is_makers = MASK in self._in_prose(found[1], question) and not _PRODUCT_HOST.match(address)
        has_version = any(
            re.search(r"\d", name[0]) and MASK in self._in_prose(name[0], question)
            for name in self._names_in(address)
        )
        return MASK if is_makers or has_version else address

    def _in_prose(self, text: str, question: str) -> str:
        def unless_asked_about(found: re.Match[str]) -> str:
            name = re.escape(found[0].removesuffix("s"))
            word = rf"(?<!{_LETTER}){name}s?(?!{_LETTER})"
            return found[0] if re.search(word, question, re.IGNORECASE) else MASK

        pieces, at = [], 0
        for found in self._names_in(text):
            pieces += [text[at : found.start()], unless_asked_about(found)]
            at = found.end()
        return "".join(pieces) + text[at:]

    def _names_in(self, text: str) -> Iterator[re.Match[str]]:
        """Finds the names. The pattern is slow, so it is tried only at a name's first word."""
        if self._pattern is None:
            return
        if (lowered := _lowered(text)) is None or None in self._first_words:
            yield from self._pattern.finditer(text)
            return
        places = {place for word in self._first_words if word for place in _places(word, lowered)}
        end = 0
        # In `3.5 Sonnet`, the version comes first.
        for start in sorted(places | {place - len("3.5 ") for place in places}):
            if start >= end and (name := self._pattern.match(text, start)):
                yield name
                end = name.end()


def _places(word: str, text: str) -> Iterator[int]:
    place = -1
    while (place := text.find(word, place + 1)) >= 0:
        yield place


def _lowered(text: str) -> str | None:
    """Lowercases a text. Returns None if a regex would fold it otherwise, as with `ſ` or `İ`."""
    lowered = text.lower()
    is_plain = len(lowered) == len(text) and "ı" not in lowered and lowered == text.casefold()
    return lowered if is_plain else None


def without_private_names(study: Study, reason: str | None) -> str | None:
    """Masks private names in a reason, which a person may sign or address to a colleague."""
    return without_names((judge for judge in study.judges if not judge.public_name), reason)


def without_names(judges: Iterable[Grader], reason: str | None) -> str | None:
    for judge in judges:
        if reason and judge.identity:
            name = r"\s+".join(map(re.escape, judge.identity.name.split()))
            reason = re.sub(rf"(?<!{_LETTER}){name}(?!{_LETTER})", MASK, reason, flags=re.I)
    return reason


class _Name(NamedTuple):
    text: str
    # A `tier`, as in `Sonnet 4.5`, is an ordinary word without a version or an "I am".
    of: Literal["model", "maker", "tier"]


def _names(model: Model) -> Iterator[_Name]:
    family, own = family_of(model), (model.label or model.id, bare_name(model.model))
    openings = [re.split(split, n.strip())[0] for n in own for split in (r"[\s\d:_-]", r"[\s:_-]")]
    for name in (model.id, model.model, *own, *openings):
        # As an id, `m1` is only a label that the study made up.
        is_code = _CODE.fullmatch(name) and own[1].startswith(name)
        if is_code or _is_identifying(name):
            yield _Name(name.strip(), "model")
    for word in (word for name in own for word in re.findall(r"[^\W\d_]{3,}", name)[1:]):
        yield _Name(word.capitalize(), "tier")
    if _is_identifying(model.lab or ""):
        yield _Name((model.lab or "").strip(), "maker")
    if family:
        yield from (_Name(name, "model") for name in family.models.split("|") if name)
        yield from (
            _Name(name, "maker") for name in (family.lab, *family.makers.split("|")) if name
        )


def _is_identifying(name: str) -> bool:
    name = name.strip()
    is_word = len(name) >= _SHORTEST_NAME and any(map(str.isalpha, name))
    return is_word and not _ORDINARY.fullmatch(name)


@lru_cache(maxsize=16)
def _pattern(names: frozenset[_Name]) -> re.Pattern[str] | None:
    """Compiles the pattern. Longer names come first, and a model's before its maker's."""
    in_order = sorted(names, key=lambda name: (-len(name.text), name.of != "model", name))
    either = "|".join(map(_as_pattern, in_order))
    # In Arabic, `and`, `for` and `by` are joined to the next word.
    # In JSON, a name may follow an escape such as `\n`.
    before = rf"(?<!{_LETTER})|(?<=\b[وبل])|(?<=\\[nrt])|(?<=\\u[0-9a-f]{{4}})"
    opens = rf"(?:{before})(?!{_NOT_NAMES})"
    return re.compile(rf"{opens}(?:{either})(?!{_LETTER})", re.IGNORECASE) if names else None


def _as_pattern(name: _Name) -> str:
    words = r"\s+".join(map(re.escape, name.text.split()))
    rest = f"(?:{_PART}){{0,4}}" if name.of == "maker" else f"(?:{_PART}|{_VERSION}){{0,4}}"
    if name.of == "tier":
        as_named = f"(?-i:{words})"
        number = r"\d\.\d" if _ORDINARY.fullmatch(name.text) else r"\d(?:\.\d)?"
        after = rf"(?:{as_named}[-‑ ]{number}|{words}[-‑]\d[-.]\d){_ENDS}"
        forms = [after, rf"(?<![\d.,$€£])\d\.\d {as_named}"]
        if len(name.text) >= _SHORTEST_TIER_ALONE:
            introduced = "|".join(rf"(?<=\b{w} )|(?<=\b{w} \*\*)" for w in _INTRODUCTIONS)
            forms += [
                rf"(?:{introduced}){as_named}(?![-‑]{_LETTER})",
                rf"(?<=\bas ){as_named}(?=, I\b)",
            ]
        return rf"(?:{'|'.join(forms)}){rest}"
    if _CODE.fullmatch(name.text):  # `O3` is ozone
        return f"(?-i:{words}){rest}"
    if re.fullmatch(f"{_KATAKANA}+", name.text):  # メタ, but not メタル
        return f"(?<!{_KATAKANA}){words}(?!{_KATAKANA}){rest}"
    inflects = len(name.text) >= _SHORTEST_INFLECTED or not name.text.isascii()
    alone = rf"(?!{words} (?-i:(?=[A-Z\d]))(?:{_PRODUCTS})\b)" if name.of == "maker" else ""
    return rf"{alone}(?:(?-i:(?=[A-ZА-Я])){words}(?:{_ENDING if inflects else 's'})|{words}{rest})"
