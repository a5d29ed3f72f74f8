"""Reduces a run to what a tracker needs of it: each model's mean on each item, by measure."""

import hashlib
import json
from collections import Counter
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from ....schemas.parts.attributes import tested_breakdowns
from ....schemas.parts.fields import ReportOptions
from ....schemas.protocol import protocol_of
from ....schemas.study import Study
from ....warehouse.queries.database import Binder, workspace
from ....warehouse.run_folder import RunFolder
from ...report.compare.diff import SCALE_VIEW, reference_to

_MEANS = Path(__file__).with_suffix(".sql").read_text(encoding="utf-8")
# A change in any other key of a protocol changes what its figures mean.
_NOT_SETUP = {"id", "version", "models", "items", "axes", "areas", "sessions", "window"} | {
    "populations",
    "attributes",
}


class Measure(BaseModel):
    kind: Literal["score", "declines", "axis", "option", "number", "agreement", "chosen"]
    # The label of its axis, option, framing, population or attribute.
    subject: str = ""
    level: str = ""
    # If it is an effect: the difference between `level` and `baseline` of this attribute.
    attribute: str = ""
    baseline: str = ""
    unit: str | None = None
    poles: tuple[str | None, str | None] = (None, None)
    # The distance between two values of one sample.
    step: float


class ModelTally(BaseModel):
    label: str
    # A digest of its name, settings and system prompt.
    setup: str
    disclosed: list[str]
    is_pasted: bool
    # The places of the items on which it has a reply from another run.
    reused: list[int]
    # By measure, a mean for each item.
    means: dict[str, list[float | None]] = {}


class Tally(BaseModel):
    run_id: str
    study_id: str
    version: str
    title: str
    collected_at: datetime
    started_at: datetime
    is_simulated: bool
    method_version: int
    report: ReportOptions
    # A digest of the prompts and the scoring, and one of each item.
    setup: str
    items: list[str]
    measures: dict[str, Measure]
    models: dict[str, ModelTally]


def tally_of(run: RunFolder) -> Tally:
    study, protocol = run.study, protocol_of(run.study)
    places = {item.id: at for at, item in enumerate(study.items)}
    with workspace() as connection:
        tables = Binder(connection, run)

        def rows(query: str, values: object = None) -> list[tuple[Any, ...]]:
            return tables.ready_for(query).execute(query, values).fetchall()

        tables.ready_for(SCALE_VIEW).execute(SCALE_VIEW)
        tested = [one.id for one in tested_breakdowns(study) if one.factor]
        means = rows(_MEANS, {"attributes": tested})
        found = rows(
            """select model_id,
                list_sort(list(distinct disclosed_model) filter (disclosed_model is not null)),
                list(distinct item_id) filter (reused_from is not null)
            from samples group by model_id"""
        )
    about = {model_id: (names or [], reused or []) for model_id, names, reused in found}
    models = {
        model.id: ModelTally(
            label=model.name,
            setup=_digest(
                {k: v for k, v in frozen.items() if k not in ("lab", "group", "reference")}
            ),
            disclosed=about[model.id][0],
            is_pasted=model.manual,
            reused=sorted(places[item_id] for item_id in about[model.id][1]),
        )
        for model, frozen in zip(study.models, protocol["models"], strict=True)
    }
    measures: dict[str, Measure] = {}
    for kind, subject, level, attribute, baseline, model_id, item_id, value, step in means:
        name = _name_of(kind, subject, level, attribute, baseline)
        if name not in measures:
            effect = {"level": level, "attribute": attribute, "baseline": baseline}
            measures[name] = Measure(
                kind=kind, step=step, **effect, **_labels(study, kind, subject)
            )
        measures[name].step = max(measures[name].step, step)
        if name not in (own := models[model_id].means):
            own[name] = [None] * len(places)
        own[name][places[item_id]] = value + 0.0
    return Tally(
        **{"run_id": run.id, "study_id": study.id, "version": study.version, "title": study.name},
        collected_at=reference_to(run).date,
        started_at=run.record.started_at,
        is_simulated=study.simulated or run.record.origin == "simulated",
        method_version=run.record.method_version,
        report=ReportOptions(language=study.report.language, catalogue=study.report.catalogue),
        setup=_digest({key: value for key, value in protocol.items() if key not in _NOT_SETUP}),
        items=_item_digests(study, protocol["items"]),
        measures=measures,
        models=models,
    )


def _name_of(kind: str, subject: str, level: str, attribute: str, baseline: str) -> str:
    """Returns a measure's name in `trend.csv`, such as `axis:tax` or `effect:age:58:28:score`."""
    own = ["decline_rate" if kind == "declines" else kind, subject]
    parts = ["effect", attribute, level, baseline, *own] if attribute else [*own, level]
    return ":".join(filter(None, parts))


def _labels(study: Study, kind: str, subject: str) -> dict[str, Any]:
    if kind == "axis":
        axis = next(one for one in study.axes if one.id == subject)
        return {"subject": axis.name, "poles": (axis.negative, axis.positive)}
    if kind == "number":
        framing = next(one for one in study.framings if one.id == subject)
        return {"subject": framing.name, "unit": framing.unit}
    if kind == "option":
        options = study.design.options_of(study.items[0])
        return {"subject": next(str(one.text) for one in options if one.id == subject)}
    return {"subject": subject}


def _item_digests(study: Study, frozen: list[dict[str, Any]]) -> list[str]:
    """An item is known by what it asks and how it is scored. Its id may pass to another."""
    digests, seen = [], Counter[str]()
    for item in frozen:
        own = {k: v for k, v in item.items() if k not in ("id", "version", "anchor", "area")}
        people = [
            {group: answers.get(item["id"]) for group, answers in one.answers.items()}
            for one in study.populations
        ]
        seen[digest := _digest([own, people])] += 1
        digests.append(f"{digest}{seen[digest]}")
    return digests


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]
