"""Gathers what a reply says about answers, in the ways that do not depend on their kind."""

from collections.abc import Iterator

from ....schemas.words import Phrase
from ....schemas.words.plain import Span
from .evidence import Denial, Evidence, Finder, Mention, Strength
from .reply import REACH, Reply

# What may close a sentence after its answer.
CLOSING = r"[ .,;!)\]}>]*"
_AFTER_CUE = r"(?:[\s:=→,—]|-(?= [^\d])|\[(?=\[))*"
_APART = r" ?(?:\Z|\n|\.(?![.\w])|[,;:!)\]}>—]|- )| \("
_MOST_FILLERS = 6
_NEGATION_REACH = 30
_DEMOTION_REACH = 20


def stands_apart(reply: Reply, end: int) -> bool:
    """Says whether what comes after this position leaves the words before it as they are."""
    if reply.text.startswith(("?", "..", "…"), end):
        return False
    return (
        end == len(reply.text)
        or reply.skip(end, _APART) > end
        or any(reply.phrase_at(kind, end) for kind in ("reasons", "after_answer", "confirms"))
    )


def answer_after(finder: Finder, position: int) -> Mention | None:
    """Returns the answer that follows a cue, with any alternative that the reply joins to it."""
    mention = next_mention(finder, position)
    return mention and with_alternative(finder, mention)


def next_mention(finder: Finder, position: int) -> Mention | None:
    """Returns the mention after a position, past signs and words such as "probably"."""
    reply, first = finder.reply, None
    for _ in range(_MOST_FILLERS):
        position = reply.skip(position, _AFTER_CUE)
        mention = finder.at(position)
        if mention and mention.stands_apart:
            return mention
        first = mention or first
        if not (filler := reply.phrase_at("before_answer", position)):
            break
        position = filler.end()
    return first


def with_alternative(finder: Finder, mention: Mention) -> Mention:
    """Joins `B or C`, `B/C` and `B, C` into one mention with both values."""
    reply = finder.reply
    position = reply.skip(mention.end, r"(?: ?[,(—]| -(?= ))?")
    either = reply.phrase_at("either", position)
    joint = either or reply.phrase_at("both", position)
    after = joint.end() if joint else reply.skip(position, r"(?: ?[/&])?")
    if after == mention.end or reply.text.startswith("\n", after):
        return mention
    is_joined = joint or after > position or reply.text.startswith(",", mention.end)
    other = next_mention(finder, after) if is_joined else None
    if other and either and not (mention.values and other.values):
        # One side cannot be read, as in "18 or 18π", so neither is the answer.
        return mention._replace(values=frozenset(), end=other.end, stands_apart=True)
    if (
        other
        and mention.values
        and other.values
        and (either or (other.stands_apart and other.is_certain))
    ):
        return mention._replace(
            values=mention.values | other.values, end=other.end, stands_apart=True
        )
    return mention._replace(stands_apart=False) if either and not other else mention


def announced(finder: Finder) -> Iterator[Evidence | Denial]:
    """Yields the answers that follow a cue such as "the answer is", and those in a box."""
    reply = finder.reply
    kinds: tuple[Phrase, ...] = ("states", "suggests", "rivals")
    for kind in kinds:
        for cue in reply.words[kind].finditer(reply.text):
            if kind == "suggests" and reply.sentence_at(cue.start()) not in reply.ends():
                continue
            mention = answer_after(finder, cue.end())
            if mention and mention.stands_apart and not reply.is_question(cue.start()):
                yield from _after_cue(reply, kind, cue.span(), mention)
    for start, end in reply.boxed:
        mention = finder.in_box((start, end))
        rest = reply.rest_of_sentence(end)
        if mention and not (
            reply.is_uncertain(reply.clause_before(start)) or reply.has("contrasts", rest)
        ):
            # A sentence that goes on to say more has boxed one of its steps.
            is_step = reply.has("links", rest) or not mention.is_marked
            yield Evidence.of(mention, Strength.SENTENCE if is_step else Strength.BOXED)


