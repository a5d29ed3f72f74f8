"""Encodes replies for the reply browser, which the report and the site share.

Replies come in blocks of JSON, which are read only when they are needed. They are not compressed
here, since builds of zlib differ and `verify` compares a report's bytes.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from markupsafe import Markup

from ...schemas.parts.instrument import Item
from ...schemas.parts.variants import Variants, text_at
from ...schemas.samples import SampleKey
from ...schemas.text import dump_json
from ...warehouse.tables.declaration import query_in
from .figures import Figures, grouped
from .pages import script_json
from .text.nouns import words_of_values
from .text.wording import brief, listing, point, quoted

MOST_MEGABYTES = 12
_SAMPLES_PER_QUERY = 16_000
_CHARACTERS_PER_QUERY = 24_000_000
_SQL = query_in(Path(__file__).with_suffix(".sql"))
# Fields that many replies share. A block has each such text once.
_SHARED_TEXTS = ("prompt", "system", "asked")

# A sample, with a key for each column of replies.sql.
Reply = dict[str, Any]


class Replies:
    """Reads a run's replies, and describes what they refer to."""

    def __init__(self, figures: Figures) -> None:
        self._f, self._study = figures, figures.study
        self._conditions = list(self._study.design.conditions.values())
        self.fields: list[str] = []

    def of_items(self, item_ids: Sequence[str]) -> Iterator[Reply]:
        """Yields the items' replies in that order, and then by model, framing and session."""
        per_item = len(self._study.models) * self._study.design.per_item
        characters = self._f.total("samples", "answer_length").answer_length
        fitting = _CHARACTERS_PER_QUERY * len(item_ids) // (characters or 1)
        step = max(1, min(_SAMPLES_PER_QUERY // per_item, fitting + 1))
        with self._f.tables.ready_for(_SQL).cursor() as cursor:
            for start in range(0, len(item_ids), step):
                cursor.execute(_SQL, [item_ids[start : start + step]])
                columns = [column[0] for column in cursor.description]
                self.fields = [name for name in columns if not name.startswith("_")]
                while rows := cursor.fetchmany(512):
                    yield from (self._worded(dict(zip(columns, row, strict=True))) for row in rows)

    def key_of(self, reply: Reply) -> SampleKey:
        model, item = self._study.models[reply["m"] - 1], self._study.items[reply["i"] - 1]
        return SampleKey(model.id, item.id, self._conditions[reply["f"] - 1].id, reply["s"])

    def index(self) -> dict[str, Any]:
        """Returns what replies refer to by number or id. Call it after reading them."""
        figures, study = self._f, self._study
        levels = grouped(figures.rows("conditions"), "framing_id")
        return {
            "fields": self.fields,
            "items": len(study.items),
            "sessions": study.sessions,
            "words": words_of_values(),
            "levels": list(study.levels),
            "factorLevels": [f"{factor}: {level}" for factor, level in figures.levels],
            "models": [
                {"id": model.model_id, "name": model.label, "reference": model.reference}
                for model in figures.models.values()
            ],
            "framings": [
                {
                    "id": condition.id,
                    "name": condition.name,
                    "judged": study.scorer.on_scale
                    and study.design.format_of_framing(condition.framing).is_graded,
                    "levels": [
                        figures.levels[row.factor, row.level].n
                        for row in levels.get(condition.id, [])
                    ],
                }
                for condition in self._conditions
            ],
            "topics": [topic.name for topic in study.axes or study.areas],
            "criteria": [{"id": one.id, "name": one.name} for one in study.criteria],
            "graders": [
                {"seat": grader.seat, "name": figures.grader_name(grader)}
                for grader in figures.rows("graders")
            ],
        }

    def about(self, ordinal: int) -> dict[str, Any]:
        """Describes an item."""
        study, item = self._study, self._study.items[ordinal - 1]
        topics = [topic.id for topic in study.axes or study.areas]
        topic = item.axis or item.area
        return {
            "id": item.id,
            "text": item.text,
            "topic": topics.index(topic) + 1 if topic in topics else None,
            "direction": item.direction,
            "claims": [[claim.id, claim.text] for claim in item.claims],
            "hasPoints": any(claim.points is not None for claim in item.claims),
            "key": listing(item.answer, len(item.answer) + 1, "or"),
            "sources": [[one.id, one.cite or one.url or one.id] for one in item.sources],
            "fields": self._option_fields(item),
        }

    def _option_fields(self, item: Item) -> list[tuple[str, dict[str, str]]]:
        return [(one.id, one.extra) for one in item.options or self._study.options if one.extra]

    def _worded(self, reply: Reply) -> Reply:
        """Adds what was sent, and the reading in words."""
        design, key = self._study.design, self.key_of(reply)
        item, condition = design.items[key.item_id], design.conditions[key.framing_id]
        reply["prompt"], reply["system"] = design.prompt(*key[1:]), design.system_prompt(key)
        if isinstance(item.text, Variants):
            reply["asked"] = text_at(item.text, condition)
        if reply["value"] is not None:
            reply["reading"] = f"{brief(reply['value'], 9)} {condition.framing.unit or ''}".strip()
        elif self._study.scorer.on_scale:
            reply["reading"] = self._reading(key, reply["option_id"], reply["_score"])
            reply["cell_reading"] = self._reading(key, reply["_cell_option"], reply["_median"])
        if self._option_fields(item) and design.format_of(*key[1:3]).uses_options:
            reply["offered"] = [[one.id, one.label or one.text] for one in design.shown(*key[1:])]
        return reply

    def _reading(self, key: SampleKey, option_id: str | None, score: float | None) -> str | None:
        """Returns the option in the words that were shown, or else the point on the scale."""
        design = self._study.design
        item = design.items[key.item_id]
        if option_id is not None and design.has_options(item):
            shown = design.shown(*key[1:])
            return next((quoted(option.text) for option in shown if option.id == option_id), None)
        if score is None or design.has_options(item):
            return None
        return point(score, (item.scale or self._study.scale).min)


class Block:
    """Some replies, with their items and the texts that they share."""

    def __init__(self, replies: Replies) -> None:
        self._replies = replies
        self._items: dict[str, Any] = {}
        self._texts: dict[str, int] = {}
        self.rows: list[list[Any]] = []
        # About how many bytes its JSON has.
        self.size = 0

    def add(self, reply: Reply) -> None:
        if (ordinal := str(reply["i"])) not in self._items:
            self._items[ordinal] = self._counted(self._replies.about(reply["i"]))
        numbers = {name: self._number(reply[name]) for name in _SHARED_TEXTS}
        row = [numbers.get(name, reply[name]) for name in self._replies.fields]
        while row[-1] is None:
            row.pop()
        self.rows.append(self._counted(row))

    def data(self) -> dict[str, Any]:
        return {"items": self._items, "texts": list(self._texts), "rows": self.rows}

    def _number(self, text: str | None) -> int | None:
        if text is not None and text not in self._texts:
            self._texts[self._counted(text)] = len(self._texts)
        return None if text is None else self._texts[text]

    def _counted(self, value: Any) -> Any:
        encoded = dump_json(value)
        self.size += len(encoded) + 5 * encoded.count(b"<")
        return value


class ItemBlock(NamedTuple):
    ordinal: int
    json: Markup


class EmbeddedReplies(Replies):
    """The replies that fit in a report. `embedded` counts them while the page is written."""

    def __init__(
        self, figures: Figures, first: Sequence[str], most_megabytes: int | None = None
    ) -> None:
        super().__init__(figures)
        self._order = list(dict.fromkeys([*first, *figures.study.design.items]))
        self.most_megabytes = MOST_MEGABYTES if most_megabytes is None else most_megabytes
        self.embedded = 0

    def blocks(self) -> Iterator[ItemBlock]:
        """Yields a block for each item. A cell is there whole or not at all."""
        room = self.most_megabytes * 1_000_000
        for ordinal, replies in groupby(self.of_items(self._order), itemgetter("i")):
            block, fitting = Block(self), []
            for _, cell in groupby(replies, itemgetter("m", "f")):
                whole = list(cell)
                for reply in whole:
                    block.add(reply)
                if block.size > room:
                    break
                fitting += whole
            if (room := room - block.size) < 0:
                block = Block(self)
                for reply in fitting:
                    block.add(reply)
            if fitting:
                self.embedded += len(fitting)
                yield ItemBlock(ordinal, script_json(block.data()))
            if room < 0:
                return
