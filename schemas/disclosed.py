"""Tells a snapshot of the model that was asked for from another model."""

import re

from .panel import Model

# Dates, revisions and aliases, which providers add to a name or drop from it.
_REVISION = re.compile(
    r"(?:[-_@:.](?:\d{4}-\d\d-\d\d|\d\d-\d\d|\d{3,}|v\d+|latest|preview|exp|free|online|gguf))+(?::\d+)?$"
)


def is_snapshot(disclosed: str, model: Model) -> bool:
    """Says whether a provider's name for what answered is the model's, or a dated form of it."""
    answered = _bare(disclosed)
    asked = (_bare(name) for name in (model.model, model.base_model) if name)
    return any(answered.endswith(name) or _without_region(name) == answered for name in asked)


def _bare(name: str) -> str:
    words = _REVISION.sub("", name.lower().rpartition("/")[2])
    return "-" + "-".join(re.findall(r"[^\W_]+", words))


def _without_region(name: str) -> str:
    """Drops what Bedrock puts before a model's own name, such as `us.anthropic.`."""
    return re.sub(
        r"^(?:-(?:us|eu|apac|global))?-(?:anthropic|meta|mistral|amazon|cohere)(?=-)", "", name
    )
