"""Counts the replies of an older run that today's method would read otherwise."""

from ...schemas.errors import InputError
from ...schemas.journal import key_of
from ...schemas.versions import METHOD_VERSION
from ...warehouse.records.ledger import Ledger
from ...warehouse.run_folder import RunFolder
from .corrections import corrections_of
from .parsing import Parsed, Parser


def count_read_otherwise(run: RunFolder) -> int | None:
    """Returns None for a run of today's method, and for one that cannot be read by both."""
    if not 1 <= run.record.method_version < METHOD_VERSION:
        return None
    own, today, corrected = Parser(run), Parser(run, METHOD_VERSION), corrections_of(run)
    replies = filter(None, map(Ledger(run).note, run.journal("panel*")))
    try:
        return sum(
            _outcome(own.parse(reply)) != _outcome(today.parse(reply))
            for reply in replies
            if key_of(reply) not in corrected
        )
    except InputError:
        return None


def rereading_notice(count: int | None) -> str | None:
    if not count:
        return None
    return (
        "This run keeps the readings of an earlier method. Today's would read "
        f"{count:,} {'reply' if count == 1 else 'replies'} otherwise. "
        "`panelist rebuild --reclassify` moves runs to it, and lists what changes."
    )


def _outcome(parsed: Parsed) -> tuple[object, ...]:
    """Returns what is compared. A text answer is left out, as methods spell it differently."""
    reading, key = parsed.reading, parsed.asked.key
    number = reading.answer if key and key.match == "number" else None
    return reading.status, reading.option_id, reading.score, reading.right, number
