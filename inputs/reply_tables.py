"""What `import` reads, as one table: a file with its own column names, or other tools' logs."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from ..schemas import limits
from ..schemas.errors import InputError
from ..schemas.phrases import suggestion
from ..schemas.samples import SampleKey
from ..schemas.study import Study
from .cells import column_name
from .inspect_log import archive_replies, inspect_replies, is_eval_archive, is_inspect_log
from .logged_replies import LoggedReply, LogMatcher
from .promptfoo_output import is_promptfoo_output, promptfoo_replies
from .table_file import Row, TableFile
from .text_file import check_file, open_text

COLUMNS = (*SampleKey._fields, "text", "finish_reason", "disclosed_model", "collected_at")
_JSON_LOGS = ((is_inspect_log, inspect_replies), (is_promptfoo_output, promptfoo_replies))
_MAY_BE_LOG = re.compile(rb'\s*\{.*"(eval|results)"\s*:\s*\{', re.DOTALL)
_TAKEN = "import takes a table of replies, Inspect AI's logs, and promptfoo's JSON output"


class ReplyTable(TableFile):
    """`renamed` gives the file's name for some of the usual columns."""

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

    def as_frozen(self, number: int, key: SampleKey) -> bool | None:
        """Whether the latest row's reply had the study's prompt. A plain table does not show it."""
        return None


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
            self._latest = reply
            yield len(self._places), self._matcher.row(reply)

    def as_frozen(self, number: int, key: SampleKey) -> bool | None:
        if cause := self._matcher.fault_in(self._latest, key):
            self.refuse(number, "", cause)
        return self._matcher.was_asked_as_frozen(self._latest, key)


def reply_table(path: Path, study: Study, columns: Mapping[str, str]) -> ReplyTable:
    """A folder stands for all the logs in it."""
    renamed = {column_name(name): column_name(column) for name, column in columns.items()}
    known = [*COLUMNS, "turn", *map(column_name, study.factors)]
    for name in renamed.keys() - known:
        raise InputError.at("", "--column", f"{name} is not one of {', '.join(known)}")
    if path.is_dir():
        return LogTable(path, _in_folder(path), LogMatcher(study, renamed))
    if (replies := _logged(path)) is None:
        return ReplyTable(path, renamed)
    return LogTable(path, ((path.name, one) for one in replies), LogMatcher(study, renamed))


def _in_folder(folder: Path) -> Iterator[tuple[str, LoggedReply]]:
    paths = sorted(path for path in folder.iterdir() if path.suffix in (".eval", ".json"))
    for path in paths:
        yield from ((path.name, reply) for reply in _logged(path) or ())
    if not paths:
        raise InputError.at(folder, "", f"is a folder with no log in it. {_TAKEN}")


def _logged(path: Path) -> Iterator[LoggedReply] | None:
    """None unless the file is another tool's log."""
    start = check_file(path)
    if start.startswith(b"PK\x03\x04"):
        return archive_replies(path) if is_eval_archive(path) else None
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
    found = (_guarded(path, read(document)) for fits, read in _JSON_LOGS if fits(document))
    return next(found, None)


def _guarded(path: Path, replies: Iterator[LoggedReply]) -> Iterator[LoggedReply]:
    try:
        yield from replies
    except (KeyError, TypeError, AttributeError, IndexError) as error:
        cause = f"is a log in a layout that panelist does not know ({error!r})"
        raise InputError.at(path, "", cause) from None
