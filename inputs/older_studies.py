"""Keeps the hashes of studies that use none of the keys which came after release 0.1.0."""

import re

from ..schemas.rules.mappings import Raw, entries, has_choices, section

_CHOICE_FIELDS = ("options", "ordered", "scale")
_KEY_FIELDS = ("answer", "match", "tolerance")


def unused_item_fields(raw: Raw) -> set[str]:
    """A column of one of these names is an extra field, unless the study has a use for it."""
    mapped = section(section(raw, "items"), "columns")
    framings = [framing for _, framing in entries(raw, "framings")]
    keyed = raw.get("answer_key") or any(name in mapped for name in _KEY_FIELDS)
    chooses = (
        keyed
        or has_choices(raw)
        or raw.get("populations")
        or any(name in mapped for name in _CHOICE_FIELDS)
        or any(framing.get("labels") for framing in framings)
    )
    is_newer = (
        chooses
        or "followups" in mapped
        or raw.get("factors")
        or any(framing.get("followups") for framing in framings)
        or len(graders := entries(raw, "graders")) == 1
        or any(grader.get("sample") for _, grader in graders)
    )
    uses = {_CHOICE_FIELDS: chooses, _KEY_FIELDS: keyed, ("followups",): is_newer}
    return {name for names, used in uses.items() if not used for name in names}


def keep_older_column_names(raw: Raw, items: list[Raw], columns: list[str]) -> None:
    """Extra columns lost their vowel signs. They still do, where nothing needs the whole name."""
    names = list(dict.fromkeys(name for item in items for name in item["extra"]))
    older = {name: re.sub(r"[\W_]+", "_", name).strip("_") or name for name in names}
    older |= {name: name for name in names if name not in columns}
    templates = repr(raw.get("framings"))
    if (
        all(name == old for name, old in older.items())
        or len(set(older.values())) < len(names)
        or any(name in templates for name, old in older.items() if name != old)
        or raw.get("factors")
        or has_choices(raw)
    ):
        return
    for item in items:
        item["extra"] = {older[name]: text for name, text in item["extra"].items()}
