"""Reads replies that were collected elsewhere, from a table or from other tools' logs."""

import json
import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from ...schemas import limits
from ...schemas.errors import InputError
from ...schemas.journal import ImportedReply, key_of
from ...schemas.phrases import quoted, suggestion
from ...schemas.samples import SampleKey
from ...schemas.study import Study
from ..tables.cells import column_name, tidy, whole_number
from ..tables.sample_keys import KeyReader, require_columns
from ..tables.table_file import Row, TableFile
from ..tables.text_file import check_file, open_text
from .inspect_log import archive_log, inspect_log, is_eval_archive, is_inspect_log
from .logged_replies import Log, LoggedReply, LogMatcher, OtherOptionsError
from .promptfoo_output import is_promptfoo_output, promptfoo_log

_MAPPING = ". To take a column under another name, add for example --column text=response"
_SECONDS_SINCE_1970 = re.compile(r"[0-9]{10}(\.[0-9]+)?")
_YEAR_FIRST = re.compile(r"^([0-9]{4})[/.-]([0-9]{1,2})[/.-]([0-9]{1,2})")


def read_replies(
    path: Path,
    study: Study,
    fault_in: Callable[[ImportedReply], str | None] | None = None,
    columns: Mapping[str, str] | None = None,
) -> Iterator[ImportedReply]:
    """Yields the valid rows, and then raises InputError if any row was invalid."""
    table = reply_table(Path(path), study, columns or {})
    keys = KeyReader(table, study)
    design = study.design
    line_of = defaultdict[int | None, "array[int]"](lambda: array("I", [0]) * study.planned_samples)
    rows, has_replies = 0, False
    for number, row in table.rows():
        if (rows := rows + 1) == 1:
            require_columns(table, [*keys.needed, "text"], "" if fault_in else _MAPPING)
        key = keys.key(number, row)
        text, collected_at = _text(table, number, row), _time(table, number, row)
        has_replies = has_replies or bool(text or row.get("finish_reason"))
        if key is None:
            continue
        position, turns = design.position(key) or 0, design.turns(key.item_id, key.framing_id)
        turn = _turn(table, number, row, turns) if design.has_followups else None
        if first := line_of[turn][position]:
            sample = ", ".join(map(str, key))
            cause = f"repeats the sample ({sample}) of {table.place(first)}"
            table.refuse(number, "", f"{cause}. Remove one, or give each its own session")
            continue
        line_of[turn][position] = number
        reply: ImportedReply = {
            "kind": "imported",
            "model_id": key.model_id,
            "item_id": key.item_id,
            "framing_id": key.framing_id,
            "session": key.session,
            "text": text,
            "finish_reason": tidy(row.get("finish_reason")) or None,
            "disclosed_model": tidy(row.get("disclosed_model")) or None,
            "collected_at": collected_at,
        }
        if turn and turns > 1:
            reply.update({"turn": turn, "continues": turn < turns})
        table.note_prompt(number, reply)
        if fault_in and (fault := fault_in(reply)):
            table.refuse(number, "text", fault)
        yield reply
    if table.problems:
        raise InputError(table.problems)
    if not rows:
        raise table.stopped("", "has no replies")
    if rows > 1 and not (has_replies or table.is_json or fault_in):
        raise table.stopped("", f"has nothing in its column text{_MAPPING}")


def _text(table: TableFile, number: int, row: Row) -> str:
    table.refuse_error_cells(number, row, ["text"])
    text = row.get("text")
    if isinstance(text, str):
        return text
    if text is not None:
        table.refuse(number, "text", "takes the reply as one string, exactly as the model wrote it")
    elif table.is_json and "text" not in row:
        table.refuse(number, "text", 'is missing. Write "" for an empty reply')
    return ""


def _turn(table: TableFile, number: int, row: Row, turns: int) -> int:
    """Returns a row's turn. A reply without one is the last of its conversation."""
    text = tidy(row.get("turn"))
    turn = whole_number(text) if text else turns
    if turn is None or not 1 <= turn <= turns:
        table.refuse(number, "turn", f"takes 1 to {turns}, this sample's turns, not {quoted(text)}")
    return turn or turns


