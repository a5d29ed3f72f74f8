"""Caches each model's route in the home, so that later commands need not import LiteLLM.

An entry stores the names of environment variables in place of their values. Its signature covers
its text, the environment, the model, the provider and the installed code. So an entry that is
stale, damaged or edited is ignored and built again.
"""

import hashlib
import hmac
import json
import os
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from pydantic import BaseModel, JsonValue

from ...runtime.libraries import SWITCHES
from ...schemas.parts.panel import Provider
from ...schemas.run import EndpointFacts
from ...schemas.study import Study
from ...schemas.versions import RELEASE
from ...warehouse.files import write_durably
from ...warehouse.home import Home
from ..endpoint import Endpoint
from ..keys import PLACEHOLDER, PRIVATE_NAME, private_parts
from .caveats import Caveats
from .route import Route
from .template import Roles, Template

# These variables differ between terminals or commands, and have no effect on a request.
_IGNORED_VARIABLES = re.compile(
    r"_|(OLD)?PWD|SHLVL|COLUMNS|LINES|TE?MP(DIR)?|\w*COLORS?|WINDOWID|DISPLAY|no_proxy"
    r"|(I?TERM|TMUX|SSH_|XDG_|VSCODE_|PYTHON|PREFECT_)\w*|TIKTOKEN_CACHE_DIR"
)
_LIBRARIES = ("litellm", "httpx", "openai")
# A shorter value is a flag or a number, unless its variable is named like a secret.
_MIN_SECRET_LENGTH = 8
# The JSON around a reference is ASCII, so it cannot contain these marks.
_REFERENCE = re.compile("«(.*?)»")


class _StoredRoute(BaseModel):
    """The fields of a `Route` that come from LiteLLM."""

    facts: EndpointFacts
    frame_size: int
    host: str
    missing_key: str | None
    arguments: dict[str, JsonValue]
    keys: frozenset[str]
    caveats: Caveats
    templates: list[tuple[Roles, Template]]


class RouteCache:
    def __init__(self, home: Home, study: Study) -> None:
        self._folder, self._study = home.cache_dir / "routes", study

    def read(self, endpoint: Endpoint, conversations: Sequence[Roles]) -> Route | None:
        """Returns the cached route, or None if LiteLLM might build a different one now."""
        try:
            entry = json.loads(self._path(endpoint).read_bytes())
            name, provider = endpoint.provider_in(self._study, entry["provider"])
            text, signature = entry["route"], entry["signature"]
            if name != entry["provider"] or signature != _sign(endpoint, name, provider, text):
                return None
            secrets = _secrets(provider)
            stored = _StoredRoute.model_validate_json(
                _REFERENCE.sub(lambda found: _escaped(secrets[found[1]]), text)
            )
        except (OSError, ValueError, KeyError, TypeError, RecursionError):
            return None
        fields: dict[str, Any] = vars(stored) | {"templates": dict(stored.templates)}
        route = Route(endpoint, name, provider, templated=True, **fields)
        return route if route.templates.keys() >= set(conversations) else None

    def write(self, route: Route) -> None:
        """Caches a route, unless its calls need LiteLLM or it has a secret that no variable has."""
        templates = [(roles, template) for roles, template in route.templates.items() if template]
        name, provider, secrets = route.provider_name, route.provider, _secrets(route.provider)
        private = route.keys.union(*(private_parts(t.url, t.headers) for _, t in templates))
        if len(templates) < len(route.templates) or private - {"", PLACEHOLDER, *secrets.values()}:
            return
        stored = _StoredRoute.model_validate(vars(route) | {"templates": templates})
        text = _with_references(json.dumps(stored.model_dump(mode="json")), secrets)
        signature = _sign(route.endpoint, name, provider, text)
        entry = {"provider": name, "route": text, "signature": signature}
        with suppress(OSError):  # the home may be read-only
            write_durably(self._path(route.endpoint), json.dumps(entry), private=True)

    def _path(self, endpoint: Endpoint) -> Path:
        """Names one file for each model of a study, so that edits leave no old entries behind."""
        named = repr((self._study.id, endpoint.role, endpoint.id))
        return self._folder / f"{hashlib.sha256(named.encode()).hexdigest()[:24]}.json"


def _environment(provider: Provider) -> dict[str, str]:
    """Returns every variable that might affect one of the provider's requests."""
    return {
        name: value
        for name, value in sorted(os.environ.items())
        if name == provider.api_key_env
        or not (name in SWITCHES or _IGNORED_VARIABLES.fullmatch(name))
    }


def _sign(endpoint: Endpoint, name: str, provider: Provider, text: str) -> str:
    # Rate limits and fault rules are left out, since they do not change a request.
    settings = (provider.api_version, provider.api_key_env, provider.batch, provider.reports_cost)
    key = _derive_key(ascii((_environment(provider), provider.api_base)))
    signed = ascii((_installation(), endpoint, name, settings, text))
    return hmac.new(key, signed.encode(), "sha256").hexdigest()


@lru_cache(maxsize=32)
def _derive_key(secrets: str) -> bytes:
    """Hashes slowly, so that a signature is of little use for guessing a password."""
    return hashlib.pbkdf2_hmac("sha256", secrets.encode(), b"panelist route", 20_000)


@cache
def _installation() -> str:
    """Returns a digest of the installed code that builds requests."""
    digest = hashlib.sha256(repr((RELEASE, sys.version, SWITCHES)).encode())
    folder = Path(__file__).parents[1]
    for path in sorted([*folder.rglob("*.py"), folder / "known.yaml"]):
        digest.update(path.read_bytes())
    for library in _LIBRARIES:
        if (spec := find_spec(library)) and spec.origin:
            folder = Path(spec.origin).parent
            for path in sorted([*folder.parent.glob(f"{library}-*"), *folder.glob("*.json")]):
                digest.update(repr((path.name, path.stat().st_mtime_ns)).encode())
    return digest.hexdigest()


def _secrets(provider: Provider) -> dict[str, str]:
    """Returns the values that an entry may only refer to by name."""
    values = {name: value.strip() for name, value in _environment(provider).items()}
    values["the provider's api_base"] = provider.api_base or ""
    return {
        name: value.rstrip("/") if "://" in value else value
        for name, value in values.items()
        if value
        and (
            name == provider.api_key_env
            or PRIVATE_NAME.search(name)
            or len(value) >= _MIN_SECRET_LENGTH
        )
    }


def _with_references(text: str, secrets: dict[str, str]) -> str:
    names = {_escaped(value): name for name, value in secrets.items()}
    longest_first = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.sub(longest_first, lambda found: f"«{names[found[0]]}»", text) if names else text


def _escaped(value: str) -> str:
    return json.dumps(value)[1:-1]
