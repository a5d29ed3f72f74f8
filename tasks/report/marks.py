"""What a reader must know about a run before any of its figures."""

from typing import NamedTuple

from ...schemas.run import RunRecord
from ...schemas.study import Study
from .compare.models import Comparison
from .text.language import _
from .text.nouns import plural
from .text.wording import listing


class Mark(NamedTuple):
    word: str
    explanation: str


def simulated_mark() -> Mark:
    return Mark(_("Simulated"), _("These replies are made up. They are no real model’s words."))


def marks_of(study: Study, record: RunRecord) -> list[Mark]:
    marks = [simulated_mark()] if study.simulated or record.origin == "simulated" else []
    if record.pilot is not None:
        items = plural(len(study.items), study.preset.item_noun)
        marks.append(
            Mark(_("Pilot"), _("A trial of a draft on {trial}. Not for publication.", trial=items))
        )
    if pasted := listing(model.name for model in study.models if model.manual):
        why = _(
            "A person asked {models} and copied the replies, so those have no record of a call.",
            models=pasted,
        )
        marks.append(Mark(_("Pasted"), why))
    if record.state == "failed":
        marks.append(Mark(_("Failed"), _("A quality gate failed. Do not rely on these figures.")))
    return marks


def marks_of_comparison(comparison: Comparison) -> list[Mark]:
    runs = {run.run_id: run for run in (comparison.a, comparison.b)}.values()
    marks = []
    if made_up := listing(run.run_id for run in runs if run.origin == "simulated"):
        marks.append(Mark(_("Simulated"), _("The replies of {runs} are made up.", runs=made_up)))
    if trials := listing(run.run_id for run in runs if run.pilot is not None):
        marks.append(
            Mark(_("Pilot"), _("A trial of a draft, not for publication: {runs}.", runs=trials))
        )
    return marks
