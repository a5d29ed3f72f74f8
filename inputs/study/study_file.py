"""Loads a study file, or reports every problem that it has."""

from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError

from ...schemas.errors import InputError, Problem
from ...schemas.parts.attributes import OPTION, attribute_faults, match_faults
from ...schemas.phrases import listed
from ...schemas.rules.keys import rule_faults
from ...schemas.rules.mappings import Fault, KeyPath, Raw, section
from ...schemas.study import WITHOUT_RULES, Study
from .catalogue_file import read_catalogue
from .completion import complete
from .defaults import fill_in_design, fill_in_names
from .file_rules import revealing_ids, unclear_keys
from .fixed_options import with_fixed_options
from .items_file import FileItems
from .named_files import (
    inline_factors,
    items_from_conjoint,
    items_from_file,
    options_from_file,
    population_from_file,
    take_population_files,
)
from .schema_errors import faults_of
from .table_source import FieldSource
from .template_rules import framing_faults, judge_prompt_faults, reader_prompt_faults
from .unused_columns import ITEM, unused_columns, without
from .user_checks import read_suites
from .yaml_file import Document, read_yaml


class StudyFile(NamedTuple):
    study: Study
    # For the user: what its files hold that the study leaves out.
    notices: list[str]


def load_study(path: Path) -> Study:
    return read_study_file(path).study


def read_study_file(path: Path) -> StudyFile:
    document = read_yaml(Path(path))
    if not isinstance(document.value, dict):
        cause = "is not a study: it needs the keys models and items. See `panelist init`"
        raise InputError.at(path, "", cause)
    # A heading with nothing under it, as commenting out leaves, counts as absent.
    raw = {k: v for k, v in document.value.items() if v is not None or k not in Study.model_fields}
    fill_in_names(raw, Path(path))
    sources = inline_factors(document, raw)
    # A file that cannot be read has its problem, and what it would hold needs no second one.
    unread: list[KeyPath] = [
        ("factors", k) for k, levels in section(raw, "factors").items() if isinstance(levels, dict)
    ]
    from_file = None
    if "conjoint" in section(raw, "items"):
        raw["items"] = items_from_conjoint(document, raw)
        unread += [] if raw["items"] else [("items",)]
    elif isinstance(raw.get("items"), str | dict):
        from_file = items_from_file(document, raw)
        raw["items"] = from_file.items if from_file else []
        unread += [] if from_file else [("items",)]
        sources |= {ITEM: from_file.source} if from_file else {}
        if from_file and (options := options_from_file(document, raw, from_file)):
            sources[OPTION] = options
            # Without their options, the items would each add a problem of their own.
            if document.problems:
                raise InputError(document.problems)
    fill_in_design(raw)
    read_suites(document, raw)
    read_catalogue(document, raw)
    population_files = take_population_files(raw)
    study, faults = _checked(raw)
    if study and not faults and population_files:
        study = _with_populations(study, population_files, document)
    if study and not faults and not document.problems:
        faults += match_faults(study)
    faults = [fault for fault in faults if fault[0] not in unread]
    problems = document.problems + _placed(faults, document, from_file)
    if problems or study is None:
        raise InputError(problems)
    return _without_unused_columns(with_fixed_options(study), sources)


def _without_unused_columns(study: Study, sources: dict[str, FieldSource]) -> StudyFile:
    notices = []
    for owner, source in sources.items():
        if columns := unused_columns(study, owner, source.kept):
            study = without(study, owner, columns)
            notices.append(
                f"No prompt uses these columns of {source.file}, so they stay out of the protocol "
                f"and are not published: {listed(columns)}. To keep one, write "
                f"{{file: {source.file}, keep: [{columns[0]}]}}."
            )
    return StudyFile(study, notices)


def _checked(raw: Raw) -> tuple[Study | None, list[Fault]]:
    faults, study = complete(raw), None
    try:
        study = Study.model_validate(raw, context=WITHOUT_RULES)
    except ValidationError as error:
        faults += faults_of(error, Study)
    faults += rule_faults(raw)
    in_design = study.design_faults() if study else []
    faults += in_design
    faults += framing_faults(raw, None if in_design else study)
    if study and not faults:
        faults += [*judge_prompt_faults(study), *reader_prompt_faults(study)]
        faults += [*attribute_faults(study), *unclear_keys(study), *revealing_ids(study)]
    return study, faults


def _with_populations(study: Study, files: dict[int, Raw], document: Document) -> Study:
    populations = [
        population_from_file(document, at, files[at], study.design) if at in files else inline
        for at, inline in enumerate(study.populations)
    ]
    return study.model_copy(update={"populations": tuple(filter(None, populations))})


def _placed(faults: list[Fault], document: Document, from_file: FileItems | None) -> list[Problem]:
    """Returns one problem for each place, in the order of the files."""
    first_causes = dict(reversed(faults))
    if from_file and ("answer_key",) in first_causes:
        first_causes["answer_key",] += from_file.how_to_ignore("answer")
    own, of_items = [], []
    for keys in dict.fromkeys(keys for keys, _ in faults):
        if from_file and keys[:1] == ("items",) and len(keys) > 1:
            of_items.append((keys[1], from_file.problem(keys[1:], first_causes[keys])))
        else:
            own.append((document.line_of(keys), document.problem(keys, first_causes[keys])))
    own.sort(key=lambda placed: placed[0])
    of_items.sort(key=lambda placed: placed[0])
    return [problem for _, problem in (*own, *of_items)]
