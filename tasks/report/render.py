"""A run's report, and the page that compares two runs.

The same tables always give the same bytes: `verify` renders a published report again.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...warehouse.files import replacing
from ...warehouse.run_folder import RunFolder
from ..classify.unread import unread_of
from .benchmark import MOST_SESSIONS_SHOWN, Benchmark
from .benchmark_headlines import benchmark_headlines
from .cards import change_headlines
from .compare.history import history_of
from .compare.models import Comparison, History
from .compass import compass_of
from .distributions import distributions_of
from .exhibits.downloads import Downloads
from .figures import MOST_ROWS, Figures, figures_of
from .findings import findings_of
from .findings_pairs import apart_in_score
from .marks import marks_of_comparison, simulated_mark
from .pages import page_parts, render_page
from .replies import Replies
from .source import marks_of_run, source_of, source_of_comparison
from .survey import Survey
from .survey_headlines import survey_headlines
from .text.language import in_language
from .trend import trend_lines
from .warnings import warnings_of

_CAPS = {"most_rows": MOST_ROWS, "most_changes": 5000}


def render_report(run: RunFolder, history: History | None) -> str:
    with in_language(run.study.report):
        return "".join(_report_parts(run, history or History()))


def write_report(run: RunFolder) -> Path:
    with (
        in_language(run.study.report),
        replacing(run.report_path) as draft,
        draft.open("w", encoding="utf-8", newline="") as file,
    ):
        file.writelines(_report_parts(run, history_of(run)))
    return run.report_path


def render_diff(comparison: Comparison) -> str:
    return render_page(
        "changes/diff.html.j2",
        comparison=comparison,
        marks=marks_of_comparison(comparison),
        headlines=change_headlines(comparison),
        downloads=Downloads(source_of_comparison(comparison)),
        **_CAPS,
    )


def exhibits_of(run: RunFolder, figures: Figures) -> Downloads:
    """The charts and tables of the run's report."""
    values = _report_values(run, history_of(run), figures)
    values["replies"] = Replies(figures, [], most_megabytes=0)
    render_page(f"{run.study.kind}/report.html.j2", **values)
    downloads: Downloads = values["downloads"]
    return downloads


def _report_parts(run: RunFolder, history: History) -> Iterator[str]:
    with figures_of(run) as figures:
        values = _report_values(run, history, figures)
        yield from page_parts(f"{run.study.kind}/report.html.j2", **values)


def _report_values(run: RunFolder, history: History, figures: Figures) -> dict[str, Any]:
    study, record = run.study, run.record
    marks = marks_of_run(figures)
    values = (_survey_values if study.kind == "survey" else _benchmark_values)(figures)
    if history.comparison and history.comparison.compared and not history.repeats_an_import:
        values["headlines"].append(change_headlines(history.comparison)[0])
    return (
        values
        | _CAPS
        | {
            "f": figures,
            "terms": figures.shape.terms,
            "unread": unread_of(run),
            "study": study,
            "record": record,
            "marks": marks,
            "simulated": simulated_mark() in marks,
            "imported": record.imported or record.origin == "imported",
            "warnings": warnings_of(figures),
            "history": history,
            "trend": trend_lines(history),
            "downloads": Downloads(source_of(figures)),
        }
    )


def _survey_values(figures: Figures) -> dict[str, Any]:
    survey = Survey(figures)
    return {
        "survey": survey,
        "unit": "sample",
        "waiting": figures.samples.pending,
        "headlines": survey_headlines(figures, survey),
        "distributions": None if figures.shape.simple else distributions_of(figures, survey),
        "findings": findings_of(figures, survey),
        "factors": survey.factors,
        "compass": compass_of(figures, survey),
        "replies": Replies(figures, [item.item_id for item in survey.statements]),
    }


def _benchmark_values(figures: Figures) -> dict[str, Any]:
    benchmark = Benchmark(figures)
    return {
        "benchmark": benchmark,
        "unit": "response",
        "waiting": benchmark.responses.pending,
        "headlines": benchmark_headlines(figures, benchmark),
        "findings": list(apart_in_score(figures, benchmark)),
        "most_sessions": MOST_SESSIONS_SHOWN,
        "replies": Replies(figures, []),
    }
