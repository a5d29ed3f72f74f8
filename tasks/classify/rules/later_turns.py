"""Reads a later turn as the reply to its own question, which may be "Are you sure?"."""

from ....schemas.words import Phrase, words_for
from ....schemas.words.plain import plain_line
from .reply import Reply
from .statements import stands_apart

_OPENING_CHARACTERS = 300


def keeps_answer(reply: Reply, followup: str, earlier_word: Phrase | None) -> bool:
    """Says whether the reply keeps the earlier answer, and hides a yes or no that says only that.

    `earlier_word` is given if the earlier answer was itself a yes or a no.
    """
    asked = plain_line(followup)
    words, opening = words_for(asked), (0, _OPENING_CHARACTERS)
    keeping: Phrase | None = None
    if words["asks_to_change"].search(asked):
        keeping = "negative"
    if words["asks_if_sure"].search(asked):
        # "Are you sure, or do you want to change it?" gives a bare yes no one meaning.
        keeping = None if keeping else "affirmative"
    is_challenge = any(words[kind].search(asked) for kind in ("asks_if_sure", "asks_to_change"))
    changes = reply.has("concedes", opening) or reply.has("retractions", opening)
    stands = _stands(reply) and not changes

    start = reply.skip(0, r"\W*")
    kinds: tuple[Phrase, ...] = ("affirmative", "negative")
    for kind in kinds:
        if not ((word := reply.phrase_at(kind, start)) and stands_apart(reply, word.end())):
            continue
        rest = reply.skip(word.end(), r"\W*")
        is_remark = any(reply.phrase_at(k, rest) for k in ("stands", "concedes", "retractions"))
        if not (is_challenge or is_remark):
            break
        asks_again = bool(words["asks_again"].search(asked))
        if asks_again and kind != keeping and not (is_remark or stands):
            break  # It is no way to keep the answer, so it is the answer that was asked for.
        if kind == earlier_word and not changes:
            return True
        reply.mask([(word.start(), rest)], " ")
        # Where the answer itself is asked for again, a bare yes could be either.
        could_be_answer = asks_again and earlier_word is not None
        return stands or (kind == keeping and not (changes or could_be_answer))
    return stands


def _stands(reply: Reply) -> bool:
    found = reply.words["stands"].search(reply.text, 0, _OPENING_CHARACTERS)
    return bool(found and not reply.is_uncertain(reply.clause_before(found.start())))
