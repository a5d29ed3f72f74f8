"""Which of a model's settings reach the wire, judged by the request that LiteLLM builds."""

from typing import Any, NamedTuple

from .exchange import WireRequest
from .listing import listing
from .rejections import NOT_TAKEN, rejection_of
from .request_capture import dry_run, litellm
from .wire import dig, parse_body
from .wire_settings import WIRE_NAMES, not_on_the_wire, values_named

_SYSTEM_NAMES = {"system", "system_instruction", "systemInstruction", "instructions", "preamble"}
# Reasoning comes before temperature, which some models accept only while they do not reason.
_ORDER = ("max_tokens", "reasoning", "temperature", "top_p", "seed", "extra")


class Fit(NamedTuple):
    arguments: dict[str, Any]
    request: WireRequest
    not_applied: list[str]


async def fit_settings(base: dict[str, Any], settings: dict[str, Any], model: str) -> Fit:
    """Adds each setting that LiteLLM and the provider accept, and names those that do not hold."""
    arguments, request, not_applied = base, await dry_run(base), []
    for name in filter(settings.__contains__, _ORDER):
        value = settings[name]
        trial = {**arguments, **_as_argument(name, value)}
        try:
            built = await dry_run(trial)
            cause = rejection_of(name, value, model, parse_body(built.body))
        except litellm.BadRequestError:
            cause = NOT_TAKEN
        if cause is None:
            arguments, request = trial, built
            continue
        if (name, value) != ("reasoning", "off") or _may_reason(model):
            not_applied.append(f"{name}: {value} ({cause})")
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
