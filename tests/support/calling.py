"""The freeze, collect and classify stages without a flow, for tests of how providers are called."""

from collections import Counter
from dataclasses import dataclass

from panelist.providers.scheduling.outcome import Observer, StageOutcome
from panelist.schemas.options import Options
from panelist.tasks.classify.stage import classify
from panelist.tasks.collect.stage import collect
from panelist.tasks.freeze.stage import open_run
from panelist.warehouse.home import Home
from panelist.warehouse.run_folder import RunFolder
from panelist.warehouse.tables.parquet import read_rows
from panelist.warehouse.tables.record_tables import PANEL_ATTEMPTS, REPLIES
from support.studies import survey, write_study


def survey_on(provider, format="openai", *, items=4, models=("a",), limits=None, **changes):
    """One session of `items` statements, whose prompts are `s1`, `s2` and so on."""
    return survey(
        **{
            "sessions": 1,
            "providers": {"mock": provider.entry(format, **(limits or {}))},
            "models": [{"id": m, "model": f"{format}/{m}", "provider": "mock"} for m in models],
            "items": [
                {"id": f"s{n}", "text": f"s{n}", "axis": "tax", "direction": (-1) ** n}
                for n in range(1, items + 1)
            ],
            "framings": [{"id": "plain", "prompt": "{{ item.text }}"}],
            **changes,
        }
    )


@dataclass
class Collected:
    run: RunFolder
    outcome: StageOutcome
    samples: list
    attempts: list

    @property
    def statuses(self):
        return Counter(sample["status"] for sample in self.samples)

    @property
    def stop_reasons(self):
        return " ".join(self.outcome.stop_reasons)

    def sample(self, item_id):
        (found,) = [sample for sample in self.samples if sample["item_id"] == item_id]
        return found

    def verdict(self, item_id):
        return self.sample(item_id)["status"], self.sample(item_id)["reason"]


def collected(folder, study=None, **options):
    """Without a study, it resumes."""
    home = Home(folder / "home")
    home.create()
    run, chosen = home.run_folder("r1"), Options(**options)
    with run.locked():
        open_run(run, study and write_study(folder, study), chosen)
        outcome = collect(run, chosen, Observer())
        classify(run)
    return Collected(run, outcome, *(list(read_rows(run, t)) for t in (REPLIES, PANEL_ATTEMPTS)))
