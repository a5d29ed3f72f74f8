"""The columns by which a row of a reply or grade file names its sample."""

from ..schemas.study import SampleKey, Study
from .cells import tidy, whole_number
from .table_file import Row, TableFile
from .wording import listed, quoted, suggestion


class KeyReader:
    def __init__(self, table: TableFile, study: Study) -> None:
        self._table, self._sessions = table, study.sessions
        self._positions = {
            "model_id": {model.id: at for at, model in enumerate(study.models)},
            "item_id": {item.id: at for at, item in enumerate(study.items)},
            "framing_id": {framing.id: at for at, framing in enumerate(study.framings)},
        }
        self._models, self._items, self._framings = self._positions.values()
        self._only_framing = study.framings[0].id if len(study.framings) == 1 else None
        self._session_of = {str(number): number for number in range(1, study.sessions + 1)}
        self._causes: dict[tuple[str, str], str] = {}
        self.needed = ["model_id", "item_id"]
        self.needed += ["framing_id"] * (len(study.framings) > 1)
        self.needed += ["session"] * (study.sessions > 1)

    def key(self, number: int, row: Row) -> SampleKey | None:
        """None if the row names no planned sample; the table then holds the reasons."""
        model = self._known(number, row, "model_id")
        item = self._known(number, row, "item_id")
        framing = self._known(number, row, "framing_id", self._only_framing)
        session = self._session(number, row.get("session"))
        if model and item and framing and session:
            return SampleKey(model, item, framing, session)
        return None

    def position(self, key: SampleKey) -> int:
        """Where the sample stands among all that are planned."""
        cell = self._models[key.model_id] * len(self._items) + self._items[key.item_id]
        cell = cell * len(self._framings) + self._framings[key.framing_id]
        return cell * self._sessions + key.session - 1

    def _known(self, number: int, row: Row, column: str, only: str | None = None) -> str | None:
        known, given = self._positions[column], row.get(column)
        if isinstance(given, str) and given in known:
            return given
        name = tidy(given) or only or ""
        if name in known:
            return name
        if (column, name) not in self._causes:
            unknown = f"{quoted(name)} is not in the study. {suggestion(name, known)}"
            self._causes[column, name] = unknown if name else "is missing"
        self._table.refuse(number, column, self._causes[column, name])
        return None

    def _session(self, number: int, given: object) -> int | None:
        text = tidy(given) or ("1" if self._sessions == 1 else "")
        session = self._session_of.get(text) or self._session_of.get(str(whole_number(text)))
        if session is None:
            wrong = f"takes 1 to {self._sessions}, the study's sessions, not {quoted(text)}"
            self._table.refuse(number, "session", wrong if text else "is missing")
        return session


def require_columns(table: TableFile, needed: list[str]) -> None:
    if missing := [name for name in needed if name not in table.columns]:
        found = f"Its columns are {listed(table.columns)}" if table.has_header else "Add a header"
        raise table.stopped("", f"has no column {listed(missing)}. {found}")
