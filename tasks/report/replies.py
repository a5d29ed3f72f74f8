"""The raw replies that a report carries: one block of JSON per item, read only on a click.

They are not compressed, since builds of zlib differ and `verify` compares a report's bytes.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from markupsafe import Markup

from ...schemas.parts.conditions import ORDER
from ...schemas.parts.instrument import Item
from ...schemas.samples import SampleKey
from ...warehouse.tables.declaration import query_in
from .figures import Figures, grouped
from .pages import script_json
from .text.nouns import words_of_values
from .text.wording import listing, number, point, quoted

MOST_MEGABYTES = 12
_SAMPLES_PER_QUERY = 16_000
_SQL = query_in(Path(__file__).with_suffix(".sql"))


class Block(NamedTuple):
    ordinal: int
    json: Markup


class Replies:
    """Blocks are made while the page is written, so `embedded` and `index` come after them."""

    def __init__(
        self, figures: Figures, first: Sequence[str], most_megabytes: int | None = None
    ) -> None:
        self._f = figures
        self._items = {item.id: (at, item) for at, item in enumerate(figures.study.items, 1)}
        self._order = list(dict.fromkeys([*first, *self._items]))
        self.most_megabytes = MOST_MEGABYTES if most_megabytes is None else most_megabytes
        self._room = self.most_megabytes * 1_000_000
        self._system_prompts: dict[str, int] = {}
        self.embedded = 0

    def index(self) -> dict[str, Any]:
        """What the blocks refer to by number or id."""
        figures, study = self._f, self._f.study
        levels = grouped(figures.rows("conditions"), "framing_id")
        return {
            "kind": study.kind,
            "systemPrompts": list(self._system_prompts),
            "items": len(study.items),
            "sessions": study.sessions,
            "words": words_of_values(),
            "levels": list(study.levels),
            "factorLevels": [f"{factor}: {level}" for factor, level in figures.levels],
            "models": [
                {"name": model.label, "reference": model.reference}
                for model in figures.models.values()
            ],
            "framings": [
                {
                    "name": condition.name,
                    "judged": condition.framing.reply == "free_text",
                    # A reply that was asked for as JSON is shown just as it came.
                    "inProse": (study.preset.reply_format or condition.framing.reply) != "json",
                    "levels": [
                        figures.levels[row.factor, row.level].n
                        for row in levels.get(condition.id, [])
                    ],
                }
                for condition in study.design.conditions.values()
            ],
            "topics": [topic.name for topic in study.axes or study.areas],
            "criteria": [{"id": one.id, "name": one.name} for one in study.criteria],
            "graders": [
                {
                    "id": grader.grader_id,
                    "name": figures.grader_name(grader),
                    "marksAll": grader.seat != "adjudicator" and not grader.sample,
                }
                for grader in figures.rows("graders")
            ],
        }

    def blocks(self) -> Iterator[Block]:
        for item_id, rows in groupby(self._rows(), itemgetter(0)):
            ordinal, item = self._items[item_id]
            about = self._about(item)
            self._room -= len(script_json(about).encode())
            prompts: dict[str, int] = {}
            cells = []
            for _, found in groupby(rows, itemgetter(1, 2)):
                samples = list(found)
                cell = script_json(self._cell(item, samples, prompts))
                self._room -= len(cell.encode())
                if self._room < 0:
                    break
                cells.append(cell)
                self.embedded += len(samples)
            if cells:
                head = script_json(about | {"prompts": list(prompts)})
                yield Block(ordinal, Markup(f"[{head},[{','.join(cells)}]]"))
            if self._room < 0:
                return

    def _cell(self, item: Item, rows: list[tuple[Any, ...]], prompts: dict[str, int]) -> list[Any]:
        """It ends in what was sent: once, or for each session if the options were shuffled."""
        design = self._f.study.design
        _, model, framing, status, median, option_id, model_id, framing_id = rows[0][:8]
        is_shuffled = design.conditions[framing_id].levels.get(ORDER) == "shuffled"
        keys = [SampleKey(model_id, item.id, framing_id, row[9]) for row in rows]
        sent = [
            [
                self._number(design.system_prompt(key), self._system_prompts),
                self._number(design.prompt(*key[1:]), prompts),
            ]
            for key in (keys if is_shuffled else keys[:1])
        ]
        samples = [
            [*row[9:12], self._answer(key, row[8], row[12]), *row[13:]]
            for key, row in zip(keys, rows, strict=True)
        ]
        return [model, framing, status, self._answer(keys[0], option_id, median), samples, sent]

    def _number(self, text: str | None, texts: dict[str, int]) -> int | None:
        """Its place among the texts. Each is carried once, and takes room like a reply."""
        if text is None:
            return None
        if text not in texts and self._room >= 0:
            self._room -= len(script_json(text).encode())
            if self._room >= 0:
                texts[text] = len(texts)
        return texts.get(text)

    def _rows(self) -> Iterator[tuple[Any, ...]]:
        per_item = len(self._f.study.models) * self._f.study.design.per_item
        characters = self._f.total("samples", "answer_length").answer_length
        fitting = MOST_MEGABYTES * 1_000_000 * len(self._order) // (characters or 1)
        step = max(1, min(_SAMPLES_PER_QUERY // per_item, fitting + 1))
        with self._f.tables.ready_for(_SQL).cursor() as cursor:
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
            "claims": [[claim.id, claim.text, claim.points] for claim in item.claims],
            "key": listing(item.answer, len(item.answer) + 1, "or"),
            "sources": [[source.id, source.cite or source.id] for source in item.sources],
        }

    def _answer(self, key: SampleKey, option_id: str | None, score: float | None) -> str | None:
        """The option in the words that were shown, or else the score."""
        study = self._f.study
        item = study.design.items[key.item_id]
        if study.design.has_options(item) and study.kind == "survey":
            shown = study.design.shown(*key[1:])
            return next((quoted(option.text) for option in shown if option.id == option_id), None)
        if score is None:
            return None
        lowest = (item.scale or study.scale).min
        return point(score, lowest) if study.kind == "survey" else number(score)
