"""What a reply format is given, and what it makes of a reply."""

from typing import NamedTuple

from ...providers.responses.completion import Completion
from ...schemas.answer_key import ItemKey
from ...schemas.design import ShownOption
from ...schemas.samples import SampleKey
from ...schemas.study import Study


class Asked(NamedTuple):
    """All that reading a reply depends on, beside the reply."""

    method: int
    options: tuple[ShownOption, ...] = ()
    strict: bool = False
    # The study's own phrases of refusal.
    refusals: tuple[str, ...] = ()
    key: ItemKey | None = None


class Reading(NamedTuple):
    status: str
    reason: str | None = None
    score: int | None = None
    rationale: str | None = None
    leniencies: tuple[str, ...] = ()
    option_id: str | None = None
    # Where a key scores the reply: its answer as it is compared, and whether the key has it.
    answer: str | None = None
    right: bool | None = None


def asked_of(study: Study, method: int, key: SampleKey) -> Asked:
    shown, item_key = study.design.shown(*key[1:]), study.design.key_of(key.item_id, key.framing_id)
    return Asked(method, shown, study.parsing == "strict", study.refusals, item_key)


def choosing(option: ShownOption) -> Reading:
    if option.declines:
        return Reading("declined", "option", option_id=option.id)
    return Reading("answered", score=option.value, option_id=option.id)


def without_text(completion: Completion) -> Reading:
    """The reading of a reply that holds nothing but, perhaps, reasoning."""
    if completion.refusal:
        return Reading("declined", "refusal_field")
    if completion.blocked:
        return Reading("empty", "blocked")
    if completion.truncated:
        return Reading("empty", "length")
    reasoned = completion.text.strip() or (completion.has_reasoning and completion.method >= 2)
    return Reading("empty", "reasoning_only" if reasoned else "no_text")