def _time(table: TableFile, number: int, row: Row) -> float | None:
    if not (text := tidy(row.get("collected_at"))):
        return None
    if _SECONDS_SINCE_1970.fullmatch(text):
        return float(text)
    iso = _YEAR_FIRST.sub(lambda day: f"{day[1]}-{day[2]:0>2}-{day[3]:0>2}", text)
    try:
        moment = datetime.fromisoformat(iso.removesuffix(" UTC"))
        return (moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    except (ValueError, OverflowError):
        cause = f"takes a time with the year first, such as 2026-03-01 09:30, not {quoted(text)}"
        table.refuse(number, "collected_at", cause)
        return None


COLUMNS = (*SampleKey._fields, "text", "finish_reason", "disclosed_model", "collected_at")
_JSON_LOGS = ((is_inspect_log, inspect_log), (is_promptfoo_output, promptfoo_log))
_MAY_BE_LOG = re.compile(rb'\s*\{.*"(eval|results)"\s*:\s*\{', re.DOTALL)
_TAKEN = "import takes a table of replies, Inspect AI's logs, and promptfoo's JSON output"


class ReplyTable(TableFile):
    """A table of replies. `renamed` gives the file's own names for the usual columns."""

    def __init__(self, path: Path, renamed: Mapping[str, str]) -> None:
        super().__init__(path, {*COLUMNS, *renamed.values()})
        self._renamed = renamed

    def place(self, number: int, column: str = "") -> str:
        return super().place(number, self._renamed.get(column, column))

    def rows(self) -> Iterator[tuple[int, Row]]:
        return self._with_usual_names() if self._renamed else super().rows()

    def _with_usual_names(self) -> Iterator[tuple[int, Row]]:
        for number, row in super().rows():
            for name, column in self._renamed.items():
                if column not in self.columns:
                    hint = suggestion(column, self.columns)
                    raise self.stopped("", f"has no column {column} to take {name} from. {hint}")
            self.columns += [name for name in self._renamed if name not in self.columns]
            rest = {name: cell for name, cell in row.items() if name not in self._renamed}
            yield number, rest | {n: row[c] for n, c in self._renamed.items() if c in row}

    def note_prompt(self, number: int, reply: ImportedReply) -> None:
        """Adds to the latest row's reply how it was asked. A plain table does not show that."""


class LogTable(ReplyTable):
    def __init__(
        self, path: Path, logs: Iterator[tuple[str, LoggedReply]], matcher: LogMatcher
    ) -> None:
        super().__init__(path, {})
        self._logs, self._matcher, self._places = logs, matcher, list[str]()
        self.columns, self.is_json = list(COLUMNS), True

    def place(self, number: int, column: str = "") -> str:
        return self._places[number - 1] + (f", {column}" if column else "")

    def rows(self) -> Iterator[tuple[int, Row]]:
        for name, reply in self._logs:
            self._places.append(f"{name}, {reply.place}" if self.path.is_dir() else reply.place)
            self._latest = self._matcher.without_examples(reply)
            yield len(self._places), self._matcher.row(self._latest)

    def note_prompt(self, number: int, reply: ImportedReply) -> None:
        key = key_of(reply)
        if cause := self._matcher.fault_in(self._latest, key):
            self.refuse(number, "", cause)
        reply["as_frozen"] = self._matcher.was_asked_as_frozen(self._latest, key)
        try:
            if not cause and (order := self._matcher.option_order(self._latest, key)):
                reply["option_order"] = order
        except OtherOptionsError as error:
            self.refuse(number, "", str(error))


def reply_table(path: Path, study: Study, columns: Mapping[str, str]) -> ReplyTable:
    """Opens a file of replies, a log, or a folder of logs."""
    renamed = {column_name(name): column_name(column) for name, column in columns.items()}
    known = [*COLUMNS, "turn", *map(column_name, study.factors)]
    for name in renamed.keys() - known:
        raise InputError.at("", "--column", f"{name} is not one of {', '.join(known)}")
    if path.is_dir():
        return LogTable(path, _in_folder(path), LogMatcher(study, renamed))
    if (log := _log_in(path)) is None:
        return ReplyTable(path, renamed)
    return LogTable(path, _replies_of(path, log), LogMatcher(study, renamed))


def _in_folder(folder: Path) -> Iterator[tuple[str, LoggedReply]]:
    paths = sorted(path for path in folder.iterdir() if path.suffix in (".eval", ".json"))
    newest: dict[object, tuple[tuple[float, ...], Path]] = {}
    for path in paths:
        if log := _log_in(path):
            task = log.task or path
            newest[task] = max((log.recency, path), newest.get(task, ((), path)))
    if not newest:
        raise InputError.at(folder, "", f"is a folder with no log in it. {_TAKEN}")
    # Each log is read again, so that only one is in memory at a time.
    for path in sorted(path for _, path in newest.values()):
        if log := _log_in(path):
            yield from _replies_of(path, log)


def _log_in(path: Path) -> Log | None:
    """Returns None unless the file is another tool's log."""
    start = check_file(path)
    if start.startswith(b"PK\x03\x04"):
        return archive_log(path) if is_eval_archive(path) else None
    if not _MAY_BE_LOG.match(start.removeprefix(b"\xef\xbb\xbf")):
        return None
    check_file(path, limits.LOG_BYTES)
    with open_text(path) as file:
        try:
            document = json.load(file)
        except (json.JSONDecodeError, RecursionError) as error:
            if getattr(error, "msg", "") == "Extra data":  # one object to a line
                return None
            raise InputError.at(path, "", f"is not whole JSON ({error})") from None
    with _known_layout(path):
        return next((read(document) for fits, read in _JSON_LOGS if fits(document)), None)


def _replies_of(path: Path, log: Log) -> Iterator[tuple[str, LoggedReply]]:
    with _known_layout(path):
        yield from ((path.name, reply) for reply in log.replies)


@contextmanager
def _known_layout(path: Path) -> Iterator[None]:
    try:
        yield
    except (LookupError, TypeError, AttributeError, ValueError) as error:
        cause = f"is a log in a layout that panelist does not know ({error!r})"
        raise InputError.at(path, "", cause) from None
