"""Checks that the run has the protocol that it names."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from ..inputs.study.advice import graders_from_panel_labs, unbalanced_axes
from ..schemas.findings import finding
from ..schemas.protocol import hash_of, protocol_of
from ..tasks.freeze.protocols import stored_protocol
from ..warehouse.home import Home
from ..warehouse.run_folder import RunFolder
from .frames import findings, one_row
from .rule import CANNOT_APPLY, Rule, null, one_of, unique


def rules(run: RunFolder) -> Iterator[Rule]:
    study, record = run.study, run.record
    has_the_hash = [one_of("hash", [record.protocol_hash])]
    yield Rule(
        "study_matches_hash",
        "The stored study hashes to the run's protocol hash.",
        one_row(about="study.json", hash=hash_of(protocol_of(study))),
        has_the_hash,
    )
    yield Rule(
        "version_is_frozen",
        f"Version {study.version} is frozen under that hash.",
        CANNOT_APPLY if record.pilot else _frozen_version(run),
        has_the_hash,
    )
    yield Rule(
        "item_ids_unique",
        "No two items share an id.",
        pd.DataFrame({"item_id": [item.id for item in study.items]}),
        [unique("item_id")],
    )
    yield Rule(
        "axes_balanced",
        "Each axis has as many statements worded toward one pole as toward the other.",
        findings(record.unbalanced_axes if record.pilot else unbalanced_axes(study))
        if study.axes
        else CANNOT_APPLY,
        [null("finding")],
        "warning",
    )
    yield Rule(
        "graders_independent",
        "No grader comes from the lab of a model that it grades.",
        findings(graders_from_panel_labs(study)) if study.graded_framings else CANNOT_APPLY,
        [null("finding")],
        "warning",
    )
    called = [*record.models.items(), *record.graders.items()]
    lost = (
        finding("settings_not_applied", endpoint_id=name, notes=facts.not_applied)
        for name, facts in called
        if facts.not_applied
    )
    yield Rule(
        "settings_applied",
        "Every setting of the protocol is in the requests.",
        findings(lost) if called else CANNOT_APPLY,
        [null("finding")],
        "warning",
    )


def _frozen_version(run: RunFolder) -> Any:
    frozen = stored_protocol(Home.of(run), run.study)
    about = f"{run.study.id} {run.study.version}"
    return one_row(about=about, hash=hash_of(frozen) if frozen else "missing")
