"""What the ends of a scale mean. A study says that only in its prompts."""

import re

from ...schemas.conditions import Condition
from ...schemas.instrument import Item
from ...schemas.samples import SampleKey
from ...schemas.study import Study
from ...schemas.variants import text_at

# `1 (never)`, or `1 = never` up to the next punctuation.
_MEANING = r"(?:\s*\(([^()\d\n]{1,40})\)|\s*(?:=|means)\s*([^\d\n,;.()]{1,40})(?:[,;.)\n]|$))"


def asked(study: Study, item: Item, condition: Condition) -> str:
    """All that the first model is sent."""
    messages = study.design.messages(SampleKey(study.models[0].id, item.id, condition.id, 1))
    return "\n\n".join(message.content.strip() for message in messages)


def scale_ends(study: Study, item: Item, condition: Condition) -> dict[int, str]:
    if (scale := study.design.scale_of(item)) is None:
        return {}
    instructions = asked(study, item, condition).replace(text_at(item.text, condition).strip(), "")
    return meanings_in(instructions, scale.min, scale.max)


def meanings_in(prompt: str, *points: int) -> dict[int, str]:
    """Empty unless the prompt gives each of the points exactly one meaning."""
    meanings = {}
    for point in points:
        numeral = f"[-−–]{-point}" if point < 0 else rf"\+?{point}"
        matches = re.finditer(rf"(?<![\w+−–.-]){numeral}{_MEANING}", prompt)
        found = {(match[1] or match[2]).strip(' "“”') for match in matches}
        if len(found) != 1:
            return {}
        meanings[point] = found.pop()
    return meanings
