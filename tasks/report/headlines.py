"""The few figures at the top of a report, as plain text and for a notebook."""

from ...schemas.run import RunResult
from ...warehouse.run_folder import RunFolder
from .benchmark import Benchmark
from .benchmark_headlines import benchmark_headlines
from .cards import Headline
from .figures import Figures, figures_of
from .pages import render_page
from .source import marks_for_files
from .survey import Survey
from .survey_headlines import survey_headlines
from .text.language import in_language


def headlines(run: RunFolder) -> list[Headline]:
    with figures_of(run) as figures:
        return _headlines(figures)


def notebook_html(run: RunFolder, result: RunResult) -> str:
    with in_language(run.study.report), figures_of(run) as figures:
        return render_page(
            "report/notebook.html.j2",
            study=run.study,
            result=result,
            marks=marks_for_files(figures),
            headlines=_headlines(figures),
        )


def _headlines(figures: Figures) -> list[Headline]:
    if figures.study.kind == "survey":
        return survey_headlines(figures, Survey(figures))
    return benchmark_headlines(figures, Benchmark(figures))