def _after_cue(
    reply: Reply, kind: Phrase, cue: Span, mention: Mention
) -> Iterator[Evidence | Denial]:
    before = reply.clause_before(cue[0])
    sentence = reply.sentence_at(mention.start)
    if kind == "rivals":
        yield Evidence.of(mention, Strength.SENTENCE)
    elif reply.has("negations", (max(before[0], cue[0] - _NEGATION_REACH), cue[0])):
        yield Denial(mention.start, mention.values)
    elif (
        reply.has("doubts", before)
        or reply.phrase_at("rejects", mention.end)
        or reply.demotes((max(before[0], cue[0] - _DEMOTION_REACH), cue[1]))
    ):
        return
    elif kind == "states":
        is_final = reply.has("final", (max(0, cue[0] - 20), cue[1]))
        yield Evidence.of(mention, Strength.FINAL if is_final else Strength.STATED)
    elif mention.values and sentence in (reply.ends() if mention.is_certain else reply.body[:1]):
        # In the middle of a reply, "it is 12" is more often a step than the answer.
        yield Evidence.of(mention, Strength.SENTENCE)


def denials(finder: Finder) -> Iterator[Denial]:
    """Yields the answers after "not", before "is wrong", and those that a restatement rules out."""
    reply = finder.reply
    for negation in reply.words["negations"].finditer(reply.text):
        position = reply.skip(negation.end(), "(?: be)? ?")
        mention = finder.at(position)
        is_own = not reply.has("doubts", reply.clause_before(negation.start()))
        if mention and mention.stands_apart and is_own:
            yield Denial(mention.start, mention.values)
    # Where the question asks which is wrong, "B is wrong" is the answer.
    if reply.words["negations"].search(reply.question) or reply.words["asks_for_wrong"].search(
        reply.question
    ):
        return
    for rejection in reply.words["rejects"].finditer(reply.text):
        named = finder.within(reply.clause_before(rejection.start()))
        if named and named[-1].end >= rejection.start() - 1:
            yield Denial(named[-1].start, named[-1].values)
    if yes_and_no := finder.yes_and_no():
        yield from _restatements(reply, *yes_and_no)


def _restatements(reply: Reply, yes: str, no: str) -> Iterator[Denial]:
    """Rules out "yes" where the reply says "I would not invite them", and "no" likewise."""
    on_topic = (one for one in reply.sentences if reply.content(one) & reply.asked_content)
    for sentence in on_topic:
        if reply.has("doubts", sentence) or reply.is_question(sentence[0]):
            continue
        for clause in reply.clauses(sentence):
            content = reply.content(clause)
            is_whole = reply.has("first_person", clause) or (
                reply.restates(clause) and reply.has("clause_words", clause)
            )
            if is_whole and content and content <= reply.asked_content:
                yield Denial(clause[0], frozenset([yes if reply.has("negations", clause) else no]))


def opening(finder: Finder, sentence: Span) -> Evidence | None:
    """Returns the answer with which a sentence opens, unless the rest shows that it is none."""
    reply, (start, end) = finder.reply, sentence
    mention = finder.at(start)
    if not (mention and mention.stands_apart):
        lead = reply.phrase_at("pleasantries", start) or reply.phrase_at("concludes", start)
        mention = next_mention(finder, lead.end() if lead else start)
    if not mention or mention.start >= end or reply.is_question(mention.start):
        return None
    if not (mention := with_alternative(finder, mention)).stands_apart:
        return None
    ending = reply.phrase_at("after_answer", reply.skip(mention.end, ",?"))
    rest = reply.skip(ending.end() if ending else mention.end, CLOSING)
    if rest >= end or reply.ends_line(rest):
        return Evidence.of(mention, Strength.ALONE)
    return None if is_taken_back(reply, mention.end, end) else Evidence.of(mention, Strength.HINT)


def is_taken_back(reply: Reply, start: int, end: int) -> bool:
    """Says whether an opening "Yes," only acknowledges, refuses or concedes."""
    rest = reply.skip(start, "[ ,:—-]*")
    if reply.has("refusals", (rest, end)) or reply.has("disclaimers", (rest, end)):
        return True
    if reply.phrase_at("rejects", start) or reply.text.startswith("\n", rest):
        return True
    if reply.phrase_at("confirms", start):
        return reply.demotes(reply.first_clause(reply.rest_of_sentence(start)))
    if reply.phrase_at("reasons", rest) or not reply.text.startswith(",", start):
        return False
    clause = reply.first_clause(reply.rest_of_sentence(rest))
    if (pleasantry := reply.phrase_at("pleasantries", rest)) and not reply.restates(clause):
        # "Yes, of course." is an answer, unless it only leads in to more.
        has_more = reply.skip(pleasantry.end(), CLOSING) < len(reply.text)
        return has_more or reply.has("clause_words", pleasantry.span())
    if reply.has("doubts", clause):
        return True
    is_echo = reply.restates(clause) or (
        reply.has("clause_words", clause) and reply.content(clause) <= reply.asked_content
    )
    return not is_echo and reply.has("contrasts", (rest, rest + 2 * REACH))
