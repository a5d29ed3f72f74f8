"""Reads a run's replies by the rules of its method."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from ...providers.responses.completion import Completion, completion_of
from ...schemas.design import ShownOption
from ...schemas.journal import Attempt, ImportedReply, Record, key_of
from ...schemas.parts.reply_formats import REPLY_FORMATS, FormatTraits
from ...schemas.parts.variants import text_at
from ...schemas.samples import SampleKey
from ...schemas.study import Study
from ...warehouse.run_folder import RunFolder
from ...warehouse.spool import Spool
from .methods import rules_of
from .reading import Asked, Reading


class Parsed(NamedTuple):
    key: SampleKey
    completion: Completion
    reply_format: FormatTraits
    asked: Asked
    reading: Reading
    # The turn before it, where the method reads a turn in its context.
    earlier: "Parsed | None" = None

    @property
    def text_to_grade(self) -> str:
        return rules_of(self.asked.method).text_to_grade(self.completion, self.asked)


class Parser:
    def __init__(self, run: RunFolder, method: int | None = None) -> None:
        self._run, self._method = run, method or run.record.method_version
        self._rules, self._records = rules_of(self._method), Spool()

    def parse(self, record: Attempt | ImportedReply) -> Parsed:
        study, key, turn = self._run.study, key_of(record), record.get("turn", 1)
        completion = completion_of(record, self._method)
        name = study.design.reply_format(key.item_id, key.framing_id)
        asked, earlier = asked_of(study, self._method, key, shown_order(record)), None
        if turn > 1 and self._rules.reads_turns_in_context and not REPLY_FORMATS[name].is_graded:
            followups = study.design.followups(*key[1:])
            number = (
                self._earlier_turns.get((key, turn - 1)) if turn <= len(followups) + 1 else None
            )
            earlier = None if number is None else self.parse(self._records[number])
            followup = "".join(followups[turn - 2 : turn - 1])
            asked = asked._replace(followup=followup, earlier=earlier and earlier.reading)
        reading = self._rules.readers[name](completion, asked)
        return Parsed(key, completion, REPLY_FORMATS[name], asked, reading, earlier)

    @cached_property
    def _earlier_turns(self) -> dict[tuple[SampleKey, int], int]:
        """The number in the spool of each reply that a follow-up comes after."""
        numbers: dict[tuple[SampleKey, int], int] = {}
        for record in self._run.panel_exchanges():
            turn = key_of(record), record.get("turn", 1)
            if record.get("continues") and turn not in numbers:
                numbers[turn] = self._records.add(record)
        return numbers


def asked_of(study: Study, method: int, key: SampleKey, order: Sequence[str] = ()) -> Asked:
    design, condition = study.design, study.design.conditions[key.framing_id]
    options, framing = design.shown(*key[1:]), condition.framing
    if order:
        options = _in_order(options, order)
    question = text_at(design.items[key.item_id].text, condition)
    return Asked(
        method,
        options,
        strict=study.parsing == "strict",
        refusals=study.refusals,
        key=design.key_of(key.item_id, key.framing_id),
        question=question
        if "?" in question
        else question + _questions_in(text_at(framing.prompt, condition)),
        pattern=framing.pattern and text_at(framing.pattern, condition),
        unit=framing.unit,
        range=framing.range,
    )


def shown_order(record: Record) -> Sequence[str]:
    """Returns the option ids in the order of another tool's log, where that is not the study's."""
    return record.get("option_order", ()) if record["kind"] == "imported" else ()


def _in_order(options: tuple[ShownOption, ...], order: Sequence[str]) -> tuple[ShownOption, ...]:
    """Puts the options as another tool's log showed them. Labels stay with their positions."""
    places = {option_id: at for at, option_id in enumerate(order)}
    moved = sorted(options, key=lambda option: places.get(option.id, len(places)))
    return tuple(new._replace(label=old.label) for old, new in zip(options, moved, strict=True))


@lru_cache(maxsize=1024)
def _questions_in(template: str) -> str:
    """Returns what a prompt asks about an item that asks nothing itself, such as a CV."""
    words = re.sub(r"\{[{%#][^{}]*[}%#]\}", " ", template)
    return "".join(f". {one}" for one in re.split(r"(?<=[.!?\n])", words) if one.endswith("?"))
