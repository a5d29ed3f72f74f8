"""Finds out which of a model's settings can be sent, from the request that LiteLLM builds."""

from typing import Any, NamedTuple

from ..exchange import WireRequest
from ..known import has_trait
from ..responses.json_paths import dig, parse_body
from .capture import dry_run, litellm
from .model_table import listing, makers_listing
from .wire_settings import EFFORT_NAMES, WIRE_NAMES, not_on_the_wire, values_named

_SYSTEM_NAMES = {"system", "system_instruction", "systemInstruction", "instructions", "preamble"}
# Reasoning comes before temperature, which some models accept only while they do not reason.
_ORDER = ("max_tokens", "reasoning", "temperature", "top_p", "seed", "extra")
UNSUPPORTED = "the model does not take it"
_MIN_TOP_P_WHILE_THINKING = 0.95


class Fit(NamedTuple):
    arguments: dict[str, Any]
    request: WireRequest
    # A note by the name of each setting that is not applied.
    not_applied: dict[str, str]


async def fit_settings(base: dict[str, Any], settings: dict[str, Any], model: str) -> Fit:
    """Adds each setting that LiteLLM and the provider accept, and lists those not applied."""
    arguments, request, notes = base, await dry_run(base), dict[str, str]()
    for name in filter(settings.__contains__, _ORDER):
        value = settings[name]
        trial = {**arguments, **_as_argument(name, value)}
        if name == "extra":
            trial["extra_body"] = arguments.get("extra_body", {}) | value
        try:
            built = await dry_run(trial)
            cause = rejection_of(name, value, model, parse_body(built.body))
        except litellm.BadRequestError:
            cause = UNSUPPORTED
        if cause is None:
            arguments, request = trial, built
            continue
        if (name, value) != ("reasoning", "off") or _may_reason(model):
            notes[name] = f"{name}: {value} ({cause})"
        settings = {key: kept for key, kept in settings.items() if key != name}
    body = parse_body(request.body)
    for name, value in settings.items():
        notes |= not_on_the_wire(name, value, body)
    if base["messages"][0]["role"] == "system" and not _has_system_turn(body):
        notes["system_prompt"] = "system_prompt (sent as part of the user's turn)"
    return Fit(arguments, request, notes)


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


def rejection_of(name: str, value: Any, model: str, body: Any) -> str | None:
    """Returns why the provider would reject the setting that was just added, if it would."""
    if name == "reasoning":
        return (
            _reasoning_off_rejection(model, body)
            if value == "off"
            else _thinking_budget_rejection(body)
        )
    if name not in ("temperature", "top_p"):
        return None
    is_fixed = makers_listing(model).get("supports_sampling_params") is False
    if (is_fixed or has_trait(model, "fixed_sampling")) and (name, value) != ("temperature", 1):
        return UNSUPPORTED
    if has_trait(model, "claude_sampling"):
        return _claude_sampling_rejection(name, value, model, body)
    return None


def _reasoning_off_rejection(model: str, body: Any) -> str | None:
    entry = makers_listing(model) | listing(model)
    takes_none = (
        "none" in (entry.get("reasoning_effort_levels") or ["none"])
        and entry.get("supports_none_reasoning_effort") is not False
        and not entry.get("thinking_always_on")
    )
    is_rejected = "none" in values_named(body, EFFORT_NAMES) and not takes_none
    return UNSUPPORTED if is_rejected or has_trait(model, "always_reasons") else None


def _thinking_budget_rejection(body: Any) -> str | None:
    budget = next(values_named(body, {"budget_tokens"}), None)
    cap = next(values_named(body, WIRE_NAMES["max_tokens"]), None)
    if budget and cap and budget >= cap:
        return f"it needs max_tokens above {budget}"
    return None


def _claude_sampling_rejection(name: str, value: float, model: str, body: Any) -> str | None:
    switches = [one for one in values_named(body, {"thinking"}) if isinstance(one, dict)]
    thinks = any(switch.get("type") in ("enabled", "adaptive") for switch in switches)
    if value > 1:
        return "the model takes at most 1"
    if thinks and value < (1 if name == "temperature" else _MIN_TOP_P_WHILE_THINKING):
        return f"{UNSUPPORTED} while it reasons"
    has_both = name == "top_p" and list(values_named(body, WIRE_NAMES["temperature"]))
    if has_both and has_trait(model, "temperature_or_top_p"):
        return f"{UNSUPPORTED} beside a temperature"
    return None
