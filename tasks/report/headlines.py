"""The few figures at the top of a report, as plain text."""

from ...warehouse.run_folder import RunFolder
from .benchmark import Benchmark
from .benchmark_headlines import benchmark_headlines
from .cards import Headline
from .figures import figures_of
from .survey import Survey
from .survey_headlines import survey_headlines


def headlines(run: RunFolder) -> list[Headline]:
    with figures_of(run) as figures:
        if run.study.kind == "survey":
            return survey_headlines(figures, Survey(figures))
        return benchmark_headlines(figures, Benchmark(figures))
