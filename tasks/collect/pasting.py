"""Exports prompts for assistants that have no API, and imports the pasted replies."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ...inputs.replies.replies_file import read_replies
from ...providers.responses.completion import completion_of
from ...schemas.errors import InputError
from ...schemas.journal import ImportedReply, key_of
from ...schemas.samples import SampleKey
from ...schemas.text import dump_json
from ...warehouse.files import write_durably
from ...warehouse.records.ledger import Ledger
from ...warehouse.run_folder import RunFolder
from ...warehouse.sheets import LONGEST_CELL, SheetRow, write_sheet
from ..freeze.window import closing_time, window_has_closed

_TO_FILL_IN = ("text", "disclosed_model", "collected_at")
_WIDTHS = dict.fromkeys((*SampleKey._fields, "turn"), 12) | {"prompt": 70, "text": 70}


class Pasted(NamedTuple):
    """A file's rows: new replies, those that the run had already, and those left empty."""

    stored: int
    unchanged: int
    empty: int


def export_prompts(run: RunFolder, path: Path) -> int:
    """Writes a row for each turn that still lacks its reply. Returns their number."""
    _manual_models(run)
    if path.exists():
        cause = "exists, and may hold replies that are not imported yet. Choose another name"
        raise InputError.at(path, "", cause)
    lines = list(_lines(run))
    if not lines:
        raise InputError.at("", repr(run), "awaits no pasted reply")
    asked = [name for name in ("turn", "system_prompt") if any(line[name] for line in lines)]
    longest = max(len(line[name]) for line in lines for name in ("prompt", "system_prompt"))
    if longest > LONGEST_CELL and path.suffix.lower() == ".xlsx":
        cause = f"cannot hold a prompt of {longest:,} characters in a cell. Use a .csv file"
        raise InputError.at(path, "", cause)
    columns = [*SampleKey._fields, *asked, "prompt", *_TO_FILL_IN]
    write_sheet(path, columns, lines, _TO_FILL_IN, title="replies", widths=_WIDTHS)
    return len(lines)


def import_pasted(run: RunFolder, path: Path) -> Pasted:
    """Stores all of the file's new replies, or none. The caller holds the run's lock."""
    models, stored = _manual_models(run), _stored_texts(run)
    closed_at = closing_time(run) if window_has_closed(run) else None

    def fault_in(reply: ImportedReply) -> str | None:
        if not reply["text"].strip():
            return None
        if reply["model_id"] not in models:
            return f"{reply['model_id']} is not manual, so its replies come only from its calls"
        if (earlier := stored.get(_turn_of(reply))) is not None:
            is_same = earlier.split() == reply["text"].split()
            return None if is_same else "differs from the stored reply, which is never replaced"
        if closed_at and (reply["collected_at"] or closed_at) >= closed_at:
            return "comes after the window closed. If it was asked in time, give its collected_at"
        return None

    rows = list(read_replies(path, run.study, fault_in))
    filled = [reply for reply in rows if reply["text"].strip()]
    if new := [reply for reply in filled if _turn_of(reply) not in stored]:
        number = len(list(run.journal_dir.glob("panel-pasted-*.jsonl"))) + 1
        lines = b"".join(dump_json({**reply, "pasted": True}) + b"\n" for reply in new)
        write_durably(run.journal_dir / f"panel-pasted-{number:06}.jsonl", lines)
    return Pasted(len(new), len(filled) - len(new), len(rows) - len(filled))


def awaited_pastes(run: RunFolder) -> Counter[str]:
    """Returns how many samples of each manual model are pending."""
    if not (manual := [model.id for model in run.study.models if model.manual]):
        return Counter()
    ledger = Ledger.read(run)
    return Counter(key.model_id for model_id in manual for key in ledger.to_ask(model_id))


def _manual_models(run: RunFolder) -> list[str]:
    if manual := [model.id for model in run.study.models if model.manual]:
        return manual
    cause = "has no model with manual: true. For replies from elsewhere, see: panelist import -h"
    raise InputError.at("", repr(run), cause)


def _lines(run: RunFolder) -> Iterator[SheetRow]:
    design, ledger, stored = run.study.design, Ledger.read(run), _stored_texts(run)
    for key in (key for name in _manual_models(run) for key in ledger.without_reply(name)):
        prompts = [design.prompt(*key[1:]), *design.followups(*key[1:])]
        for turn, prompt in enumerate(prompts, 1):
            if (key, turn) not in stored:
                yield {
                    **{name: str(value) for name, value in key._asdict().items()},
                    "turn": str(turn) if design.has_followups else "",
                    "system_prompt": design.system_prompt(key) or "",
                    "prompt": prompt,
                }


def _stored_texts(run: RunFolder) -> dict[tuple[SampleKey, int], str]:
    models = run.study.design.models
    return {
        _turn_of(record): completion_of(record, run.record.method_version).text
        for record in run.journal("panel*")
        if record["kind"] == "imported" and models[record["model_id"]].manual
    }


def _turn_of(reply: ImportedReply) -> tuple[SampleKey, int]:
    return key_of(reply), reply.get("turn", 1)
