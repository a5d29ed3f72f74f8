"""Renders the templates of prompts."""

from functools import lru_cache
from typing import Any

from jinja2 import StrictUndefined, Template
from jinja2.sandbox import ImmutableSandboxedEnvironment

_SANDBOX = ImmutableSandboxedEnvironment(undefined=StrictUndefined, keep_trailing_newline=True)


@lru_cache(maxsize=256)
def _compiled(template: str) -> Template:
    return _SANDBOX.from_string(template)


def render(template: str, /, **values: Any) -> str:
    """Renders a template in a sandbox. Values are never read as templates themselves."""
    return _compiled(template).render(values)
