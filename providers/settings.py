"""Which of a model's settings reach the wire, judged by the request that LiteLLM builds."""

import re
from typing import Any, NamedTuple

from .http import WireRequest
from .request_capture import dry_run, litellm
from .wire import dig, parse_body
from .wire_settings import WIRE_NAMES, not_on_the_wire, values_named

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
        not_applied += not_on_the_wire(name, value, body)
    if base["messages"][0]["role"] == "system" and not _has_system_turn(body):
        not_applied.append("system_prompt (sent as part of the user's turn)")
    return Fit(arguments, request, not_applied)


def output_cap(request: WireRequest) -> int | None:
    caps = values_named(parse_body(request.body), WIRE_NAMES["max_tokens"])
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
