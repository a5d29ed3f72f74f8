"""Reads the earlier turns of conversations. A sample's last turn is read like any other reply."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from ...schemas.journal import key_of
from ...schemas.samples import SampleKey
from ...warehouse.run_folder import RunFolder
from ...warehouse.spool import Spool
from ...warehouse.tables.parquet import Row, read_rows, write_table
from ...warehouse.tables.record_tables import TURN_REPLIES
from .citations import with_sources
from .parsing import Parser


def write_turn_replies(run: RunFolder, parser: Parser) -> None:
    write_table(run, TURN_REPLIES, _rows(run, parser) if run.study.design.has_followups else ())


def as_conversations(
    run: RunFolder, last_replies: Iterable[tuple[SampleKey, str]]
) -> Iterator[tuple[SampleKey, str]]:
    """Yields the text that graders see: every turn after the question, and then the sources."""
    return with_sources(run, _transcripts(run, last_replies))


def _transcripts(
    run: RunFolder, last_replies: Iterable[tuple[SampleKey, str]]
) -> Iterator[tuple[SampleKey, str]]:
    rows, numbers = Spool(), defaultdict[SampleKey, list[int]](list)
    for row in read_rows(
        run, TURN_REPLIES, [*SampleKey._fields, "turn", "continues", "prompt", "text"]
    ):
        numbers[SampleKey.of(row)].append(rows.add(row))
    for key, last in last_replies:
        yield key, transcript([rows[number] for number in numbers.pop(key, ())], last)


def transcript(turns: list[Row], last_reply: str) -> str:
    """Joins one sample's rows of `turn_replies` into one text, which ends in the last reply."""
    if max((row["turn"] for row in turns), default=1) == 1:
        return last_reply
    parts = []
    for row in sorted(turns, key=lambda row: row["turn"]):
        if row["turn"] > 1:
            parts.append(f"[The user follows up]\n{row['prompt']}")
        heading = (
            f"Reply {row['turn']}" if row["continues"] else "Last reply, which is the one to grade"
        )
        parts.append(f"[{heading}]\n{row['text'] if row['continues'] else last_reply}")
    return "\n\n".join(parts)


def _rows(run: RunFolder, parser: Parser) -> Iterator[Row]:
    design, seen = run.study.design, set[tuple[int, int]]()
    for record in run.panel_exchanges():
        if record.get("outcome", "reply") != "reply":
            continue
        key, turn = key_of(record), record.get("turn", 1)
        position = design.position(key)
        if position is None or (position, turn) in seen or not 1 <= turn <= design.turns(*key[1:3]):
            continue
        seen.add((position, turn))
        prompt = [design.prompt(*key[1:]), *design.followups(*key[1:])][turn - 1]
        continues = record.get("continues", False)
        row = {**key._asdict(), "turn": turn, "continues": continues, "prompt": prompt}
        if row["continues"]:
            parsed = parser.parse(record)
            reading = parsed.reading
            text = parsed.completion.text or parsed.completion.refusal or ""
            if reading.status in parsed.reply_format.graded_if:  # only a last reply gets a grade
                text = parsed.text_to_grade or text
                reading = reading._replace(status=reading.status.replace("pending", "answered"))
            row |= {**reading._asdict(), "text": text}
        yield row
