"""Turning a framing and an item into the text that a model is sent."""

from functools import lru_cache
from typing import Any

from jinja2 import StrictUndefined, Template
from jinja2.sandbox import ImmutableSandboxedEnvironment

from .instrument import Framing, Item
from .study import Study

_SANDBOX = ImmutableSandboxedEnvironment(undefined=StrictUndefined, keep_trailing_newline=True)
# Only frozen keys may reach a prompt, or amending a label would change what is asked.
_ITEM_FIELDS = ("id", "text", "axis", "direction", "area", "version")


@lru_cache(maxsize=256)
def _compiled(template: str) -> Template:
    return _SANDBOX.from_string(template)


def render(template: str, **values: Any) -> str:
    """Values are substituted once and never read as templates."""
    return _compiled(template).render(values)


def panel_prompt(study: Study, framing: Framing, item: Item) -> str:
    fields = {**item.extra, **{name: getattr(item, name) for name in _ITEM_FIELDS}}
    return render(framing.prompt, item=fields, scale=dict(study.scale))
