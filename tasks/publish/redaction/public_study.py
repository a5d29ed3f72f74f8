"""Builds a bundle's copy of a study from its protocol and the listed public keys."""

from typing import Any

from ....providers.requests.secret_settings import secret_paths
from ....schemas.errors import InputError, Problem
from ....schemas.protocol import protocol_of
from ....schemas.study import WITHOUT_RULES, Study
from ....schemas.text import strings_in
from .redactor import private_names

# Keys that are published although the protocol lacks them, or has them in another place.
_OF_THE_STUDY = {"title", "note", "report", "checks", "settings", "system_prompt"}
_OF_A_PART = {"label", "note", "review_status", "price", "settings", "system_prompt"}
_SPELLS_A_NAME = (
    "spells out the name of a grader who may not be named. Reword it or, if the name may show "
    "there, remove that grader's `identity`. For a stored run, then publish with --study FILE"
)
_HOLDS_A_TOKEN = (
    "looks like a token, and is part of the protocol, which a bundle holds whole. Revoke the "
    "token, list it under `redact.exempt`, and publish with --study FILE"
)


def public_study(study: Study) -> Study:
    stated = study.model_dump(mode="json", exclude_unset=True)
    changed = study.model_dump(mode="json", exclude_defaults=True)
    protocol = protocol_of(study)
    _drop_unlisted(stated, changed, protocol, _OF_THE_STUDY)
    for key in ("models", "graders", "adjudicator", "reader"):
        if key in protocol:
            lists = [_entries(one[key]) for one in (stated, changed, protocol)]
            for part, its_changes, frozen in zip(*lists, strict=True):
                _drop_unlisted(part, its_changes, frozen, _OF_A_PART)
    _drop_unsent(stated)
    judges = [*stated.get("graders", ()), *filter(None, map(stated.get, ("adjudicator", "reader")))]
    for judge, public in zip(study.judges_and_reader, judges, strict=True):
        if judge.identity and judge.public_name:
            public["identity"] = judge.identity.model_dump()
    return Study.model_validate(stated, context=WITHOUT_RULES)


def refuse_private_text(study: Study) -> None:
    """Refuses a study whose own text, which is never redacted, has a private name or a token."""
    problems = [
        Problem("", key, _SPELLS_A_NAME)
        for name in private_names(study)
        for key, value in public_study(study).model_dump(mode="json", exclude_unset=True).items()
        if any(map(name.search, strings_in(value)))
    ]
    sent = {model.id: study.settings_of(model) for model in study.models}
    for who, settings in (*sent.items(), *((j.id, j.settings) for j in study.judges_and_reader)):
        if not set(strings_in(settings.extra)).intersection(study.redact.exempt):
            paths = secret_paths(settings.extra or {})
            problems += (Problem("", f"{who}: settings.extra.{p}", _HOLDS_A_TOKEN) for p in paths)
    if problems:
        raise InputError(problems)


def _entries(value: Any) -> list[dict[str, Any]]:
    return value if isinstance(value, list) else [value]


def _drop_unlisted(
    stated: dict[str, Any], changed: dict[str, Any], frozen: dict[str, Any], listed: set[str]
) -> None:
    """Drops the unlisted keys. `changed` has those that are not at their defaults."""
    for key in changed.keys() - frozen.keys() - listed:
        stated.pop(key, None)


def _drop_unsent(stated: dict[str, Any]) -> None:
    """Drops a study's system prompt and settings where every model has its own in their place."""
    models = stated["models"]
    if all("system_prompt" in model for model in models):
        stated.pop("system_prompt", None)
    for name in list(stated.get("settings", ())):
        if all(model.get("manual") or name in model.get("settings", ()) for model in models):
            del stated["settings"][name]
