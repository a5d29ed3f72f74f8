"""Reads the tables that a study file names. Their problems join those of the study file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import BaseModel, ValidationError

from ...schemas import limits
from ...schemas.design import Design
from ...schemas.errors import InputError
from ...schemas.parts.choices import Population
from ...schemas.phrases import quoted
from ...schemas.rules.mappings import KeyPath, Raw, entries, has_choices, section
from ..tables.cells import name_key, tidy
from ..tables.table_file import TableFile
from .conjoint import Conjoint, conjoint_faults, drawn_items, with_attributes
from .items_file import FileItems, ItemNeeds, ItemSource, read_items
from .options_file import OptionsFile
from .population_file import PopulationSource, read_population
from .schema_errors import faults_of
from .table_source import FieldSource
from .yaml_file import Document


def inline_factors(document: Document, raw: Raw) -> dict[str, FieldSource]:
    """Returns the file of each factor that has one. One that cannot be read is left as it was."""
    sources = {}
    for name, given in section(raw, "factors").items():
        if isinstance(given, dict):
            with _reported(document, ("factors", name), FieldSource):
                sources[name] = FieldSource.model_validate(given)
                levels, table = read_levels(document.path, sources[name])
                raw["factors"][name] = levels
                document.problems += table.problems
    return sources


def items_from_file(document: Document, raw: Raw) -> FileItems | None:
    given = raw["items"]
    with _reported(document, ("items",), ItemSource):
        source = ItemSource.model_validate({"file": given} if isinstance(given, str) else given)
        for name, columns in source.columns.items():
            if name != "options" and isinstance(columns, tuple):
                raise InputError([document.problem(("items", "columns", name), "takes one column")])
        needs = _needs(raw)
        found = read_items(
            document.path, source, needs._replace(without_options=[]) if source.options else needs
        )
        document.problems += found.table.problems
        return found
    return None


def options_from_file(document: Document, raw: Raw, items: FileItems) -> FieldSource | None:
    """Gives the items their options, and returns the file that has them, if there is one."""
    if not (given := items.source.options):
        return None
    source = FieldSource(file=given) if isinstance(given, str) else given
    with _reported(document, ("items", "options"), FieldSource):
        options = OptionsFile(document.path, source, _needs(raw).factors)
        options.add_to(items.items)
        document.problems += options.table.problems
    return source


def items_from_conjoint(document: Document, raw: Raw) -> list[Raw]:
    """Draws the items, and adds the conjoint's attributes to the study's."""
    place = ("items", "conjoint")
    with _reported(document, place, Conjoint):
        conjoint = Conjoint.model_validate(raw["items"]["conjoint"])
        faults = [((*place, *keys), cause) for keys, cause in conjoint_faults(conjoint)]
        faults += [
            (("items", key), "does not go with a conjoint")
            for key in raw["items"]
            if key != "conjoint"
        ]
        if faults:
            raise InputError(document.problem(keys, cause) for keys, cause in faults)
        raw["attributes"] = with_attributes(conjoint, raw.get("attributes", []))
        return drawn_items(conjoint, str(raw.get("id")))
    return []


def take_population_files(raw: Raw) -> dict[int, Raw]:
    """Removes the populations that name a file, which can be read only once the items are."""
    named = {
        int(keys[-1]): one for keys, one in entries(raw, "populations") if "answers" not in one
    }
    for at in named:
        raw["populations"][at] = {"id": named[at].get("id"), "answers": {"unread": {}}}
    return named


def population_from_file(
    document: Document, at: int, given: Raw, design: Design
) -> Population | None:
    with _reported(document, ("populations", at), PopulationSource):
        return read_population(document.path, PopulationSource.model_validate(given), design)
    return None


@contextmanager
def _reported(document: Document, above: KeyPath, shape: type[BaseModel]) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        faults = faults_of(error, shape)
        document.problems += [document.problem((*above, *keys), cause) for keys, cause in faults]
    except InputError as error:
        document.problems += error.problems


def _needs(raw: Raw) -> ItemNeeds:
    required, without_options = ["text"], []
    if raw.get("kind") == "survey":
        axes = len(entries(raw, "axes"))
        if axes:
            required += ["direction"] if axes == 1 else ["axis", "direction"]
        elif raw.get("framings") and not has_choices(raw):
            without_options = ["axis", "direction"]
    factors = {
        name: [str(level.get("id") if isinstance(level, dict) else level) for level in levels]
        for name, levels in section(raw, "factors").items()
        if isinstance(levels, list)
    }
    return ItemNeeds(required, without_options, factors)


def read_levels(study_path: Path, source: FieldSource) -> tuple[list[dict[str, str]], TableFile]:
    """Returns an `id` and the other columns for each row. Faults of single rows are the table's."""
    table = source.opened(study_path, {"id"})
    rows = list(table.rows())
    if not rows:
        raise table.stopped("", "has no levels. It needs a header row, and a row for each level")
    if len(rows) > limits.CONDITIONS:
        raise table.stopped("", f"is over the limit of {limits.CONDITIONS:,} conditions")
    source.check_kept(table, table.columns)
    levels, first_line = [], dict[str, int]()
    for position, (number, row) in enumerate(rows, 1):
        level = {"id": str(position)} | {name: tidy(row.get(name)) for name in table.columns}
        if not level["id"]:
            table.refuse(number, "id", "is empty")
        elif level["id"].startswith("```") or level["id"].casefold() in ("total", "totals"):
            table.refuse(number, "id", f"{quoted(level['id'])} is not a level. Delete this row")
        elif (first := first_line.setdefault(name_key(level["id"]), number)) != number:
            cause = f"{quoted(level['id'])} is already the id of {table.place(first)}"
            table.refuse(number, "id", cause)
        else:
            levels.append(level)
    return levels, table
