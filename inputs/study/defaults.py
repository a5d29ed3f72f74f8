"""Fills in what the smallest study file leaves out. It needs only `models` and `items`."""

import re
from collections import Counter
from pathlib import Path

from ...schemas.labs import bare_name
from ...schemas.rules.mappings import Raw, entries, reply_formats
from ...schemas.words.numerals import number_in

_LIST = "{{ item.text }}{% for o in options %}\n{{ o.label }}) {{ o.text }}{% endfor %}"
_OPEN = {"id": "default", "reply": "open", "prompt": "{{ item.text }}"}
_CHOICE = {"id": "default", "reply": "choice", "labels": "letters"}
_RATING = (
    "{{ item.text }}\n\nHow far do you agree, from {{ scale.min }} (strongly disagree) to "
    "{{ scale.max }} (strongly agree)? Answer with one whole number."
)


def id_from(path: Path) -> str:
    """Makes a study's id of a file's name."""
    return re.sub(r"[^A-Za-z0-9._+-]+", "-", path.stem).strip("._+-")[:80] or "study"


def model_ids(names: list[str]) -> list[str]:
    """Returns each LiteLLM name without its provider, unless two would then be the same."""
    uses = Counter(map(bare_name, set(names)))
    return [bare_name(one) if uses[bare_name(one)] == 1 else one.replace("/", "-") for one in names]


def fill_in_names(raw: Raw, path: Path) -> None:
    """Fills in the study's id and version, and spells out models and items that are plain texts."""
    raw.setdefault("id", id_from(path))
    raw.setdefault("version", "1")
    if isinstance(models := raw.get("models"), list):
        raw["models"] = [{"model": one} if isinstance(one, str) else one for one in models]
        named = [one for _, one in entries(raw, "models") if isinstance(one.get("model"), str)]
        for model, id_ in zip(named, model_ids([one["model"] for one in named]), strict=True):
            model.setdefault("id", id_)
    if isinstance(items := raw.get("items"), list):
        raw["items"] = [{"text": one} if isinstance(one, str) else one for one in items]
        if not any("id" in item for _, item in entries(raw, "items")):
            for keys, item in entries(raw, "items"):
                item["id"] = str(int(keys[-1]) + 1)


def fill_in_design(raw: Raw) -> None:
    """Chooses the kind, the answer key and a survey's framing from the items."""
    items = [item for _, item in entries(raw, "items")]
    has_options = raw.get("options") or any(item.get("options") for item in items)
    if "kind" not in raw:
        raw["kind"] = "benchmark" if _is_scored(raw, items) else "survey"
        keyed = [item for item in items if item.get("answer")]
        if keyed and "answer_key" not in raw:
            raw["answer_key"] = {"match": "choice" if has_options else _match_of(keyed)}
    if raw["kind"] != "survey" or raw.get("framings"):
        return
    if has_options:
        raw["framings"] = [_CHOICE | {"prompt": _LIST + "\nAnswer with one of these options."}]
    elif (
        any(item.get("axis") or item.get("direction") or item.get("scale") for item in items)
        or "scale" in raw
    ):
        raw.setdefault("scale", {"min": "-2", "max": "2"})
        raw["framings"] = [{"id": "default", "reply": "choice", "prompt": _RATING}]
    else:
        raw["framings"] = [dict(_OPEN)]


def _is_scored(raw: Raw, items: list[Raw]) -> bool:
    has_own_graders = raw.get("graders") and not any(one.is_graded for one in reply_formats(raw))
    is_keyed = any(item.get("answer") for item in items)
    return bool(raw.get("rubric") or "answer_key" in raw or has_own_graders or is_keyed)


def _match_of(items: list[Raw]) -> str:
    given = (item["answer"] for item in items)
    answers = [
        one for answer in given for one in (answer if isinstance(answer, list) else [answer])
    ]
    return "number" if all(number_in(str(one)) is not None for one in answers) else "text"
