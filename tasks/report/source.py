"""Where a chart or a table comes from, as its files say it."""

from typing import NamedTuple

from ...schemas.labs import is_snapshot
from ...schemas.run import RunRecord
from ...schemas.study import Study
from ...schemas.versions import RELEASE
from .compare.models import Comparison
from .figures import Figures
from .marks import Mark, marks_of, marks_of_comparison
from .text.language import _
from .text.wording import day, listing, period

_HASH_SHOWN = 12


class Credit(NamedTuple):
    study: str
    # The run and its protocol.
    origin: str
    date: str
    marks: list[Mark]


def source_of(f: Figures) -> Credit:
    return Credit(f.study.name, _origin(f.study, f.record), _dates(f), marks_for_files(f))


def marks_of_run(f: Figures) -> list[Mark]:
    """Returns the run's marks, with one for replies that name another model than was asked."""
    models, others = f.study.design.models, dict[str, list[str]]()
    for row in f.rows("disclosed_models"):
        # The simulated panel stands in for every model, and its own mark says so.
        if not f.study.simulated and not is_snapshot(row.disclosed_model, models[row.model_id]):
            others.setdefault(row.model_id, []).append(row.disclosed_model[:80])
    sentences = [
        _(
            "Replies shown as {model} came from {others}, according to the provider.",
            model=models[model_id].name,
            others=listing(dict.fromkeys(names), 3),
        )
        for model_id, names in others.items()
    ]
    substituted = [Mark(_("Another model answered"), " ".join(sentences))] if others else []
    return [*marks_of(f.study, f.record), *substituted]


def marks_for_files(f: Figures) -> list[Mark]:
    """A page has a notice of an incomplete run, which a file that is saved from it lacks."""
    marks = marks_of_run(f)
    if f.waiting:
        marks.append(Mark(_("Incomplete"), _("Replies or grades were still to come.")))
    return marks


def source_of_comparison(comparison: Comparison) -> Credit:
    a, b = comparison.a, comparison.b
    origin = _("Runs {first} and {second}.", first=a.run_id, second=b.run_id)
    date = _("Begun on {first} and on {second}.", first=day(a.date), second=day(b.date))
    return Credit(b.title, origin, date, marks_of_comparison(comparison))


def asked_on(f: Figures) -> str | None:
    """The day or the days on which the models replied, if every reply has a date."""
    if f.collected.undated or not f.collected.first_at:
        return None
    return period(f.collected.first_at, f.collected.last_at)


def _origin(study: Study, record: RunRecord) -> str:
    return _(
        "Run {run} of {study}, version {version}, protocol {hash}. Made with panelist {release}.",
        run=record.run_id,
        study=study.id,
        version=study.version,
        hash=record.protocol_hash[:_HASH_SHOWN],
        release=RELEASE,
    )


def _dates(f: Figures) -> str:
    if asked := asked_on(f):
        return _("Models asked: {date}.", date=asked)
    return _("Run of {date}; not every reply has a date.", date=day(f.record.started_at))
