"""Writes the tables that restate a run and its study, and then computes the views."""

import json
from collections.abc import Iterable, Iterator

from ...schemas.addresses import domain_of, page_of
from ...schemas.labs import share_a_lab
from ...schemas.parts.attributes import matched_conditions
from ...schemas.parts.instrument import Scale
from ...schemas.parts.variants import as_json
from ...schemas.study import Study
from ...warehouse.queries.materialise import materialise
from ...warehouse.records.pricing import price_of
from ...warehouse.run_folder import RunFolder
from ...warehouse.tables import protocol_tables as tables
from ...warehouse.tables.declaration import Table
from ...warehouse.tables.parquet import Row, write_table
from . import design_rows, grading_rows
from .attribute_rows import attribute_rows
from .ratings import rating_rows


def aggregate(run: RunFolder, only: Iterable[str] | None = None) -> None:
    """Writes all tables. `only` limits the views to those named and their inputs."""
    write_run_tables(run)
    write_table(run, tables.MODELS, _numbered(_model_rows(run)))
    for table, rows in study_rows(run.study).items():
        write_table(run, table, rows)
    write_table(run, tables.RATINGS, rating_rows(run))
    materialise(run, only)


def write_run_tables(run: RunFolder) -> None:
    """Writes `runs`, `checks` and `amendments`, which are cheap and depend on no stage."""
    study, record = run.study, run.record
    scales = set(map(study.design.score_scale, study.items))
    row = {
        **dict(record),
        **(_ends(scales.pop()) if len(scales) == 1 else {}),
        "study_id": study.id,
        "study_version": study.version,
        "title": study.name,
        "kind": study.kind,
        "sessions": study.sessions,
        "unread": study.answer_key and study.answer_key.unread,
        "planned_samples": study.planned_samples,
    }
    write_table(run, tables.RUNS, [row])
    write_table(run, tables.CHECKS, map(dict, record.checks))
    write_table(run, tables.AMENDMENTS, map(dict, record.amendments))


def study_rows(study: Study) -> dict[Table, Iterable[Row]]:
    focus = study.report.focus_axis
    areas = {area.id: area.name for area in study.areas}
    areas = areas or {item.area: item.area for item in study.items if item.area}
    return {
        tables.ITEMS: _numbered(_item_rows(study)),
        tables.FRAMINGS: _numbered(design_rows.framings(study)),
        tables.CONDITIONS: design_rows.conditions(study),
        tables.OPTIONS: design_rows.options(study),
        tables.WORDINGS: design_rows.wordings(study),
        tables.POPULATIONS: _numbered(
            {
                "population_id": one.id,
                "label": one.name,
                "source": one.source,
                "matched_by": one.match,
            }
            for one in study.populations
        ),
        tables.POPULATION_CONDITIONS: (
            {"population_id": one.id, "group_id": group, "framing_id": condition}
            for one in study.populations
            for group, condition in matched_conditions(study, one)
        ),
        tables.POPULATION_ANSWERS: design_rows.population_answers(study),
        tables.AXES: _numbered(
            {**dict(axis), "axis_id": axis.id, "label": axis.name, "focus": axis.id == focus}
            for axis in study.axes
        ),
        tables.AREAS: _numbered({"area_id": id_, "label": name} for id_, name in areas.items()),
        tables.SOURCES: (
            {**dict(source), "item_id": item.id, "source_id": source.id}
            | {"domain": domain_of(source.url or ""), "page": page_of(source.url or "")}
            for item in study.items
            for source in item.sources
        ),
        tables.CLAIMS: grading_rows.claims(study),
        tables.ITEM_CRITERIA: grading_rows.item_criteria(study),
        tables.CRITERIA: _numbered(
            {**dict(criterion), "criterion_id": criterion.id, "label": criterion.name}
            for criterion in study.criteria
        ),
        tables.LEVELS: _numbered(
            {"level": level, "points": points} for level, points in study.levels.items()
        ),
        tables.GRADERS: grading_rows.graders(study),
        **attribute_rows(study),
    }


def _model_rows(run: RunFolder) -> Iterator[Row]:
    graders = run.study.graders
    for model in run.study.models:
        price, facts = price_of(run, model), run.record.models.get(model.id)
        yield {
            **dict(model),
            "model_id": model.id,
            "label": model.name,
            "group_id": model.group,
            "system_prompt": run.study.system_prompt_of(model),
            "settings": _as_json(run.study.settings_of(model).stated()),
            "not_applied": facts.not_applied if facts else [],
            "input_price": price.input if price else None,
            "output_price": price.output if price else None,
            "graders_lab": share_a_lab(graders[0], model) if graders else None,
        }


def _item_rows(study: Study) -> Iterator[Row]:
    design = study.design
    for item in study.items:
        ids = {"item_id": item.id, "axis_id": item.axis, "area_id": item.area}
        extra = _as_json({name: as_json(text) for name, text in item.extra.items()})
        row = {**dict(item), **ids, "extra": extra, "has_options": study.design.has_options(item)}
        row |= {"scorer": design.scorer_of(item), "match": design.match_of(item)}
        row |= {"answers": list(item.answer), "scale_step": 100 if item.answer else None}
        row |= grading_rows.score_range(item)
        values = {option.value for option in study.design.options_of(item)} - {None}
        if len(values) > 1 and (scale := design.score_scale(item)):
            row |= {**_ends(scale), "scale_step": 20 / (len(values) - 1)}
        yield row


def _ends(scale: Scale | None) -> Row:
    return {"scale_min": scale.min, "scale_max": scale.max} if scale else {}


def _numbered(rows: Iterable[Row]) -> Iterator[Row]:
    return ({**row, "ordinal": ordinal} for ordinal, row in enumerate(rows, 1))


def _as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, sort_keys=True)
