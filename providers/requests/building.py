"""Builds an endpoint's route with LiteLLM, before any money is spent."""

import os
from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

from ...schemas.parts.panel import RESERVED_EXTRA_KEYS, Provider
from ...schemas.run import EndpointFacts
from ...schemas.study import Study
from ..batch.apis import unbatchable_because
from ..endpoint import Endpoint
from ..keys import PLACEHOLDER, Scrubber, keys_in_request
from ..known import has_trait, key_variables
from .capture import UncapturedError, capture_fault, litellm, litellm_in_use
from .caveats import caveats_of, will_reason
from .compatibility import incompatible_litellm
from .model_table import listed_price, listing, makers_listing
from .network_guard import network_blocked
from .route import Route
from .search import Search, search_for, with_search
from .sender import add_template
from .settings import fit_settings, output_cap
from .template import TEMPLATED, Roles, placeholders

# Any one of these sets of variables gives credentials for AWS.
_AWS_CREDENTIALS = (
    ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"),
    ("AWS_ROLE_ARN",),
    ("AWS_PROFILE",),
    ("AWS_WEB_IDENTITY_TOKEN_FILE",),
    ("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI",),
    ("AWS_CONTAINER_CREDENTIALS_FULL_URI",),
)


class UnusableError(Exception):
    pass


async def build_route(study: Study, endpoint: Endpoint, conversations: Sequence[Roles]) -> Route:
    """Builds a route, even if its key is missing. Raises UnusableError if it cannot be called."""
    with litellm_in_use(), network_blocked():
        route = await _prepare(study, endpoint)
        for roles in conversations:
            await add_template(route, roles)
    return route


async def _prepare(study: Study, endpoint: Endpoint) -> Route:
    if reserved := sorted(RESERVED_EXTRA_KEYS & set(endpoint.settings.extra or ())):
        raise UnusableError(f"settings.extra may not set {', '.join(reserved)}")
    prefix = _litellm_provider(endpoint.model)
    if fault := await capture_fault(prefix if prefix in TEMPLATED else "openai"):
        raise UnusableError(incompatible_litellm(fault))
    name, provider = endpoint.provider_in(study, prefix)
    key, missing_key = _key_for(endpoint, prefix, provider)
    roles: Roles = ("system", "user") if endpoint.has_system_prompt else ("user",)
    messages = placeholders(roles)
    base: dict[str, Any] = {"model": endpoint.model, "messages": [m._asdict() for m in messages]}
    given = {"api_key": key, "api_base": provider.api_base, "api_version": provider.api_version}
    given["base_model"] = endpoint.base_model and endpoint.known_as
    if prefix == "azure" and key is None:  # LiteLLM's client does not read this variable
        given["azure_ad_token"] = os.environ.get("AZURE_AD_TOKEN", "").strip() or None
    base |= {name: value for name, value in given.items() if value is not None}
    model, settings = endpoint.known_as, endpoint.settings
    search = _search_of(endpoint, prefix, provider)
    try:
        fit = await fit_settings(with_search(base, prefix, search), settings.stated(), model)
        request = fit.request
        if messages[-1].content.encode() not in request.body:  # the request was for a token
            raise UncapturedError
    except UncapturedError as error:
        advice = "If it has an OpenAI-compatible address, use the prefix openai/ and an api_base"
        raise UnusableError(f"{error}. {advice}") from None
    except Exception as error:
        detail = Scrubber([key or ""])(str(error)).strip().partition("\n")[0]
        raise UnusableError(f"LiteLLM cannot build its request: {detail}") from None
    if provider.batch and (cause := unbatchable_because(prefix, request.url)):
        raise UnusableError(cause)
    entry = listing(model)
    facts = EndpointFacts(
        price=listed_price(model, settings.extra or {}),
        max_output_tokens=output_cap(request) or entry.get("max_output_tokens"),
        not_applied=list(fit.not_applied.values()),
        not_applied_names=list(fit.not_applied),
        search_fee=search.fee or None,
    )
    keys = frozenset(
        keys_in_request(request.url, request.headers)
        | keys_in_request(provider.api_base or "", {})
        | {key or ""}
    )
    frame_size = len(request.body) - sum(len(message.content) for message in messages)
    host, templated = urlsplit(request.url).hostname or "", prefix in TEMPLATED
    known = entry or makers_listing(model)
    reasons = will_reason(endpoint, known, setting_ignored="reasoning" in fit.not_applied)
    caveats = caveats_of(endpoint, prefix, provider, facts, known, reasons=reasons)
    return Route(
        *(endpoint, name, provider, facts, frame_size, templated, host, missing_key),
        arguments=fit.arguments,
        keys=keys,
        caveats=caveats,
    )


def _search_of(endpoint: Endpoint, prefix: str, provider: Provider) -> Search:
    if not endpoint.settings.search:
        return Search({})
    search = search_for(prefix, endpoint.known_as, has_own_server=bool(provider.api_base))
    if "tools" in (endpoint.settings.extra or ()):
        search = "settings.extra.tools would replace the search tool. Keep one of the two"
    if isinstance(search, str):
        raise UnusableError(f"settings.search cannot be applied: {search}")
    return search


def _litellm_provider(model: str) -> str:
    prefix, slash, _ = model.partition("/")
    if slash and prefix in litellm.provider_list:
        return prefix
    try:
        return str(litellm.get_llm_provider(model)[1])
    except litellm.BadRequestError:
        raise UnusableError(
            f"LiteLLM knows no provider for {model!r}. Put one before the name: "
            f"openai/{model} suits any OpenAI-compatible server"
        ) from None


def _key_for(endpoint: Endpoint, prefix: str, provider: Provider) -> tuple[str | None, str | None]:
    """Returns the key to pass, or None to let LiteLLM choose, and the variable if it is missing."""
    if variable := provider.api_key_env:
        key = os.environ.get(variable, "").strip()
        if not (key.isascii() and key.isprintable()):
            raise UnusableError(f"{variable} contains a character that is not valid in a key")
        return (key, None) if key else (PLACEHOLDER, variable)
    if provider.api_base:
        is_aws = (urlsplit(provider.api_base).hostname or "").endswith(".amazonaws.com")
        has_credentials = any(all(map(_is_set, names)) for names in _AWS_CREDENTIALS)
        # With an empty key, LiteLLM signs the request and does not look for a bearer token.
        return "" if prefix == "bedrock" and (is_aws or has_credentials) else PLACEHOLDER, None
    variables = key_variables(prefix) or _unset_key_variables(endpoint.model, prefix)
    if variables and not any(map(_is_set, variables)):
        return PLACEHOLDER, variables[0]
    return None, None


def _unset_key_variables(model: str, prefix: str) -> list[str]:
    """Asks LiteLLM which key is missing, for a provider whose keys `known.yaml` does not list."""
    missing = litellm.validate_environment(model)["missing_keys"]
    usual = f"{prefix.upper()}_API_KEY"
    # LiteLLM counts a blank variable as a key, which is right only for a user's own server.
    if usual in os.environ and not _is_set(usual) and not has_trait(model, "self_hosted"):
        return [usual]
    return [name for name in reversed(missing) if name.endswith("_API_KEY")]


def _is_set(variable: str) -> bool:
    return bool(os.environ.get(variable, "").strip())
