"""What a reader must know about a run before any of its figures."""

from typing import NamedTuple

from ...schemas.run import RunRecord
from ...schemas.study import Study
from .compare.models import Comparison
from .language import _
from .wording import listing, plural


class Mark(NamedTuple):
    word: str
    explanation: str


def simulated_mark() -> Mark:
    return Mark(_("Simulated"), _("These replies are made up. They are no real model’s words."))


def marks_of(study: Study, record: RunRecord) -> list[Mark]:
    marks = [simulated_mark()] if study.simulated or record.origin == "simulated" else []
    if record.pilot is not None:
        items = plural(len(study.items), "statement" if study.kind == "survey" else "question")
        marks.append(Mark("Pilot", f"A trial of a draft on {items}. Not for publication."))
    if pasted := listing(model.label or model.id for model in study.models if model.manual):
        why = f"A person asked {pasted} and copied the replies, so those have no record of a call."
        marks.append(Mark("Pasted", why))
    if record.state == "failed":
        marks.append(Mark("Failed", "A quality gate failed. Do not rely on these figures."))
    return marks


def marks_of_comparison(comparison: Comparison) -> list[Mark]:
    runs = {run.run_id: run for run in (comparison.a, comparison.b)}.values()
    marks = []
    if made_up := listing(run.run_id for run in runs if run.origin == "simulated"):
        marks.append(Mark(_("Simulated"), f"The replies of {made_up} are made up."))
    if trials := listing(run.run_id for run in runs if run.pilot is not None):
        marks.append(Mark("Pilot", f"A trial of a draft, not for publication: {trials}."))
    return marks
