"""Reads the columns by which a row of a reply or grade file names its sample."""

from collections.abc import Collection

from ...schemas.parts.instrument import Framing
from ...schemas.phrases import listed, quoted, suggestion
from ...schemas.samples import SampleKey
from ...schemas.study import Study
from .cells import KnownNames, column_name, tidy, whole_number
from .file_kinds import known_export
from .table_file import Row, TableFile


class KeyReader:
    """Reads sample keys. A condition is given by its id, or by its framing and its levels."""

    def __init__(self, table: TableFile, study: Study) -> None:
        self._table, self._study, self._sessions = table, study, study.sessions
        self._design = study.design
        self._factors = {name: column_name(name) for name in study.factors}
        self._levels = {
            name: {one.id: one for one in levels} for name, levels in study.factors.items()
        }
        self._session_of = {str(number): number for number in range(1, study.sessions + 1)}
        self._names = {
            "model_id": KnownNames(self._design.models),
            "item_id": KnownNames(self._design.items),
            "framing_id": KnownNames(self._design.conditions),
            **{self._factors[name]: KnownNames(ids) for name, ids in self._levels.items()},
        }
        self._framings = KnownNames(framing.id for framing in study.framings)
        self._causes: dict[tuple[str, str], str] = {}

    @property
    def needed(self) -> list[str]:
        """The columns that the table must have. It is known once its first row is read."""
        has_factors = any(column in self._table.columns for column in self._factors.values())
        names_framing = len(self._design.conditions) > 1 and not has_factors
        return [
            "model_id",
            "item_id",
            *["framing_id"] * names_framing,
            *["session"] * (self._sessions > 1),
        ]

    def key(self, number: int, row: Row) -> SampleKey | None:
        """Returns None if the row names no planned sample; the table then holds the reasons."""
        model = self._known(number, row, "model_id", self._design.models)
        item = self._known(number, row, "item_id", self._design.items)
        condition = self._condition(number, row)
        session = self._session(number, row.get("session"))
        if model and item and condition and session:
            return SampleKey(model, item, condition, session)
        return None

    def _condition(self, number: int, row: Row) -> str | None:
        conditions, levels = self._design.conditions, {}
        for name, column in self._factors.items():
            if tidy(row.get(column)):
                if (level := self._known(number, row, column, self._levels[name])) is None:
                    return None
                levels[name] = level
        given = tidy(row.get("framing_id"))
        if not given and len(conditions) == 1 and not levels:
            return next(iter(conditions))
        if not levels:
            return self._known(number, row, "framing_id", conditions)
        given = self._names["framing_id"].find(given) or self._framings.find(given) or given
        if given in conditions:
            named = [given]
        else:
            framings = [one for one in self._study.framings if given in ("", one.id)]
            named = [self._id_under(framing, levels) for framing in framings]
        fits = [
            n for n in named if n in conditions and levels.items() <= conditions[n].levels.items()
        ]
        if len(fits) == 1:
            return fits[0]
        stated = listed(f"{name} {level}" for name, level in levels.items())
        if fits:
            cause = f"is needed, since {listed(fits)} all have {stated}"
        elif lacking := [
            name for name in self._factors if name not in levels and given not in conditions
        ]:
            cause = f"no condition has just {stated}. Give {listed(lacking)} too"
        else:
            cause = f"no condition {f'of {quoted(given)} ' * bool(given)}has {stated}"
        self._table.refuse(number, "framing_id", cause)
        return None

    def _id_under(self, framing: Framing, levels: dict[str, str]) -> str:
        """Builds a condition's id. A factor with one level need not be given."""
        only = {name: ids[0].id for name, ids in self._study.factors.items() if len(ids) == 1}
        crossed = (name for name in self._factors if name not in framing.levels)
        return ".".join([framing.id, *((only | levels).get(name, "") for name in crossed)])

    def _known(self, number: int, row: Row, column: str, known: Collection[str]) -> str | None:
        given = row.get(column)
        if isinstance(given, str) and given in known:
            return given
        if found := self._names[column].find(name := tidy(given)):
            return found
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


def require_columns(table: TableFile, needed: list[str], remedy: str = "") -> None:
    if missing := [name for name in needed if name not in table.columns]:
        found = f"Its columns are {listed(table.columns)}" if table.has_header else "Add a header"
        what = f"looks like {kind}, and " if (kind := known_export(table.columns)) else ""
        raise table.stopped("", f"{what}has no column {listed(missing)}. {found}{remedy}")
