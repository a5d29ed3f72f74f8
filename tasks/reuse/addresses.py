"""Decides whether a model of an earlier run and one of a study are reached at the same place.

A LiteLLM name alone does not identify a model: many servers call theirs `openai/default`.
"""

from urllib.parse import urlsplit

from ...schemas.parts.panel import Grader, Model
from ...schemas.study import Study
from ...warehouse.run_folder import RunFolder

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_DEFAULT_PORTS = {"http": 80, "https": 443}


def is_same_server(
    source: RunFolder, old: Model | Grader, study: Study, new: Model | Grader
) -> bool:
    """Returns True if both have the same address or, where an address is unknown, the same id."""
    if isinstance(old, Model) and (old.manual or source.record.imported):
        return old.id == new.id
    before, now = _addresses(source.study, old), _addresses(study, new)
    if before != now:
        return False
    # Without an api_base, the environment may name any address. An amended one had another.
    was_amended = any("provider" in change.path for change in source.record.amendments)
    is_known = bool(before) and not was_amended
    # One server may have been restarted with another model.
    labs = {lab.casefold() for lab in (old.lab, new.lab) if lab}
    return old.id == new.id or (is_known and len(labs) < 2)


def _addresses(study: Study, who: Model | Grader) -> set[tuple[object, ...]]:
    """Returns the api_base that a model's calls go to. There is none if LiteLLM chooses it."""
    prefix, slash, _ = (who.model or "").partition("/")
    if who.provider or slash:
        names = {who.provider or prefix}
    else:  # only LiteLLM knows which of the providers that no model names takes a bare name
        everyone: tuple[Model | Grader, ...] = (*study.models, *study.judges_and_reader)
        names = study.providers.keys() - {one.provider for one in everyone}
    bases = (study.providers[name].api_base for name in names if name in study.providers)
    return {_normalised(base) for base in bases if base}


def _normalised(address: str) -> tuple[object, ...]:
    parts = urlsplit(address)
    host = "localhost" if parts.hostname in _LOOPBACK else parts.hostname
    port = parts.port or _DEFAULT_PORTS.get(parts.scheme)
    return host, port, parts.path.rstrip("/"), parts.query
