"""One run's views as rows for templates. It looks figures up, and computes none."""

from collections import namedtuple
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from operator import attrgetter
from typing import Any, NamedTuple

from duckdb import DuckDBPyConnection

from ...schemas.parts.instrument import POOLED
from ...schemas.samples import KEY_COLUMNS
from ...warehouse.queries.database import Binder, workspace
from ...warehouse.records.pricing import list_prices_used
from ...warehouse.run_folder import RunFolder
from .shape import shape_of
from .text.language import _, ngettext
from .text.wording import listing

# A named tuple with the columns of its query.
Row = Any

COLOURS = 8
# Past these a table shows its first rows, and says where the rest are.
MOST_ROWS = 300
MOST_GRID_CELLS = 6000


class Figures:
    def __init__(self, run: RunFolder, connection: DuckDBPyConnection) -> None:
        self.study, self.record, self.tables = run.study, run.record, Binder(connection, run)
        self.shape = shape_of(run.study)
        self.list_prices = list_prices_used(run)
        self.noun = self.shape.noun
        self._fetched: dict[tuple[str, str], list[Row]] = {}

    def query(self, sql: str, *values: object) -> list[Row]:
        if (asked := (sql, repr(values))) not in self._fetched:
            self._fetched[asked] = list(_rows_of(self.tables.ready_for(sql).execute(sql, values)))
        return self._fetched[asked]

    def each(self, sql: str, *values: object) -> Iterator[Row]:
        """Like `query`, for rows that may be too many to hold."""
        with self.tables.ready_for(sql).cursor() as cursor:
            yield from _rows_of(cursor.execute(sql, values))

    def rows(self, view: str) -> list[Row]:
        return self.query(f"from {view}")

    def keyed(self, view: str, *key: str) -> dict[Any, Row]:
        return by_key(self.rows(view), *key)

    def by_column(self, view: str, *key: str) -> dict[Any, Row]:
        """Like `keyed`, for the pooled rows and those of the framings in `columns`."""
        return by_key(self.pooled(view) if self.shape.crossed else self.rows(view), *key)

    def pooled(self, view: str) -> list[Row]:
        return self.query(f"from {view} where framing_id = '{POOLED}'")

    def total(self, view: str, *counts: str, where: str = "true") -> Row:
        """Counts added up over the rows of a view."""
        sums = ", ".join(f"coalesce(sum({name}), 0)::bigint as {name}" for name in counts)
        return self.query(f"select {sums} from {view} where {where}")[0]

    @cached_property
    def models(self) -> dict[str, Row]:
        return self.keyed("models", "model_id")

    @cached_property
    def panel(self) -> list[Row]:
        return [model for model in self.models.values() if not model.reference]

    @cached_property
    def references(self) -> list[Row]:
        return [model for model in self.models.values() if model.reference]

    @property
    def with_references(self) -> str:
        """What goes beside a figure that counts more models than the panel has."""
        if not (self.references and self.panel):
            return ""
        return _(
            "This counts all {models} models, with {references}.",
            models=len(self.models),
            references=self._the_references,
        )

    @property
    def without_references(self) -> str:
        """What goes beside a figure about the panel alone."""
        return (
            _("This leaves out {references}.", references=self._the_references)
            if self.references
            else ""
        )

    @property
    def _the_references(self) -> str:
        return ngettext(
            "the reference {models}",
            "the references {models}",
            len(self.references),
            models=self.names(self.references),
        )

    @cached_property
    def framings(self) -> dict[str, Row]:
        return self.keyed("framings", "framing_id")

    @cached_property
    def columns(self) -> list[Row]:
        """The framings that tables have a column for. With factors, one stands for them all."""
        if not self.shape.crossed:
            return list(self.framings.values())
        first = next(iter(self.framings.values()))
        return [first._replace(framing_id=POOLED, ordinal=0, label=_("All conditions"), reply=None)]

    @cached_property
    def levels(self) -> dict[Any, Row]:
        """By factor and level, numbered through all factors."""
        rows = self.query(
            """select factor, level, row_number() over (order by factor_ordinal, level_ordinal) as n
            from (select distinct * exclude (framing_id) from conditions) order by n"""
        )
        return by_key(rows, "factor", "level")

    @cached_property
    def axes(self) -> dict[str, Row]:
        return self.keyed("axes", "axis_id")

    @cached_property
    def groups(self) -> list[str]:
        return list(dict.fromkeys(model.group_id for model in self.panel if model.group_id))

    @cached_property
    def samples(self) -> Row:
        statuses = ("answered", "declined", "malformed", "empty", "transport", "pending")
        return self.total("sample_counts", "samples", *statuses, "lenient", "judged")

    @cached_property
    def corrected(self) -> int:
        return int(self.total("readings", "samples", where="read_by = 'correction'").samples)

    @cached_property
    def passes(self) -> Row:
        """The open answers, and how many of them both graders have marked."""
        return self.query(
            f"""select (select count(*) from replies where gradable) as answers, count(*) as twice
            from (select distinct {KEY_COLUMNS} from final_grades where second_level is not null)"""
        )[0]

    @cached_property
    def sources(self) -> list[Row]:
        """The replies by how they came to the run."""
        return self.query(
            """select origin, reused_from, exchanged, sum(samples)::bigint as samples,
                min(first_at) as first_at, max(last_at) as last_at
            from origins group by all order by all"""
        )

    @cached_property
    def collected(self) -> Row:
        return self.query(
            """select min(collected_at) as first_at, max(collected_at) as last_at,
                count(*) filter (text is not null and collected_at is null) as undated
            from samples"""
        )[0]

    @cached_property
    def calls(self) -> Row:
        return self.query(
            """select sum(attempts)::bigint as attempts, sum(unpriced)::bigint as unpriced,
                sum(cost_usd) as usd,
                (select count(*) from attempts where role != 'panel' and reused_from is not null)
                    as kept_verdicts
            from costs"""
        )[0]

    def names(self, rows: Iterable[Row], most: int = 3) -> str:
        """The models of some rows, each once."""
        ids = dict.fromkeys(row.model_id for row in rows)
        return listing((self.models[model_id].label for model_id in ids), most)

    def colour(self, model: Row) -> str:
        if model.group_id in self.groups:
            return self.group_colour(model.group_id)
        return "plain" if self.groups or model.reference else "c0"

    def group_colour(self, group_id: str) -> str:
        return f"c{self.groups.index(group_id) % COLOURS}"

    def grader_name(self, grader: Row) -> str:
        if not grader.human:
            return _("{name} (a model)", name=grader.model)
        return _("{name} (a person)", name=grader.name) if grader.name else _("A person, not named")


