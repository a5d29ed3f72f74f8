"""Which of a model's settings reach the wire, judged by the request that LiteLLM builds."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from .http import WireRequest
from .request_capture import dry_run, litellm
from .wire import dig, parse_body

_WIRE_NAMES = {
    "max_tokens": {"max_tokens", "max_completion_tokens", "max_output_tokens", "maxOutputTokens"}
    | {"maxTokens", "num_predict", "max_new_tokens"},
    "temperature": {"temperature"},
    "top_p": {"top_p", "topP", "p"},
    "seed": {"seed", "random_seed"},
}
_EFFORT_NAMES = {"reasoning_effort", "effort", "thinkingLevel"}
_SYSTEM_NAMES = {"system", "system_instruction", "systemInstruction", "instructions", "preamble"}
# LiteLLM sends these models a switch that their providers reject.
_ALWAYS_REASONS = re.compile(r"gemini-2\.5-pro|gpt-oss")
# Reasoning comes before temperature, which some models accept only while they do not reason.
_ORDER = ("max_tokens", "reasoning", "temperature", "top_p", "seed", "extra")


class Fit(NamedTuple):
    arguments: dict[str, Any]
    request: WireRequest
    not_applied: list[str]


async def fit_settings(base: dict[str, Any], settings: dict[str, Any]) -> Fit:
    """Adds each setting that LiteLLM accepts for the model, and names those that do not hold."""
    arguments, request, not_applied = base, await dry_run(base), []
    for name in filter(settings.__contains__, _ORDER):
        value = settings[name]
        trial = {**arguments, **_as_argument(name, value)}
        try:
            if (name, value) == ("reasoning", "off") and _ALWAYS_REASONS.search(base["model"]):
                raise litellm.UnsupportedParamsError("always reasons")
            arguments, request = trial, await dry_run(trial)
        except litellm.BadRequestError:
            if (name, value) != ("reasoning", "off") or _may_reason(base["model"]):
                not_applied.append(f"{name}: {value} (the model does not take it)")
            settings = {key: kept for key, kept in settings.items() if key != name}
    body = parse_body(request.body)
    for name, value in settings.items():
        not_applied += _not_on_the_wire(name, value, body)
    if base["messages"][0]["role"] == "system" and not _has_system_turn(body):
        not_applied.append("system_prompt (sent as part of the user's turn)")
    return Fit(arguments, request, not_applied)


def output_cap(request: WireRequest) -> int | None:
    caps = _values(parse_body(request.body), _WIRE_NAMES["max_tokens"])
    return max((cap for cap in caps if type(cap) is int and cap > 0), default=None)


def listing(model: str) -> dict[str, Any]:
    """The model's entry in LiteLLM's table, if any. `get_model_info` may call a server."""
    prefix, _, name = model.partition("/")
    unprefixed = litellm.model_cost.get(name, {})
    own = unprefixed if unprefixed.get("litellm_provider") == prefix else {}
    return dict(litellm.model_cost.get(model) or own)


def _has_system_turn(body: Any) -> bool:
    turns = [turn for name in ("messages", "input") for turn in body.get(name) or ()]
    roles = {dig(turn, "role") for turn in turns}
    return bool(_SYSTEM_NAMES & body.keys() or roles & {"system", "developer"})


def _may_reason(model: str) -> bool:
    entry = listing(model)
    return not entry or bool(entry.get("supports_reasoning"))


def _as_argument(name: str, value: Any) -> dict[str, Any]:
    if name == "reasoning":
        return {"reasoning_effort": "none" if value == "off" else value}
    return {"extra_body" if name == "extra" else name: value}


def _not_on_the_wire(name: str, value: Any, body: Any) -> list[str]:
    if name == "extra":
        lost = [key for key, entry in value.items() if not _contains(body.get(key), entry)]
        return [f"extra.{key} (LiteLLM leaves it out)" for key in lost]
    if name == "reasoning":
        asked = "none" if value == "off" else value
        other = [effort for effort in _values(body, _EFFORT_NAMES) if effort != asked]
        return [f"reasoning: {value} (sent as {other[0]})"] if other else []
    sent = list(_values(body, _WIRE_NAMES[name]))
    if value in sent:
        return []
    return [f"{name}: {value} ({f'sent as {sent[0]}' if sent else 'LiteLLM leaves it out'})"]


def _contains(sent: Any, wanted: Any) -> bool:
    if isinstance(sent, dict) and isinstance(wanted, dict):
        return all(_contains(sent.get(key), entry) for key, entry in wanted.items())
    return bool(sent == wanted)


def _values(body: Any, names: set[str]) -> Iterator[Any]:
    for key, value in body.items() if isinstance(body, dict) else ():
        if key in names:
            yield value
        yield from _values(value, names)
