"""Everything in a bundle that follows from its `record/`. `publish` and `verify` both call it."""

import hashlib
import json
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

from ...schemas.parts.attributes import breakdowns_of
from ...schemas.parts.instrument import Area, Axis, Item
from ...schemas.protocol import canonical_json, hash_of, protocol_of
from ...schemas.study import Study
from ...schemas.text import load_json
from ...schemas.versions import RELEASE
from ...warehouse.queries.database import bind
from ...warehouse.queries.materialise import put_in_design_order
from ...warehouse.run_folder import RunFolder
from ...warehouse.tables.declaration import Table
from ...warehouse.tables.parquet import write_table
from ..report.figures import figures_of
from ..report.findings import findings_of
from ..report.marks import simulated_mark
from ..report.pages import render_page
from ..report.render import render_report
from ..report.sections import sections_of
from ..report.shape import shape_of
from ..report.source import marks_of_run, source_of
from ..report.text.citation import bibtex_entry
from ..report.text.language import _, in_language
from ..report.text.wording import capitalised
from ..report.writers.html import Html
from .browser import all_queries, cited, query_text, write_browser_data
from .exports import EXPORTS, Export, export_tables, resources_of, write_excel_copies
from .manifest import MANIFEST, files_in, sha256_of
from .questionnaire import has_questionnaire, questionnaire_of
from .redaction.public_record import (
    LOG,
    RECORD,
    REDACTIONS,
    RUN,
    STUDY,
    is_packed,
    read_history,
    unpack_record,
)

# Writes every table of a run from its journal. flows/stages.py has the one way to do that.
Derive = Callable[[RunFolder], None]

PROTOCOL = "protocol.json"
PACKAGE = "datapackage.json"
_MOST_DISPUTES_LISTED = 2000


def derived_run(bundle: Path, scratch: Path, derive: Derive) -> RunFolder:
    """The run of a bundle's record, with its tables derived in a scratch folder."""
    record, run = bundle / RECORD, RunFolder(scratch)
    scratch.mkdir()
    for name in (STUDY, RUN):
        (scratch / name).write_bytes((record / name).read_bytes())
    if is_packed(bundle):
        unpack_record(bundle, record := scratch)
    run.id, run.journal_dir = run.record.run_id, record / "journal"
    derive(run)
    put_in_design_order(run)
    with (record / LOG).open("rb") as log:
        write_table(run, REDACTIONS, map(load_json, log))
    return run


def write_protocol_site(study: Study, bundle: Path, out: Path) -> None:
    with in_language(study.report):
        marks = [simulated_mark()] if study.simulated else []
        _write_pages(study, _pages(study, has_run=False), bundle, out, record=None, marks=marks)
    _write_package(study, bundle, out, {})


def write_run_site(
    run: RunFolder, bundle: Path, out: Path, exported: Iterable[Table] = EXPORTS.values()
) -> None:
    """Reads `record/` in `bundle`, and writes the rest to `out`."""
    tables = export_tables(run, out, exported, is_packed(bundle))
    with in_language(run.study.report):
        _write_run_pages(run, bundle, out, tables)
    _write_package(run.study, bundle, out, tables)


def _write_run_pages(run: RunFolder, bundle: Path, out: Path, tables: dict[Table, Export]) -> None:
    study, history, packed = run.study, read_history(bundle), is_packed(bundle)
    pages = _pages(study, has_run=True)
    # The report is the run's own, with a way to the other pages.
    navigation = render_page(
        "bundle/navigation.html.j2", pages=pages, page="report", edition=_edition(bundle)
    )
    report = render_report(run, history).replace("<main", f"{navigation}<main", 1)
    (out / "report.html").write_bytes(report.encode())
    with figures_of(run, history) as figures:
        connection = figures.tables.ready_for(all_queries())
        bind(connection, run, [REDACTIONS])
        browser_digest = write_browser_data(figures, connection, out, packed)
        _write_pages(
            study,
            pages,
            bundle,
            out,
            html=Html(source_of(figures), {None: ("report.html", figures)}),
            findings=findings_of(figures, figures.history),
            sections={section.id: section for section in sections_of(figures)},
            record=run.record,
            browser_digest=browser_digest,
            citation=bibtex_entry(figures),
            marks=marks_of_run(figures),
            f=figures,
            tables=tables,
            excel=write_excel_copies(out, tables),
            packed=packed,
            csv_link=partial(_csv_link, tables),
            disputes=figures.query(query_text("disputes"), _MOST_DISPUTES_LISTED),
            cited=cited,
            dispute_count=figures.total("agreement", "disputes").disputes,
            redactions=figures.query(query_text("redactions")),
            quiz=questionnaire_of(figures) if "questionnaire" in pages else None,
        )


