"""What was asked of which model, what came back, who read it, and which checks it passed."""

from ....schemas.samples import STATUSES, UNUSABLE
from ..exhibit import Cell, Cells, Column, Section, Table
from ..figures import Figures, Row, grouped
from ..selection import Selection
from ..text.citation import reading_check
from ..text.language import _
from ..text.nouns import word
from ..text.wording import capitalised, commas, count, listing, percent, sentences, settings
from .common import count_cell, interval, model_table

_MOST_NAMES = 5
# These keys say how the models were reached and who graded, which no reader is told.
_PRIVATE_KEYS = ("providers", "redact", "identity", "provider")


def record(f: Figures) -> Section:
    return Section(
        "record",
        _("The run’s record"),
        is_folded=True,
        amendments=[
            row for row in f.rows("amendments") if row.path.rpartition(".")[2] not in _PRIVATE_KEYS
        ],
        tables=list(filter(None, [_models(f), _statuses(f), _readers(f), _reading_check(f)])),
        checks=_checks(f),
    )


def _models(f: Figures) -> Table:
    disclosed = grouped(f.rows("disclosed_models"), "model_id")

    def name(row: Row) -> str:
        host = row.served_by and _("via {provider}", provider=row.served_by)
        return sentences(
            row.disclosed_model,
            host,
            f"({count(row.samples)})" * (len(disclosed[row.model_id]) > 1),
        )

    def cells(model_id: str) -> Cells:
        model = f.models[model_id]
        unapplied = model.not_applied and f"{_('not applied')}: {listing(model.not_applied, 20)}"
        return [
            Cell(model.model, note=model.lab or ""),
            Cell(
                listing(map(name, disclosed.get(model_id, ())), _MOST_NAMES) or _("not disclosed")
            ),
            Cell(settings(model.settings) or _("The provider’s defaults"), note=unapplied or ""),
        ]

    columns = [Column(_("Requested as")), Column(_("Answered as")), Column(_("Settings"))]
    return model_table(f, "models-and-settings", _("Models and settings"), columns, cells)


def _statuses(f: Figures) -> Table:
    counts = f.keyed("sample_counts", "model_id")
    reasons = grouped(
        (row for row in f.rows("status_reasons") if row.status in UNUSABLE), "model_id"
    )
    statuses = [status for status in STATUSES if getattr(f.samples, status)]

    def cells(row: Row, *model: str) -> Cells:
        found = (one for id_ in model for one in reasons.get(id_, ()))
        why = commas(f"{word(one.reason or one.status)} ({count(one.samples)})" for one in found)
        counted = (
            count_cell(getattr(row, status), Selection(model, outcome=f"sample-{status}"))
            for status in statuses
        )
        return [*counted, *[Cell(why)] * bool(reasons)]

    columns = [Column(capitalised(word(status)), count) for status in statuses]
    lenient = _(
        "Replies that were read despite a flaw of form, such as a code fence: {replies}.",
        replies=f.samples.lenient,
    )
    return model_table(
        f,
        "samples-by-status",
        _("What came back"),
        columns + [Column(_("Why unusable"))] * bool(reasons),
        lambda id_: cells(counts[id_], id_),
        totals=[[Cell(_("All models")), *cells(f.samples)]],
        notes=[
            _(
                "Malformed means that no answer could be read in the text, empty that no text "
                "came, and transport that no reply arrived."
            )
            * bool(reasons),
            lenient * bool(f.samples.lenient),
        ],
    )


def _readers(f: Figures) -> Table | None:
    counts = {(row.model_id, row.read_by): row.samples for row in f.rows("readings")}
    names = {
        "parser": _("Fixed rules"),
        "reader": _("The reader (a model)"),
        "graders": _("Graders"),
        "correction": _("Corrections"),
    }
    readers = [who for who in names if any(who == read_by for _id, read_by in counts)]
    if readers in ([], ["parser"]):
        return None
    reader = f.study.reader and _(
        "The reader is {model}. It read the replies that the rules could not.",
        model=f.study.reader.model,
    )
    corrected = _(
        "The table corrections of the run’s data gives the reason for each correction. A reply’s "
        "text never changes."
    )
    return model_table(
        f,
        "who-read",
        _("Who read the replies"),
        [Column(names[who], count) for who in readers],
        lambda id_: [Cell(counts.get((id_, who), 0)) for who in readers],
        notes=[reader or "", corrected * bool(f.corrected)],
    )


def _reading_check(f: Figures) -> Table | None:
    if not (rows := f.keyed("reading_check", "model_id")):
        return None
    return model_table(
        f,
        "reading-check",
        _("The reader’s check of the rules"),
        [Column(_("Read differently"), percent)],
        lambda id_: (
            (row := rows.get(id_)) and [Cell(row.rate, interval(row), (row.differing, row.checked))]
        ),
        notes=[reading_check(f) or ""],
    )


def _checks(f: Figures) -> Table | None:
    def result(check: Row) -> str:
        if check.passed is False:
            return _("failed") if check.severity == "error" else _("warning")
        return _("passed") if check.passed else _("cannot apply")

    if not (checks := f.rows("checks")):
        return None
    applied = [check for check in checks if check.passed is not None]
    return Table(
        "quality-checks",
        _(
            "Quality checks: {part} of {whole} passed",
            part=sum(check.passed for check in applied),
            whole=len(applied),
        ),
        [Column(_("Check")), Column(_("Stage")), Column(_("Result"))],
        [[Cell(check.name), Cell(check.stage), Cell(result(check))] for check in checks],
        notes=[_("The table checks of the run’s data says what each one found.")],
    )
