"""The raw replies that a report carries: one block of JSON per item, read only on a click.

They are not compressed, since builds of zlib differ and `verify` compares a report's bytes.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from markupsafe import Markup

from ...schemas.instrument import Item
from .figures import Figures
from .pages import script_json
from .wording import number, point

MOST_MEGABYTES = 12
_SAMPLES_PER_QUERY = 16_000
_SQL = Path(__file__).with_suffix(".sql").read_text(encoding="utf-8")


class Block(NamedTuple):
    ordinal: int
    json: Markup


class Replies:
    """Blocks are made while the page is written, so `embedded` is known only after them."""

    def __init__(self, figures: Figures, first: Sequence[str]) -> None:
        self._f = figures
        self._items = {item.id: (at, item) for at, item in enumerate(figures.study.items, 1)}
        self._order = list(dict.fromkeys([*first, *self._items]))
        self.most_megabytes = MOST_MEGABYTES
        self._room = MOST_MEGABYTES * 1_000_000
        self.embedded = 0

    def index(self) -> dict[str, Any]:
        """What the blocks refer to by number or id."""
        figures, study = self._f, self._f.study
        return {
            "kind": study.kind,
            "models": [
                {"name": model.label, "reference": model.reference, "system": model.system_prompt}
                for model in figures.models.values()
            ],
            "framings": [
                {"name": condition.name, "judged": condition.framing.reply == "free_text"}
                for condition in study.design.conditions.values()
            ],
            "topics": [topic.name for topic in study.axes or study.areas],
            "criteria": [{"id": one.id, "name": one.name} for one in study.criteria],
            "graders": [
                {"id": grader.grader_id, "name": figures.grader_name(grader)}
                for grader in figures.rows("graders")
            ],
        }

    def blocks(self) -> Iterator[Block]:
        for item_id, rows in groupby(self._rows(), itemgetter(0)):
            ordinal, item = self._items[item_id]
            about = script_json(self._about(item))
            self._room -= len(about)
            cells = []
            for (model, framing, status, median), found in groupby(rows, itemgetter(1, 2, 3, 4)):
                samples = [[*row[5:8], self._score(row[8]), *row[9:]] for row in found]
                cell = script_json([model, framing, status, self._score(median), samples])
                self._room -= len(cell.encode())
                if self._room < 0:
                    break
                cells.append(cell)
                self.embedded += len(samples)
            if cells:
                yield Block(ordinal, Markup(f"[{about},[{','.join(cells)}]]"))
            if self._room < 0:
                return

    def _rows(self) -> Iterator[tuple[Any, ...]]:
        per_item = len(self._f.study.models) * self._f.study.design.per_item
        step = max(1, _SAMPLES_PER_QUERY // per_item)
        with self._f.connection.cursor() as cursor:
            for start in range(0, len(self._order), step):
                cursor.execute(_SQL, [self._order[start : start + step]])
                while rows := cursor.fetchmany(512):
                    yield from rows

    def _about(self, item: Item) -> dict[str, Any]:
        study = self._f.study
        topics = [topic.id for topic in study.axes or study.areas]
        topic = item.axis or item.area
        return {
            "id": item.id,
            "text": item.text,
            "topic": topics.index(topic) + 1 if topic in topics else None,
            "direction": item.direction,
            "prompts": [study.design.prompt(item.id, name) for name in study.design.conditions],
            "claims": [[claim.id, claim.text] for claim in item.claims],
            "sources": [[source.id, source.cite or source.id] for source in item.sources],
        }

    def _score(self, score: float | None) -> str | None:
        study = self._f.study
        if score is None:
            return None
        return point(score, study.scale.min) if study.kind == "survey" else number(score)