@contextmanager
def figures_of(run: RunFolder) -> Iterator[Figures]:
    with workspace() as connection:
        yield Figures(run, connection)


def _rows_of(cursor: DuckDBPyConnection) -> Iterator[Row]:
    """Floats lose their last bits, so that equal figures tie on every machine."""
    row: Any = namedtuple("Row", [column[0] for column in cursor.description])  # type: ignore[misc]
    while some := cursor.fetchmany(2048):
        for found in some:
            yield row._make(round(v, 9) if isinstance(v, float) else v for v in found)


def by_key(rows: Iterable[Row], *key: str) -> dict[Any, Row]:
    if len(key) == 1:
        return {getattr(row, key[0]): row for row in rows}
    return {tuple(getattr(row, column) for column in key): row for row in rows}


def grouped(rows: Iterable[Row], *key: str) -> dict[Any, list[Row]]:
    groups: dict[Any, list[Row]] = {}
    key_of = attrgetter(*key)
    for row in rows:
        groups.setdefault(key_of(row), []).append(row)
    return groups


class Extremes(NamedTuple):
    """The rows that share the highest value, and those that share the lowest."""

    top: list[Row]
    bottom: list[Row]


def extremes(rows: Iterable[Row], value: Callable[[Row], float | None]) -> Extremes | None:
    """None unless the values differ."""
    known = [(found, row) for row in rows if (found := value(row)) is not None]
    values = {found for found, _row in known}
    if len(values) < 2:
        return None
    ends = (max(values), min(values))
    return Extremes(*([row for found, row in known if found == end] for end in ends))
