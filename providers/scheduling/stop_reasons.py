"""Writes the messages that say why calls stopped and what to do next."""

from ..exchange import UNREACHABLE
from ..known import advice_on
from ..requests.route import Route
from ..responses.faults import ACCOUNT_DISABLED, ResponseVerdict
from ..responses.streams import UNREADABLE_STREAM

INTERRUPTED = "Interrupted. The replies to the calls in flight are stored."
CLOCK_SET_BACK = "The clock went back to before the window opens. Resume once it is right."
_OUTAGE_ADVICE = "Resume when it is back."
_ADVICE = {
    "http_403": "Check that the key may use this model.",
    "http_404": "Check the model's name and the provider's api_base.",
    UNREACHABLE: "Check the network, the provider's api_base and that its server is running.",
    UNREADABLE_STREAM: "Turn streaming off in the server.",
    "not_sent": "Check the provider's credentials and settings, then resume.",
    "timeout": "Raise the provider's timeout or lower its concurrency, then resume with --study.",
}


def refusal(route: Route, verdict: ResponseVerdict, detail: str) -> str:
    provider, variable = route.provider_name, route.provider.api_key_env
    if verdict.reason == "no_balance":
        return f"Provider {provider} reports no balance{_quoted(detail)}. Add credit there."
    if verdict.reason == ACCOUNT_DISABLED:
        return f"Provider {provider} has limited or disabled the account. Ask its support why."
    if known := advice_on(detail):
        advice = known
    elif variable:
        advice = f"Put a working key in {variable}."
    elif route.provider.api_base:
        advice = "Name a key's variable in its api_key_env, then resume with --study."
    else:
        advice = "Put a working key in the environment."
    return f"Provider {provider} refused the key{_quoted(detail)}. {advice}"


def endless_limit(route: Route, verdict: ResponseVerdict, detail: str, *, of_model: bool) -> str:
    wait = f" and asks for a wait of {verdict.wait_seconds:.0f} s" if verdict.wait_seconds else ""
    who = _named(route) if of_model else f"Provider {route.provider_name}"
    return f"{who} is rate limited{wait}{_quoted(detail)}. Resume later."


def no_quota(route: Route, detail: str) -> str:
    return f"{_named(route)} has no quota with this key{_quoted(detail)}. Check the key's plan."


def cost_unreported(route: Route) -> str:
    return (
        f"{_named(route)} did not say what its reply cost, so the budget cannot be enforced. "
        "Give it a price, then resume with --study."
    )


def model_down(route: Route, reason: str, detail: str, *, has_replied: bool) -> str:
    advice = _ADVICE.get(reason, _OUTAGE_ADVICE)
    if reason in ("http_400", "http_422", UNREACHABLE) and (known := advice_on(detail)):
        advice = known
    elif reason.startswith("http_3"):
        advice = "Redirects are not followed: put the final address in api_base."
    elif reason.startswith("http_4") and reason not in _ADVICE:
        advice = "If its name or a setting is wrong, fix it under a new version."
    if has_replied and route.endpoint.role == "panel" and reason != UNREACHABLE:
        advice += " If what is left will never be answered, resume with --give-up."
    return f"{_named(route)} is suspended after {reason}{_quoted(detail)}. {advice}"


def over_budget(budget_usd: float, command: str) -> str:
    return f"No further call fits in the budget of ${budget_usd:g}. To raise it: {command}"


def budget_passed(budget_usd: float, by_usd: float) -> str:
    spent, over = (f"${usd:.6f}".rstrip("0").rstrip(".") for usd in (budget_usd + by_usd, by_usd))
    return f"The budget of ${budget_usd:g} was exceeded by {over}: the run has used {spent}."


def _named(route: Route) -> str:
    role = route.endpoint.role
    return f"{'Model' if role == 'panel' else role.capitalize()} {route.endpoint.id}"


def _quoted(detail: str) -> str:
    return f" ({detail.rstrip('.')})" if detail else ""
