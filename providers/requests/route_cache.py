"""Keeps what LiteLLM built for a model in the home, so that a later command need not import it.

An entry names the variables that LiteLLM read, and holds those names in place of their values. Its
seal covers its text, those values, the model, the provider and the installed code. An entry that is
stale, damaged or forged fails its seal, and is built again.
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

from ...runtime.libraries import SWITCHES
from ...runtime.variables import variables_read
from ...schemas.panel import Provider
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

# They differ from one shell or process to the next, and no request holds them.
_IRRELEVANT = re.compile(r"\w*COLOR\w*|TERM|TE?MP(DIR)?|TIKTOKEN_CACHE_DIR")
_LIBRARIES = ("litellm", "httpx", "openai")
# Shorter values of other variables are flags and numbers.
_SHORTEST_HIDDEN = 8
# The JSON around these is ASCII.
_REFERENCE = re.compile("«(.*?)»")


class RouteCache:
    def __init__(self, home: Home, study: Study) -> None:
        self._folder, self._study = home.cache_dir / "routes", study

    def read(self, endpoint: Endpoint, conversations: Sequence[Roles]) -> Route | None:
        """None unless the entry is what LiteLLM would build now."""
        try:
            entry = json.loads(self._path(endpoint).read_bytes())
            name, variables, text = entry["provider"], entry["variables"], entry["route"]
            provider = endpoint.provider_in(self._study, name)[1]
            if entry["seal"] != _seal(endpoint, name, provider, variables, text):
                return None
            values = _hidden_values(provider, variables)
            stored = json.loads(_REFERENCE.sub(lambda found: _escaped(values[found[1]]), text))
            route = _route_of(stored, endpoint, name, provider)
        except (OSError, ValueError, KeyError, TypeError, RecursionError):
            return None
        return route if route.templates.keys() >= set(conversations) else None

    def write(self, route: Route) -> None:
        """Keeps a route whose calls need no LiteLLM, if all that is private in it can be named."""
        templates = [template for template in route.templates.values() if template]
        if len(templates) < len(route.templates):
            return
        name, provider = route.provider_name, route.provider
        variables = [v for v in variables_read() if not (v in SWITCHES or _IRRELEVANT.fullmatch(v))]
        values = _hidden_values(provider, variables)
        private = route.keys.union(*(private_parts(one.url, one.headers) for one in templates))
        if private - {"", PLACEHOLDER, *values.values()}:
            return
        text = _with_references(json.dumps(_stored_form(route)), values)
        seal = _seal(route.endpoint, name, provider, variables, text)
        entry = {"provider": name, "variables": variables, "route": text, "seal": seal}
        with suppress(OSError):  # a home that may only be read
            write_durably(self._path(route.endpoint), json.dumps(entry), private=True)

    def _path(self, endpoint: Endpoint) -> Path:
        """One file for each model of a study, so that edits leave no old entries behind."""
        named = repr((self._study.id, endpoint.role, endpoint.id))
        return self._folder / f"{hashlib.sha256(named.encode()).hexdigest()[:24]}.json"


def _seal(
    endpoint: Endpoint, name: str, provider: Provider, variables: Sequence[str], text: str
) -> str:
    # Limits and rules for faults are no part of a request.
    address = (provider.api_base, provider.api_version, provider.api_key_env)
    covered = (
        _installation(),
        endpoint,
        name,
        address,
        provider.batch,
        provider.reports_cost,
        text,
    )
    values = [(variable, os.environ.get(variable)) for variable in variables]
    key = _stretched(ascii((values, provider.api_base)))
    return hmac.new(key, ascii(covered).encode(), "sha256").hexdigest()


@lru_cache(maxsize=32)
def _stretched(secrets: str) -> bytes:
    """A slow hash, so that a seal is a poor way to test guesses at a password."""
    return hashlib.pbkdf2_hmac("sha256", secrets.encode(), b"panelist route", 20_000)


@cache
def _installation() -> str:
    """Tells apart any two installations that might build different requests."""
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


def _hidden_values(provider: Provider, variables: Sequence[str]) -> dict[str, str]:
    """The keys and addresses that an entry refers to by name."""
    values = {name: os.environ.get(name, "").strip() for name in variables}
    values["the provider's api_base"] = provider.api_base or ""
    return {
        name: value.rstrip("/") if "://" in value else value
        for name, value in values.items()
        if value
        and (
            name == provider.api_key_env
            or PRIVATE_NAME.search(name)
            or len(value) >= _SHORTEST_HIDDEN
        )
    }


def _with_references(text: str, values: dict[str, str]) -> str:
    names = {_escaped(value): name for name, value in values.items()}
    longest_first = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.sub(longest_first, lambda found: f"«{names[found[0]]}»", text) if names else text


def _escaped(value: str) -> str:
    return json.dumps(value)[1:-1]


def _stored_form(route: Route) -> dict[str, Any]:
    templates = [
        {
            **{"roles": roles, "url": one.url, "headers": dict(one.headers)},
            **{"start": one.start.decode("latin-1"), "ascii_only": one.ascii_only},
            "holes": [(number, after.decode("latin-1")) for number, after in one.holes],
        }
        for roles, one in route.templates.items()
        if one
    ]
    return {
        **{"facts": route.facts.model_dump(mode="json"), "frame_size": route.frame_size},
        **{"host": route.host, "missing_key": route.missing_key, "arguments": route.arguments},
        **{"keys": sorted(route.keys), "caveats": route.caveats, "templates": templates},
    }


def _route_of(stored: dict[str, Any], endpoint: Endpoint, name: str, provider: Provider) -> Route:
    *traits, notes = stored["caveats"]
    return Route(
        *(endpoint, name, provider, EndpointFacts.model_validate(stored["facts"])),
        frame_size=stored["frame_size"],
        templated=True,
        host=stored["host"],
        missing_key=stored["missing_key"],
        arguments=stored["arguments"],
        keys=frozenset(stored["keys"]),
        caveats=Caveats(*traits)._replace(notes=tuple(notes)),
        templates={
            tuple(one["roles"]): Template(
                *(one["url"], one["headers"], one["start"].encode("latin-1")),
                holes=tuple((number, after.encode("latin-1")) for number, after in one["holes"]),
                ascii_only=one["ascii_only"],
            )
            for one in stored["templates"]
        },
    )
