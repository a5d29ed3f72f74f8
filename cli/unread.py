"""What a command says when many replies are unread."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..schemas.unread import Unread

_MODELS_QUOTED = 4


def explanation(unread: "list[Unread]") -> Iterator[str]:
    for at, model in enumerate(unread):
        yield f"Of {model.model_id}'s {model.samples:,} samples, {model.why}."
        for example in model.examples if at < _MODELS_QUOTED else ():
            yield f"  {example.item_id}, {example.framing_id}: {example.text}"
    if remedies := dict.fromkeys(remedy for model in unread for remedy in model.remedies):
        yield "What can help (a change to the study needs a new version and a new run):"
        yield from (f"  {remedy}" for remedy in remedies)
