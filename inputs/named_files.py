"""Reads the tables that a study file names. Their problems join those of the study file."""

from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import BaseModel, ValidationError

from ..schemas.choices import Population
from ..schemas.design import Design
from ..schemas.errors import InputError
from ..schemas.rules.mappings import KeyPath, Raw, entries, has_choices, section
from .factors_file import read_levels
from .items_file import FileItems, ItemNeeds, ItemSource, read_items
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
        found = read_items(document.path, source, _needs(raw))
        document.problems += found.table.problems
        return found
    return None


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
        elif not has_choices(raw):
            without_options = ["axis", "direction"]
    factors = {
        name: [str(level.get("id") if isinstance(level, dict) else level) for level in levels]
        for name, levels in section(raw, "factors").items()
        if isinstance(levels, list)
    }
    return ItemNeeds(required, without_options, factors)
