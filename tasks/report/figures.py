"""Looks up one run's figures in its views."""

from collections import Counter, namedtuple
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from operator import attrgetter
from typing import Any

from duckdb import DuckDBPyConnection

from ...schemas.parts.instrument import POOLED
from ...schemas.samples import KEY_COLUMNS, STATUSES
from ...warehouse.queries.database import Binder, workspace
from ...warehouse.records.pricing import list_prices_used
from ...warehouse.run_folder import RunFolder
from .compare.models import History
from .shape import shape_of
from .text.language import _
from .text.wording import listing

# A named tuple with the columns of its query.
Row = Any

# Past these a table shows its first rows, and says where the rest are.
MOST_ROWS = 300
MOST_GRID_CELLS = 6000


class Figures:
    def __init__(self, run: RunFolder, connection: DuckDBPyConnection, history: History) -> None:
        self.run, self.history = run, history
        self.study, self.record, self.tables = run.study, run.record, Binder(connection, run)
        self.shape = shape_of(run.study)
        self.list_prices = list_prices_used(run)
        self.noun = self.shape.noun
        self._fetched: dict[tuple[str, str], list[Row]] = {}
        self._keyed: dict[tuple[str, ...], dict[Any, Row]] = {}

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
        if (asked := (view, *key)) not in self._keyed:
            self._keyed[asked] = by_key(self.rows(view), *key)
        return self._keyed[asked]

    def by_framing(self, view: str, *key: str) -> dict[Any, Row]:
        """Like `keyed`. With factors there are too many conditions, so it has only pooled rows."""
        pooled = f"{view} where framing_id = '{POOLED}'"
        return self.keyed(pooled if self.shape.crossed else view, *key)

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

    @cached_property
    def ordered_models(self) -> list[Row]:
        """The models by rank, with the references last. Without ranks, in the study's order."""
        ranked = [self.models[row.model_id] for row in self.rows("leaderboard")]
        return sorted(ranked, key=attrgetter("reference")) or list(self.models.values())

    @cached_property
    def habits(self) -> dict[str, str]:
        """The `style` of each model that answers by habit, and so has no position."""
        return {row.model_id: row.style for row in self.pooled("response_styles") if row.style}

    @cached_property
    def scorers(self) -> Counter[str]:
        """How many items each scorer has."""
        return Counter(map(self.study.design.scorer_of, self.study.items))

    @cached_property
    def places(self) -> dict[str, dict[str, int]]:
        """The place of each model, item, framing, topic and criterion in the study, from 1."""
        study = self.study
        parts: dict[str, Iterable[Any]] = {
            "model": study.models,
            "item": study.items,
            "framing": study.design.conditions.values(),
            "topic": study.axes or study.areas,
            "criterion": study.criteria,
        }
        return {
            kind: {one.id: n for n, one in enumerate(found, 1)} for kind, found in parts.items()
        }

    @cached_property
    def framings(self) -> dict[str, Row]:
        return self.keyed("framings", "framing_id")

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
        """Those that have an item, which in a pilot may be few."""
        asked = {item.axis for item in self.study.items}
        return {axis.axis_id: axis for axis in self.rows("axes") if axis.axis_id in asked}

    @cached_property
    def groups(self) -> list[str]:
        return list(dict.fromkeys(model.group_id for model in self.panel if model.group_id))

    @cached_property
    def samples(self) -> Row:
        return self.total("sample_counts", "samples", *STATUSES, "lenient", "judged")

    @cached_property
    def corrected(self) -> int:
        return int(self.total("readings", "samples", where="read_by = 'correction'").samples)

    @cached_property
    def waiting(self) -> int:
        """The replies that are still to be asked or graded."""
        return int(self.total("leaderboard", "pending").pending or self.samples.pending)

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

    def grader_name(self, grader: Row) -> str:
        if not grader.human:
            return _("{name} (a model)", name=grader.model)
        return _("{name} (a person)", name=grader.name) if grader.name else _("A person, not named")


@contextmanager
def figures_of(run: RunFolder, history: History | None = None) -> Iterator[Figures]:
    with workspace() as connection:
        yield Figures(run, connection, history or History())


def _rows_of(cursor: DuckDBPyConnection) -> Iterator[Row]:
    """Floats lose their last bits, so that equal figures tie on every machine."""
    names = [column[0] for column in cursor.description]
    # Every table has `run_id`, so a join repeats that name.
    row: Any = namedtuple("Row", names, rename=True)  # type: ignore[misc]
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
