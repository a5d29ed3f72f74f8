"""Frames drawn from a run's files: its study, its journal and its report."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from sys import intern
from typing import Any

import pandas as pd

from ..inputs.advice import graders_from_panel_labs, unbalanced_axes
from ..providers.keys import MARK
from ..providers.wire import parse_body
from ..schemas.journal import Attempt, key_of
from ..schemas.protocol import hash_of, protocol_of
from ..schemas.study import SampleKey, Study
from ..tasks.freeze.protocols import stored_protocol
from ..tasks.freeze.window import closing_time
from ..warehouse.home import Home
from ..warehouse.run_folder import RunFolder

Frames = dict[str, Any]

_OUTSIDE_LOAD = re.compile(
    r"<(?:script|link|img|iframe|source|image)\b[^<>]*\b(?:src|href)=(?![\"']?(?:data:|#))"
)


def of_freeze(run: RunFolder) -> Frames:
    study, record = run.study, run.record
    frames = {
        "study": _compared("study.json", hash_of(protocol_of(study)), record.protocol_hash),
        "items": pd.DataFrame({"item_id": [item.id for item in study.items]}),
    }
    if not record.pilot:
        frozen = stored_protocol(Home.of(run), study)
        found = hash_of(frozen) if frozen else "missing"
        frames["version"] = _compared(f"{study.id} {study.version}", found, record.protocol_hash)
    if study.kind == "survey":
        frames["axes"] = _findings(unbalanced_axes(study))
    if study.graded_framings:
        frames["graders"] = _findings(graders_from_panel_labs(study))
    if called := [*record.models.items(), *record.graders.items()]:
        frames["settings"] = _findings(
            [f"Not applied to {n}: {'; '.join(f.not_applied)}." for n, f in called if f.not_applied]
        )
    return frames


def of_collect(run: RunFolder) -> Frames:
    study, carries_prompt = run.study, _PromptCheck(run.study)
    opens = study.window.opens.timestamp() if study.window and study.window.opens else None
    opens, closes = opens or run.record.started_at.timestamp(), closing_time(run) or math.inf
    keys: list[list[Any]] = [[] for _ in SampleKey._fields]
    positions, replied, frozen, inside = [], [], [], []
    for record in run.journal("panel*"):
        if record["kind"] != "attempt" and record["kind"] != "imported":
            continue
        for column, part in zip(keys, key := key_of(record), strict=True):
            column.append(intern(part) if isinstance(part, str) else part)
        positions.append(position := study.design.position(key))
        replied.append(record["kind"] == "imported" or record["outcome"] == "reply")
        if record["kind"] == "attempt":
            frozen.append(position is not None and carries_prompt(record))
            inside.append(opens <= record["started_at"] <= closes)
    records = pd.DataFrame(dict(zip(SampleKey._fields, keys, strict=True)))
    records = records.assign(position=pd.Series(positions, dtype=float))
    records = records.assign(planned=records["position"].notna())
    frames = {"records": records, "replies": records[pd.Series(replied, dtype=bool)]}
    if not run.record.imported:
        frames["requests"] = records.assign(prompt_frozen=frozen)
        if study.window:
            frames["window"] = records.assign(inside_window=inside)
    return frames


def of_report(run: RunFolder) -> Frames:
    page, record = run.report_path.read_text(encoding="utf-8"), run.record
    row = {
        "about": run.report_path.name,
        "outside_loads": len(_OUTSIDE_LOAD.findall(page)),
        "has_hash": record.protocol_hash in page,
    }
    frames = {"page": pd.DataFrame([row])}
    labels = ["Simulated"] * (record.origin == "simulated") + ["Pilot"] * bool(record.pilot)
    if labels:
        frames["labels"] = pd.DataFrame({"about": labels, "shown": [w in page for w in labels]})
    return frames


def _compared(about: str, found: str, expected: str) -> Any:
    return pd.DataFrame([{"about": about, "found": found, "expected": expected}])


def _findings(sentences: Sequence[str | None]) -> Any:
    return pd.DataFrame({"finding": list(sentences) or [None]})


class _PromptCheck:
    def __init__(self, study: Study) -> None:
        self._study = study
        self._systems = {model.id: study.system_prompt_of(model) for model in study.models}
        self._items = {item.id: item for item in study.items}
        self._framings = {framing.id: framing for framing in study.framings}
        # A cell's sessions send the same request, close together.
        self._carries = lru_cache(maxsize=2048)(self._compare)
        self._prompt = lru_cache(maxsize=2048)(self._render)

    def __call__(self, attempt: Attempt) -> bool:
        cell = attempt["model_id"], attempt["item_id"], attempt["framing_id"]
        return attempt["reason"] == "not_sent" or self._carries(*cell, attempt["request"])

    def _render(self, item_id: str, framing_id: str) -> str:
        return self._study.design.prompt(item_id, framing_id)

    def _compare(self, model_id: str, item_id: str, framing_id: str, request: str) -> bool:
        body = parse_body(request)
        wanted = [self._prompt(item_id, framing_id), self._systems[model_id]]
        sent = [text.strip() for text in _strings(body)]
        # A completion endpoint gets the messages inside LiteLLM's chat markup.
        wrapped = isinstance(body, dict) and ("prompt" in body or "inputs" in body)
        return all(
            any(_same(text.strip(), found) or (wrapped and text.strip() in found) for found in sent)
            for text in wanted
            if text
        )


def _same(frozen: str, sent: str) -> bool:
    if MARK not in sent:
        return frozen == sent
    return re.fullmatch(r"\S+".join(map(re.escape, sent.split(MARK))), frozen) is not None


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for entry in value.values() if isinstance(value, dict) else value:
            yield from _strings(entry)
