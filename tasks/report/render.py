"""Renders a run's report, its summary in a notebook, and the page that compares two runs.

The same tables always give the same bytes: `verify` renders a published report again.
"""

from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from ...schemas.run import RunResult
from ...schemas.text import dump_json
from ...warehouse.files import replacing, write_durably
from ...warehouse.run_folder import RunFolder
from .compare.history import history_of
from .compare.models import Comparison, History
from .exhibit import Finding
from .figures import Figures, figures_of
from .findings import findings_of
from .marks import marks_of_comparison
from .pages import page_parts, render_page
from .replies import EmbeddedReplies
from .sections import sections_of
from .sections.changes import changes_between
from .sections.statements import most_declined
from .source import marks_for_files, marks_of_run, source_of, source_of_comparison
from .text.language import in_language
from .text.summary import what_was_asked
from .text.wording import without_direction_marks
from .warnings import warnings_of
from .writers.html import Html


def render_report(run: RunFolder, history: History | None) -> str:
    with in_language(run.study.report), figures_of(run, history) as f:
        return "".join(_report_parts(f))


def write_report(run: RunFolder) -> Path:
    """Writes the report, and its findings as data for the commands to print."""
    with (
        in_language(run.study.report),
        figures_of(run, history_of(run)) as f,
        replacing(run.report_path) as draft,
        draft.open("w", encoding="utf-8", newline="") as file,
    ):
        file.writelines(_report_parts(f))
        findings = [_as_data(one) for one in findings_of(f, f.history)]
        write_durably(run.findings_path, dump_json(findings))
    return run.report_path


def _as_data(finding: Finding) -> dict[str, object]:
    texts = {name: without_direction_marks(getattr(finding, name)) for name in ("text", "detail")}
    return {"kind": finding.kind, "models": finding.models, "attribute": finding.attribute, **texts}


def notebook_html(run: RunFolder, result: RunResult) -> str:
    with in_language(run.study.report), figures_of(run, history_of(run)) as f:
        return render_page(
            "report/notebook.html.j2",
            study=run.study,
            result=result,
            marks=marks_for_files(f),
            findings=findings_of(f, f.history),
        )


def render_diff(comparison: Comparison, earlier: RunFolder, later: RunFolder) -> str:
    """Renders a page for the later run's folder, from which it links to both reports."""
    pages = {earlier.id: f"../{quote(earlier.path.name)}/report.html", later.id: "report.html"}
    with figures_of(earlier) as a, figures_of(later) as b:
        return render_page(
            "report/diff.html.j2",
            comparison=comparison,
            section=changes_between(comparison),
            pages=pages,
            marks=marks_of_comparison(comparison),
            html=Html(
                source_of_comparison(comparison), {f.run.id: (pages[f.run.id], f) for f in (a, b)}
            ),
        )


def _report_parts(f: Figures) -> Iterator[str]:
    run = f.run
    sections = {section.id: section for section in sections_of(f)}
    yield from page_parts(
        "report/page.html.j2",
        f=f,
        study=run.study,
        record=run.record,
        marks=marks_of_run(f),
        asked=what_was_asked(f),
        warnings=warnings_of(f),
        findings=findings_of(f, f.history),
        sections=sections,
        html=Html(source_of(f), {None: ("", f), run.id: ("", f)}),
        replies=EmbeddedReplies(f, [item.item_id for item in most_declined(f)]),
    )
