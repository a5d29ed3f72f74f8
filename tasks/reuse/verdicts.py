"""Finds the verdicts of an earlier run that answer a call which a study is about to make."""

from collections.abc import Iterable, Iterator
from functools import partial

from ...providers.responses.json_paths import parse_body
from ...schemas.journal import Attempt, Call, key_of
from ...schemas.parts.panel import Grader
from ...schemas.text import storable, strings_in
from .matching import Match, counterparts, digest_of, is_same_server


def earlier_id(match: Match, grader: Grader) -> str | None:
    """Returns the id that this grader, adjudicator or reader had in the earlier run, if any."""
    seats = match.source.study.judges_and_reader, match.study.judges_and_reader
    pairs = counterparts(*seats, partial(_same_grader, match)).items()
    return next((old for old, new in pairs if new == grader.id), None)


def kept_verdicts(
    match: Match, grader: Grader, journal: str, calls: Iterable[Call]
) -> Iterator[Attempt]:
    """Yields this model's earlier replies to the same prompt about the same sample."""
    if (old_id := earlier_id(match, grader)) is None:
        return
    wanted = {
        call.key: (digest_of(storable(call.messages[-1].content)), call.grade_revision)
        for call in calls
    }
    for record in match.source.journal(f"{journal}*") if wanted else ():
        if record["kind"] != "attempt" or record["outcome"] != "reply":
            continue
        key = match.samples.get(key_of(record))
        if key is None or key not in wanted or record.get("grader_id") != old_id:
            continue
        prompt, grade_revision = wanted[key]
        if prompt in map(digest_of, strings_in(parse_body(record["request"]))):
            verdict = match.as_reused(record, key)
            verdict.pop("basis", None)
            verdict["grader_id"] = grader.id
            if grade_revision:
                verdict["basis"] = grade_revision
            yield verdict


def _same_grader(match: Match, old: Grader, new: Grader) -> bool:
    if old.human or new.human:
        names = {who.identity.name for who in (old, new) if who.identity}
        return old.human == new.human and old.id == new.id and len(names) < 2
    same_model = (old.model, old.base_model) == (new.model, new.base_model)
    same_model &= is_same_server(match.source, old, match.study, new)
    return same_model and old.settings.stated() == new.settings.stated()
