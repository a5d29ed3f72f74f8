"""Publishes a run, or a protocol before its first run, as a static site."""

import tempfile
from collections import Counter
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from ...schemas import limits
from ...schemas.errors import InputError, Problem
from ...schemas.protocol import hash_of, protocol_of
from ...schemas.samples import KEY_COLUMNS
from ...schemas.study import Study
from ...schemas.versions import METHOD_VERSION
from ...warehouse.home import Home
from ...warehouse.next_command import command
from ...warehouse.queries.database import bind, workspace
from ...warehouse.run_folder import RunFolder
from ...warehouse.tables.catalog import TABLES
from ...warehouse.tables.parquet import read_rows
from ..classify.rereading import count_read_otherwise, rereading_notice
from ..freeze.protocols import freeze
from .destination import drafting
from .exports import has_too_long_a_table
from .manifest import digest_of, files_in, write_manifest
from .redaction.public_record import (
    REDACTIONS,
    pack_record,
    public_study,
    refuse_private_text,
    write_record,
    write_study,
)
from .site import Derive, derived_run, write_protocol_site, write_run_site

# What redaction must leave as it was, beside each table's sample key.
_OUTCOMES = {
    "samples": "status, score",
    "final_grades": "criterion_id, first_level, second_level, level",
    "claim_marks": "grader_id, claim_id, made",
}


class Published(BaseModel):
    bundle: str
    index: str
    digest: str
    protocol_hash: str
    run_id: str | None = None
    files: int
    # Places by kind.
    redactions: dict[str, int] = {}
    warnings: list[str] = []


def write_bundle(run: RunFolder, folder: Path, derive: Derive) -> Published:
    """Writes a run's bundle. The caller holds the run's lock."""
    refuse_private_text(run.study)
    with drafting(folder) as draft, tempfile.TemporaryDirectory(prefix="panelist-") as scratch:
        write_record(run, draft)
        public = derived_run(draft, Path(scratch) / "public", derive)
        _refuse_other_outcomes(run, public, Path(scratch) / "whole", derive)
        if _too_large(draft) or has_too_long_a_table(public):
            pack_record(draft, public.path)
            public.journal_dir = public.path / "journal"
        write_run_site(public, draft, draft)
        published = _seal(run.study, "run", run.record.method_version, draft, folder)
        places: Counter[str] = Counter()
        for row in read_rows(public, REDACTIONS):
            places[row["kind"]] += row["places"]
    published.run_id, published.redactions = run.id, dict(sorted(places.items()))
    if run.record.state == "incomplete":
        published.warnings.append("The run is incomplete. The bundle shows what is pending.")
    published.warnings += filter(None, [rereading_notice(count_read_otherwise(run))])
    return published


def publish_protocol(home: Home, study: Study, folder: Path, source: Path | str = "") -> Published:
    """Publishes and freezes a protocol, so that its version can only run as published."""
    refuse_private_text(study)
    with drafting(folder) as draft:
        study = freeze(home, study, source)
        write_study(study, draft)
        write_protocol_site(public_study(study), draft, draft)
        return _seal(study, "protocol", METHOD_VERSION, draft, folder)


def _refuse_other_outcomes(
    run: RunFolder, public: RunFolder, scratch: Path, derive: Derive
) -> None:
    if not (changed := _changed_outcomes(run, public)):
        return
    whole = RunFolder(scratch)
    whole.create(run.record, run.study)
    whole.journal_dir = run.journal_dir
    derive(whole)
    if _changed_outcomes(run, whole):
        cause = f"its journal holds more than its tables. Type: {command(run, 'resume')}"
        raise InputError.at("", f"run {run.id}", cause)
    cause = (
        "would change the status, score or grade of the samples below. Narrow `patterns`, or add "
        "the text to `exempt`, and publish with --study FILE"
    )
    raise InputError([Problem("", "redact", cause), *(Problem("", "", f"  {c}") for c in changed)])


def _changed_outcomes(one: RunFolder, other: RunFolder) -> list[str]:
    key = KEY_COLUMNS
    differences = " union all ".join(
        f"select {key} from (select {key}, {columns} from {a}{name}"
        f" except select {key}, {columns} from {b}{name})"
        for name, columns in _OUTCOMES.items()
        for a, b in (("a_", "b_"), ("b_", "a_"))
    )
    with workspace() as connection:
        for run, prefix in ((one, "a_"), (other, "b_")):
            bind(connection, run, [TABLES[name] for name in _OUTCOMES], prefix)
        keys = connection.execute(f"select distinct * from ({differences}) order by all").fetchall()
    return ["model {}, item {}, framing {}, session {}".format(*key) for key in keys]


def _too_large(bundle: Path) -> list[str]:
    most = limits.BUNDLE_FILE_BYTES
    return [path for path in files_in(bundle) if (bundle / path).stat().st_size > most]


def _seal(
    study: Study, contents: Literal["run", "protocol"], method: int, draft: Path, folder: Path
) -> Published:
    manifest = write_manifest(draft, contents, hash_of(protocol_of(study)), method)
    warnings = []
    if large := _too_large(draft):
        warnings.append(
            f"Some hosts refuse a file of over {limits.BUNDLE_FILE_BYTES / 1e6:g} MB, and these "
            f"cannot be cut into parts: {', '.join(large)}."
        )
    return Published(
        bundle=str(folder.resolve()),
        index=str(folder.resolve() / "index.html"),
        digest=digest_of(draft),
        protocol_hash=manifest.protocol_hash,
        files=len(manifest.files) + 1,
        warnings=warnings,
    )
