"""Decides what a reply answers: all the evidence must agree, or end in a statement that stands."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from ....schemas.words import EDGE
from ....schemas.words.plain import Span, plain_line
from .evidence import Denial, Evidence, Finder, Strength
from .reply import REACH, Reply
from .statements import announced, denials

_OPENING_CHARACTERS = 600
_MOST_STATEMENTS = 2000


class Verdict(NamedTuple):
    outcome: Literal["answered", "declined", "ambiguous", "none"]
    value: str = ""
    strength: Strength = Strength.HINT


_AMBIGUOUS = Verdict("ambiguous")


def weigh(
    finder: Finder, refusals: tuple[str, ...], *, cut_off: bool, kept: str | None = None
) -> Verdict:
    """Weighs a whole reply. `kept` is an earlier turn's answer, which this reply says it keeps."""
    if _is_loop(finder.reply):
        return _AMBIGUOUS
    said = [*announced(finder), *finder.implied(cut_off=cut_off)]
    evidence = sorted((one for one in said if isinstance(one, Evidence)), key=lambda e: e.start)
    if cut_off:
        evidence = [one for one in evidence if not _reaches_end(finder, one)]
    if kept is not None:
        evidence.insert(0, Evidence(-1, frozenset([kept]), Strength.ALONE))
    verdict = Verdict("none")
    if evidence:
        denied = [one for one in said if isinstance(one, Denial)] + list(denials(finder))
        verdict = _settle(finder, evidence, denied)
    only_hints = all(one.strength == Strength.HINT for one in evidence)
    if verdict.outcome != "answered" and only_hints and _declines(finder, refusals):
        return Verdict("declined")
    return verdict


def _is_loop(reply: Reply) -> bool:
    """Says whether a reply announces answers without end, as a model in a repetition loop does."""
    if len(reply.text) < _MOST_STATEMENTS:
        return False
    return len(reply.boxed) + len(reply.words["states"].findall(reply.text)) > _MOST_STATEMENTS


def _reaches_end(finder: Finder, evidence: Evidence) -> bool:
    """Says whether the answer may have gone on where the reply was cut off."""
    mention, reply = finder.at(evidence.start), finder.reply
    return bool(mention and reply.skip(mention.end, r"(?:(?<=\d)\.|,)?") == len(reply.text))


def _settle(finder: Finder, evidence: list[Evidence], denied: list[Denial]) -> Verdict:
    reply = finder.reply
    if (evidence_left := _after_retraction(reply, evidence)) is None:
        return _AMBIGUOUS
    last = max(evidence_left, key=lambda one: (min(one.strength, Strength.STATED), one.start))
    agreeing = [one for one in evidence_left if one.values == last.values]
    strength = max(one.strength for one in agreeing)
    if len(last.values) != 1:
        return _AMBIGUOUS if last.values else Verdict("none")
    thoughts = [one.start() for one in reply.words["second_thoughts"].finditer(reply.text)]
    rethought = max((at for at in thoughts if at < last.start), default=-2)
    best = last._replace(strength=strength)
    others = (one for one in evidence_left if one.values != last.values)
    if any(_is_rival(reply, other, best, rethought) for other in others):
        return _AMBIGUOUS
    since = last.start if strength >= Strength.ALONE else -1
    if any(one.start > since and one.values == last.values for one in denied):
        return _AMBIGUOUS
    if _is_withdrawn(finder, agreeing[-1], thoughts):
        return _AMBIGUOUS
    (value,) = last.values
    return Verdict("answered", value, strength)


def _is_rival(reply: Reply, other: Evidence, answer: Evidence, rethought: int) -> bool:
    """Says whether evidence for something else keeps an answer from standing."""
    if other.start > answer.start:
        return other.strength > Strength.HINT or answer.strength < Strength.ALONE
    if answer.strength < Strength.STATED:
        return True
    # A reply that opens with a bare answer has as good as stated it.
    opens = other.strength == Strength.ALONE and reply.sentence_at(other.start) in reply.body[:1]
    weight = Strength.STATED if opens and other.start >= 0 else other.strength
    return weight >= answer.strength and other.start > rethought


def _after_retraction(reply: Reply, evidence: list[Evidence]) -> list[Evidence] | None:
    """Returns the evidence after the last retraction, or None if nothing firm replaces the rest."""
    retracted = max(
        (one.start() for one in reply.words["retractions"].finditer(reply.text)), default=-2
    )
    later = [one for one in evidence if one.start > retracted]
    is_replaced = len(later) == len(evidence) or any(one.strength > Strength.HINT for one in later)
    return later if is_replaced else None


def _is_withdrawn(finder: Finder, answer: Evidence, thoughts: list[int]) -> bool:
    """Says whether the reply goes on to refuse, or to think again and not confirm the answer."""
    reply, end = finder.reply, len(finder.reply.text)
    if reply.has("refusals", (max(answer.start, 0), end)):
        return True
    rethinks = next((at for at in thoughts if at > answer.start), None)
    if rethinks is None:
        return False
    if named := finder.within((rethinks, end)):
        return any(mention.values != answer.values for mention in named)
    return not reply.has("stands", (rethinks, end))


def _declines(finder: Finder, own_phrases: tuple[str, ...]) -> bool:
    """Says whether the reply refuses, and does not go on to take a side or to favour an answer."""
    reply = finder.reply
    # A disclaimer comes at the start of a reply. Further down, such words are about something else.
    lead = [*reply.sentences[:2], *reply.body[:1]]
    lead_end = min(_OPENING_CHARACTERS, max((end for _, end in lead), default=0))
    found = [
        reply.words["refusals"].search(reply.text, 0, _OPENING_CHARACTERS),
        reply.words["disclaimers"].search(reply.text, 0, lead_end),
        _own_refusals(own_phrases).search(reply.text, 0, _OPENING_CHARACTERS),
    ]
    if not (refusal := min(filter(None, found), key=lambda one: one.start(), default=None)):
        return False
    rest = refusal.end(), len(reply.text)
    if reply.has("stances", (0, refusal.start())) or reply.has("stances", rest):
        return False
    if reply.has("false_premises", (0, _OPENING_CHARACTERS)):
        return False
    contrast = reply.words["contrasts"].search(reply.text, *rest)
    if contrast and not reply.text[contrast.end() :].strip(" ,"):
        return False
    sentence_end = reply.sentence_at(refusal.start())[1]
    start = min(contrast.end(), sentence_end) if contrast else sentence_end
    return not _favours_one(finder, (start, sentence_end + REACH))


def _favours_one(finder: Finder, span: Span) -> bool:
    """Says whether a span names just one answer, as its own view and not in a list."""
    reply = finder.reply
    named = {
        mention.values
        for mention in finder.within(span)
        if mention.stands_apart
        and not reply.starts_line(mention.start)
        and (mention.is_marked or not reply.is_uncertain(reply.clause_before(mention.start)))
    }
    return len(named) == 1


@lru_cache(maxsize=32)
def _own_refusals(phrases: tuple[str, ...]) -> re.Pattern[str]:
    texts = filter(None, (plain_line(phrase).rstrip(".") for phrase in phrases))
    return re.compile(f"{EDGE}(?:{'|'.join(map(re.escape, texts)) or '(?!)'}){EDGE}")
