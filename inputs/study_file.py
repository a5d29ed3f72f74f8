"""From a study file to a Study, or to every problem that it has."""

from pathlib import Path
from unicodedata import normalize

from pydantic import ValidationError

from ..schemas.errors import InputError, Problem
from ..schemas.instrument import BARE_QUESTION
from ..schemas.study import Study
from . import cells, limits
from .items_file import FileItems, ItemSource, read_items
from .schema_errors import Fault, faults_of
from .study_rules import Raw, entries, rule_faults, section
from .template_trials import framing_faults, judge_prompt_faults
from .user_checks import read_suites
from .wording import quoted
from .yaml_file import Document, read_yaml

_GROUPINGS = {"survey": ("axis", "axes"), "benchmark": ("area", "areas")}


def load_study(path: Path) -> Study:
    document = read_yaml(Path(path))
    if not isinstance(document.value, dict):
        cause = "is not a study: it needs keys such as id, kind and models. See `panelist init`"
        raise InputError.at(path, "", cause)
    # A heading with nothing under it, as commenting out leaves, is as good as absent.
    raw = {k: v for k, v in document.value.items() if v is not None or k not in Study.model_fields}
    from_file = None
    names_file = isinstance(raw.get("items"), str | dict)
    if names_file:
        from_file = _items_from_file(document, raw)
        raw["items"] = from_file.items if from_file else []
    read_suites(document, raw)
    faults = _complete(raw)
    study = None
    try:
        study = Study.model_validate(raw)
    except ValidationError as error:
        faults += faults_of(error, Study)
    faults += rule_faults(raw)
    faults += framing_faults(raw, study)
    if study and not faults:
        faults += judge_prompt_faults(study)
    if names_file and not from_file:
        faults = [fault for fault in faults if fault[0] != ("items",)]
    problems = document.problems + _placed(faults, document, from_file)
    if problems or study is None:
        raise InputError(problems)
    return study


def _items_from_file(document: Document, raw: Raw) -> FileItems | None:
    given = raw["items"]
    needed = ["text"]
    if raw.get("kind") == "survey":
        needed += ["direction"] if len(entries(raw, "axes")) == 1 else ["axis", "direction"]
    try:
        source = ItemSource.model_validate({"file": given} if isinstance(given, str) else given)
        path = document.path.parent / source.file.replace("\\", "/")
        found = read_items(path, source, needed)
    except ValidationError as error:
        faults = faults_of(error, ItemSource)
        document.problems += [document.problem(("items", *keys), cause) for keys, cause in faults]
    except InputError as error:
        document.problems += error.problems
    else:
        document.problems += found.table.problems
        return found
    return None


def _complete(raw: Raw) -> list[Fault]:
    """Gives items one form wherever they were written, and fills in what follows from them."""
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
    if grouping := _GROUPINGS.get(str(raw.get("kind"))):
        faults += _group(raw, *grouping)
    if raw.get("kind") == "benchmark" and not raw.get("framings"):
        raw["framings"] = [BARE_QUESTION.model_dump(exclude_unset=True)]
    return faults


def _normalise(item: Raw) -> list[tuple[str, str]]:
    for key, value in list(item.items()):
        if isinstance(value, str):
            item[key] = cells.tidy(value)
    faults = []
    for key, read, forms in (
        ("direction", cells.direction, "1 or -1 (or + or -)"),
        ("anchor", cells.truth, "true or false"),
    ):
        if isinstance(text := item.get(key), str):
            item[key] = read(text)
            if item[key] is None:
                faults.append((key, f"takes {forms}, not {quoted(text)}"))
    if isinstance(status := item.get("review_status"), str):
        item["review_status"] = cells.column_name(status)
    return faults


def _group(raw: Raw, key: str, listing: str) -> list[Fault]:
    items, declared, faults = entries(raw, "items"), entries(raw, listing), list[Fault]()
    if not raw.get(listing):
        names: dict[str, str] = {}
        for keys, item in items:
            if isinstance(name := item.get(key), str):
                first = names.setdefault(cells.spelling(name), name)
                if normalize("NFC", name) == normalize("NFC", first):
                    item[key] = first
                else:
                    cause = f"{quoted(name)} is spelled {quoted(first)} above. Use one spelling"
                    faults.append(((*keys, key), cause))
        raw[listing] = [{"id": name} for name in names.values()]
    elif key == "axis" and len(declared) == 1 and not any(key in item for _, item in items):
        for _, item in items:
            item[key] = declared[0][1].get("id")
    return faults


def _placed(faults: list[Fault], document: Document, from_file: FileItems | None) -> list[Problem]:
    """One problem for each place, in the order of the files."""
    first_causes = dict(reversed(faults))
    own, of_items = [], []
    for keys in dict.fromkeys(keys for keys, _ in faults):
        if from_file and keys[:1] == ("items",) and len(keys) > 1:
            of_items.append((keys[1], from_file.problem(keys[1:], first_causes[keys])))
        else:
            own.append((document.line_of(keys), document.problem(keys, first_causes[keys])))
    own.sort(key=lambda placed: placed[0])
    of_items.sort(key=lambda placed: placed[0])
    return [problem for _, problem in (*own, *of_items)]
