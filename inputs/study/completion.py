"""Normalises a study's items, wherever they were written, and fills in defaults."""

from ...schemas import limits
from ...schemas.parts.instrument import BARE_QUESTION, QUESTION_WITH_OPTIONS
from ...schemas.parts.presets import PRESETS
from ...schemas.phrases import quoted
from ...schemas.rules.mappings import Fault, Raw, entries, section
from ..tables import cells
from ..tables.cells import KnownNames, usual_spellings


def complete(raw: Raw) -> list[Fault]:
    items, faults = entries(raw, "items"), list[Fault]()
    if len(items) > limits.ITEMS:
        faults.append((("items",), f"is over the limit of {limits.ITEMS:,}"))
    for keys, item in items:
        faults += [((*keys, key), cause) for key, cause in _normalise(item)]
    # An empty cell and an absent key are the same, so that a file's format moves no hash.
    filled = {name: "" for _, i in items for name, value in section(i, "extra").items() if value}
    for _, item in items:
        if isinstance(extra := item.get("extra", {}), dict):
            item["extra"] = {name: extra.get(name) or "" for name in filled}
    for _, model in entries(raw, "models"):
        if cells.truth(str(model.get("manual"))):
            model.setdefault("model", str(model.get("id")))
    _spell_alike([model for _, model in entries(raw, "models")], "group")
    if preset := PRESETS.get(str(raw.get("kind"))):
        _group(raw, preset.topic_key, preset.topics_key)
    if raw.get("areas"):
        _group(raw, "area", "areas")
    else:
        _spell_alike([item for _, item in items], "area")
    if raw.get("kind") == "benchmark" and not raw.get("framings"):
        lists = raw.get("options") or any(item.get("options") for _, item in items)
        framing = QUESTION_WITH_OPTIONS if lists else BARE_QUESTION
        raw["framings"] = [framing.model_dump(exclude_unset=True)]
    return faults


def _normalise(item: Raw) -> list[tuple[str, str]]:
    for key, value in list(item.items()):
        if isinstance(value, str) or key == "text":
            item[key] = cells.tidy_wording(value)
    for key in ("options", "answer", "followups"):
        if isinstance(item.get(key), list):
            item[key] = [cells.tidy_wording(entry) for entry in item[key]]
    faults = []
    for key, read, forms in (
        ("direction", cells.direction, "1 or -1 (or + or -)"),
        ("anchor", cells.truth, "true or false"),
        ("ordered", cells.truth, "true or false"),
    ):
        if isinstance(text := item.get(key), str):
            item[key] = read(text)
            if item[key] is None:
                faults.append((key, f"takes {forms}, not {quoted(text)}"))
    if isinstance(status := item.get("review_status"), str):
        item["review_status"] = cells.column_name(status)
    return faults


def _group(raw: Raw, key: str, listing: str) -> None:
    """Puts each item under its axis or area, and lists those if the study does not."""
    items, declared = [item for _, item in entries(raw, "items")], entries(raw, listing)
    named = [item for item in items if isinstance(item.get(key), str)]
    if not raw.get(listing):
        _spell_alike(named, key)
        raw[listing] = [{"id": name} for name in dict.fromkeys(item[key] for item in named)]
    elif key == "axis" and len(declared) == 1 and not any(key in item for item in items):
        for item in items:
            item[key] = declared[0][1].get("id")
    else:
        known = KnownNames(str(entry.get("id")) for _, entry in declared)
        for item in named:
            item[key] = known.find(item[key]) or item[key]


def _spell_alike(parts: list[Raw], key: str) -> None:
    named = [part for part in parts if isinstance(part.get(key), str)]
    usual = usual_spellings(part[key] for part in named)
    for part in named:
        part[key] = usual[part[key]]
