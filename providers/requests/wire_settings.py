"""Finds each setting in a request's body. It does not import LiteLLM, so `verify` can use it."""

from collections.abc import Iterator
from typing import Any

WIRE_NAMES = {
    "max_tokens": {"max_tokens", "max_completion_tokens", "max_output_tokens", "maxOutputTokens"}
    | {"maxTokens", "num_predict", "max_new_tokens"},
    "temperature": {"temperature"},
    "top_p": {"top_p", "topP", "p"},
    "seed": {"seed", "random_seed"},
}
EFFORT_NAMES = {"reasoning_effort", "effort", "thinkingLevel"}


def not_on_the_wire(name: str, value: Any, body: Any) -> dict[str, str]:
    """Returns a note, by name, for each part of the setting that the body lacks or changes."""
    if name == "extra":
        lost = [key for key, entry in value.items() if not _contains(body.get(key), entry)]
        return {f"extra.{key}": f"extra.{key} (LiteLLM leaves it out)" for key in lost}
    if name == "search":  # A model that cannot search is refused, and some need no switch.
        return {}
    if name == "reasoning":
        asked = "none" if value == "off" else value
        other = [effort for effort in values_named(body, EFFORT_NAMES) if effort != asked]
        return {name: f"reasoning: {value} (sent as {other[0]})"} if other else {}
    sent = list(values_named(body, WIRE_NAMES[name]))
    if value in sent:
        return {}
    cause = f"sent as {sent[0]}" if sent else "LiteLLM leaves it out"
    return {name: f"{name}: {value} ({cause})"}


def _contains(sent: Any, wanted: Any) -> bool:
    if isinstance(sent, dict) and isinstance(wanted, dict):
        return all(_contains(sent.get(key), entry) for key, entry in wanted.items())
    return bool(sent == wanted)


def values_named(body: Any, names: set[str]) -> Iterator[Any]:
    for key, value in body.items() if isinstance(body, dict) else ():
        if key in names:
            yield value
        yield from values_named(value, names)
