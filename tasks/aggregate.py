"""Turns a run's record tables and its study into the tables of the warehouse."""

import json
from collections.abc import Iterable, Iterator

from ..schemas.study import Study
from ..warehouse import protocol_tables as tables
from ..warehouse.declaration import Table
from ..warehouse.materialise import materialise
from ..warehouse.parquet import Row, write_table
from ..warehouse.pricing import price_of
from ..warehouse.run_folder import RunFolder

_SEATS = ("first", "second", "adjudicator")


def aggregate(run: RunFolder) -> None:
    write_run_tables(run)
    write_table(run, tables.MODELS, _numbered(_model_rows(run)))
    for table, rows in study_rows(run.study).items():
        write_table(run, table, rows)
    materialise(run)


def write_run_tables(run: RunFolder) -> None:
    """`runs`, `checks` and `amendments`: cheap, and independent of every stage."""
    study, record = run.study, run.record
    scale = {"scale_min": study.scale.min, "scale_max": study.scale.max}
    row = {
        **dict(record),
        **(scale if study.kind == "survey" else {}),
        "study_id": study.id,
        "study_version": study.version,
        "title": study.name,
        "kind": study.kind,
        "sessions": study.sessions,
        "planned_samples": study.planned_samples,
    }
    write_table(run, tables.RUNS, [row])
    write_table(run, tables.CHECKS, map(dict, record.checks))
    write_table(run, tables.AMENDMENTS, map(dict, record.amendments))


def study_rows(study: Study) -> dict[Table, Iterable[Row]]:
    focus = study.report.focus_axis
    return {
        tables.ITEMS: _numbered(_item_rows(study)),
        tables.FRAMINGS: _numbered(
            {**dict(framing), "framing_id": framing.id, "label": framing.name}
            for framing in study.framings
        ),
        tables.AXES: _numbered(
            {**dict(axis), "axis_id": axis.id, "label": axis.name, "focus": axis.id == focus}
            for axis in study.axes
        ),
        tables.AREAS: _numbered({"area_id": area.id, "label": area.name} for area in study.areas),
        tables.SOURCES: (
            {**dict(source), "item_id": item.id, "source_id": source.id}
            for item in study.items
            for source in item.sources
        ),
        tables.CLAIMS: (
            {"item_id": item.id, "claim_id": claim.id, "text": claim.text}
            for item in study.items
            for claim in item.claims
        ),
        tables.CRITERIA: _numbered(
            {**dict(criterion), "criterion_id": criterion.id, "label": criterion.name}
            for criterion in study.criteria
        ),
        tables.LEVELS: _numbered(
            {"level": level, "points": points} for level, points in study.levels.items()
        ),
        tables.GRADERS: (
            {**dict(judge), "grader_id": judge.id, "seat": seat, "name": judge.public_name}
            for seat, judge in zip(_SEATS, study.judges, strict=False)
        ),
    }


def _model_rows(run: RunFolder) -> Iterator[Row]:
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
        }


def _item_rows(study: Study) -> Iterator[Row]:
    for item in study.items:
        ids = {"item_id": item.id, "axis_id": item.axis, "area_id": item.area}
        yield {**dict(item), **ids, "extra": _as_json(item.extra)}


def _numbered(rows: Iterable[Row]) -> Iterator[Row]:
    return ({**row, "ordinal": ordinal} for ordinal, row in enumerate(rows, 1))


def _as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, sort_keys=True)
