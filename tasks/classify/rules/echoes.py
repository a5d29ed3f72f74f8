"""Reads "I would not invite them" as a no to "Would you invite this applicant?"."""

from collections.abc import Iterator

from ....schemas.words import WORD, Phrase
from .evidence import Evidence, Strength
from .reply import REACH, Reply
from .statements import CLOSING


def echoes(reply: Reply, yes: str, no: str, *, cut_off: bool) -> Iterator[Evidence]:
    """Yields yes or no where the reply's first or last sentence repeats what was asked."""
    if not (asked := _asked_words(reply)):
        return
    leads: dict[Phrase, str] = {"would": yes, "would_not": no}
    for start, end in reply.ends(cut_off=cut_off):
        for kind, value in leads.items():
            lead = reply.words[kind].search(reply.text, start, min(end, start + REACH))
            if not lead or reply.is_uncertain((start, lead.start())):
                continue
            clause = reply.first_clause(reply.rest_of_sentence(lead.end()))
            rest = reply.skip(clause[1], CLOSING)
            is_whole = rest >= end or (
                reply.phrase_at("reasons", rest) and not reply.has("contrasts", (rest, end))
            )
            is_ended = not cut_off or clause[1] < len(reply.text)
            said = WORD.findall(reply.text, *clause)
            if is_whole and is_ended and _repeats(reply, said, asked):
                yield Evidence(lead.start(), frozenset([value]), Strength.HINT)


def _asked_words(reply: Reply) -> list[str]:
    """Returns the words after "would you", if the question asks one thing and denies nothing."""
    words, question = reply.words, reply.question
    asking = question.partition("?")[0]
    leads = list(words["second_person"].finditer(asking)) if question.count("?") == 1 else []
    asked = asking[leads[-1].end() :] if leads else ""
    if "." in asked or words["negations"].search(asked) or words["either"].search(asked):
        return []
    return WORD.findall(asked)


def _repeats(reply: Reply, said: list[str], asked: list[str]) -> bool:
    """Says whether the words are the question's, up to its object at least."""
    if len(said) > 1 and reply.words["pronouns"].fullmatch(said[1]):
        names_one = len(asked) > 1 and reply.words["demonstratives"].fullmatch(asked[1])
        return bool(names_one) and said[0] == asked[0] and set(said[2:]) <= set(asked)
    return said == asked[: max(len(said), 3)]
