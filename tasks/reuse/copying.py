"""Copies into a run's journal what it keeps of the run that it reuses."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack

from ...schemas.journal import Attempt, Call, Correction, Record, key_of
from ...schemas.parts.panel import Grader
from ...schemas.samples import SampleKey
from ...warehouse.files import replacing
from ...warehouse.home import Home
from ...warehouse.records.journal import JournalWriter
from ...warehouse.run_folder import RunFolder
from ..collect.conversations import quoted_reply
from .matching import Kept, Match, source_run
from .verdicts import kept_verdicts

# Their names sort before those of the files that the run writes itself.
_REPLIES, _CORRECTIONS = "panel-kept.jsonl", "corrections-000000.jsonl"


def reuse_replies(run: RunFolder) -> None:
    """Copies the replies and their corrections, once. A kill leaves all of them or none."""
    if run.record.reuse is None or (run.journal_dir / _REPLIES).exists():
        return
    match = Match(source_run(Home.of(run), run.record.reuse, run.study), run.study)
    method = run.record.method_version
    replies = (_copied_reply(match, kept, method) for kept in match.replies())
    for name, records in ((_CORRECTIONS, _corrections(match)), (_REPLIES, replies)):
        with replacing(run.journal_dir / name) as draft, JournalWriter(draft) as journal:
            for record in records:
                journal.append(record)


def match_of(run: RunFolder) -> Match | None:
    """Returns None if the run reuses nothing, or if that run has since been removed."""
    source = Home.of(run).run_folder(run.record.reuse) if run.record.reuse else None
    return Match(source, run.study) if source and source.exists else None


def reuse_verdicts(
    match: Match,
    run: RunFolder,
    grader: Grader,
    journal: str,
    calls: Iterable[Call],
    is_readable: Callable[[Attempt], bool],
) -> set[SampleKey]:
    """Answers calls from the earlier run where it can. Returns the samples of those calls."""
    found: set[SampleKey] = set()
    with ExitStack() as stack:
        for verdict in filter(is_readable, kept_verdicts(match, grader, journal, calls)):
            if not found:
                path = run.journal_dir / f"{journal}-kept.jsonl"
                writer = stack.enter_context(JournalWriter(path))
            if key_of(verdict) not in found:
                found.add(key_of(verdict))
                writer.append(verdict)
    return found


def _copied_reply(match: Match, kept: Kept, method: int) -> Record:
    reply = match.as_reused(kept.reply, kept.key)
    reply.pop("turn", None)
    reply.pop("continues", None)
    if reply["kind"] == "imported" and (order := reply.pop("option_order", None)):
        # The messages are the same, so each option has its old place, but perhaps a new id.
        before = match.source.study.design.shown(*key_of(kept.reply)[1:])
        now = match.study.design.shown(*kept.key[1:])
        if len(before) == len(now):
            new_id = {old.id: new.id for old, new in zip(before, now, strict=True)}
            reply["option_order"] = [new_id[option_id] for option_id in order]
    if match.study.design.turns(*kept.key[1:3]) > 1:
        reply["turn"] = kept.turn
        if not kept.is_last and (kept.reply.get("continues") or quoted_reply(reply, method)):
            reply["continues"] = True
    return reply


def _corrections(match: Match) -> Iterator[Correction]:
    """Yields the corrections whose reply, format and options are unchanged."""
    old, new = match.source.study.design, match.study.design
    for record in match.source.journal("corrections*"):
        if record["kind"] != "correction":
            continue
        before, key = key_of(record), match.samples.get(key_of(record))
        if key is None or key not in match.finished:
            continue
        readings = [
            (design.reply_format(*at[1:3]), design.shown(*at[1:]), design.followups(*at[1:]))
            for design, at in ((old, before), (new, key))
        ]
        if readings[0] == readings[1]:
            correction = match.as_reused(record, key)
            correction.pop("graded", None)
            yield correction