def _edition(bundle: Path) -> str:
    """Returns a short name that changes whenever any file of the site does."""
    hashes = [sha256_of(bundle / path) for path in files_in(bundle / RECORD, f"{RECORD}/")]
    return hashlib.sha256(" ".join([RELEASE, *hashes]).encode()).hexdigest()[:8]


def _csv_link(tables: dict[Table, Export], name: str) -> str:
    """The table's CSV file or, if it comes in parts, its row on the page of data."""
    path = f"data/{name}.csv"
    is_whole = any(path in export.files.get("csv", ()) for export in tables.values())
    return path if is_whole else f"data.html#{name}"


def _pages(study: Study, has_run: bool) -> dict[str, str]:
    """The title of each page that the site has, by its name."""
    pages = (
        ("index", _("Overview"), True),
        ("report", _("Report"), has_run),
        ("protocol", _("Protocol"), True),
        ("questions", capitalised(shape_of(study).terms["items"]), True),
        ("transcripts", _("Transcripts"), has_run),
        ("grading", _("Grading"), has_run and study.graders),
        ("questionnaire", _("Take it yourself"), has_run and has_questionnaire(study)),
        ("data", _("Data"), has_run),
    )
    return {name: title for name, title, is_there in pages if is_there}


def _by_topic(study: Study) -> list[tuple[Axis | Area | None, list[Item]]]:
    items: dict[str | None, list[Item]] = {}
    listed = {area.id for area in study.areas}
    for item in study.items:
        items.setdefault(item.axis or (item.area if item.area in listed else None), []).append(item)
    topics: list[Axis | Area | None] = [*study.axes, *study.areas, None]
    return [(topic, found) for topic in topics if (found := items.get(topic.id if topic else None))]


def _write_pages(
    study: Study,
    pages: dict[str, str],
    bundle: Path,
    out: Path,
    **values: Any,
) -> None:
    protocol = protocol_of(study)
    (out / PROTOCOL).write_bytes(canonical_json(protocol))
    values.update(study=study, pages=pages, protocol_hash=hash_of(protocol))
    values.update(edition=_edition(bundle), attributes=breakdowns_of(study))
    values.update(has_choices=has_questionnaire(study))
    values.update(topics=_by_topic(study), shape=shape_of(study), terms=shape_of(study).terms)
    # With a link to each, a program that follows links copies the whole bundle.
    files = {MANIFEST, PACKAGE, *files_in(out), *files_in(bundle / RECORD, f"{RECORD}/")}
    values.update(files=sorted(files | {f"{page}.html" for page in pages}))
    for page in pages.keys() - {"report"}:
        html = render_page(f"bundle/{page}.html.j2", page=page, **values)
        (out / f"{page}.html").write_bytes(html.encode())


def _write_package(study: Study, bundle: Path, out: Path, tables: dict[Table, Export]) -> None:
    """The record's hashes go in too, so that even an edit that moves no figure shows here."""
    record = [
        {
            "name": path.replace("/", "-").partition(".")[0],
            "type": "file",
            "path": path,
            "hash": f"sha256:{sha256_of(bundle / path)}",
        }
        for path in files_in(bundle / RECORD, f"{RECORD}/")
    ]
    authors = [{"title": name, "role": "author"} for name in study.authors]
    package = {
        "name": study.id.lower().replace("+", "-"),
        "title": study.name,
        "version": study.version,
        **({"homepage": study.url} if study.url else {}),
        **({"contributors": authors} if authors else {}),
        "description": "In the CSV files, text that a spreadsheet would run as a formula stands "
        "behind an apostrophe. The JSON Lines and Parquet files hold it unchanged.",
        "resources": [*(one for entry in tables.items() for one in resources_of(*entry)), *record],
    }
    text = json.dumps(package, indent=1, ensure_ascii=False) + "\n"
    (out / PACKAGE).write_bytes(text.encode())
