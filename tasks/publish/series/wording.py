"""Words a tracker's measures, moves and events."""

from collections.abc import Sequence
from functools import partial

from ...report.exhibit import Show
from ...report.sections.measures import in_unit
from ...report.text.language import _
from ...report.text.wording import day, isolated, listing, number, percent, points, quoted, signed
from .tally import Measure, Tally
from .trend import Event, Move


def measure_in(runs: Sequence[Tally], name: str) -> Measure:
    return next(run.measures[name] for run in reversed(runs) if name in run.measures)


def label_of(runs: Sequence[Tally], model_id: str) -> str:
    return next(run.models[model_id].label for run in reversed(runs) if model_id in run.models)


def title_of(measure: Measure) -> str:
    subject, level = quoted(measure.subject), quoted(measure.level)
    own = {
        "score": _("Score"),
        "declines": _("Declines"),
        "axis": _("Position on {axis}", axis=subject),
        "option": _("Answers of {option}", option=subject),
        "number": _("Mean answer to {framing}", framing=subject),
        "agreement": _("Agreement with {group}", group=level),
        "chosen": _("Choices of {level}", level=level),
    }[measure.kind]
    if not measure.attribute:
        return own
    title = _(
        "{measure}, when the {attribute} is {level} rather than {baseline}",
        measure=own,
        attribute=isolated(measure.attribute.rpartition(".")[2]),
        level=level,
        baseline=quoted(measure.baseline),
    )
    return (
        _("{measure}, in percentage points", measure=title) if measure.kind == "option" else title
    )


def show_of(measure: Measure) -> Show:
    is_effect = bool(measure.attribute)
    shows: dict[str, Show] = {
        "score": signed if is_effect else number,
        "axis": signed,
        "number": partial(in_unit, unit=measure.unit, plus=is_effect),
    }
    return shows.get(measure.kind, points if is_effect else percent)


def move_text(runs: Sequence[Tally], move: Move) -> str:
    measure, run = measure_in(runs, move.measure), runs[move.at]
    show = show_of(measure)
    found = {"model": isolated(label_of(runs, move.model_id)), "date": day(run.collected_at)}
    found |= {"before": show(move.before), "after": show(move.after), "measure": title_of(measure)}
    if not move.is_renamed:
        return _("{measure}: on {date}, {model} moved from {before} to {after}.", **found)
    return _(
        "{measure}: by {date} the provider was serving {model} under another name, {names}, "
        "which has {after} where the earlier one had {before}.",
        names=listing(run.models[move.model_id].disclosed, 3),
        **found,
    )


def event_text(runs: Sequence[Tally], event: Event) -> str:
    names = listing(runs[event.at].models[event.model_id].disclosed, 3)
    return {
        "items": _("The items changed."),
        "setup": _("The prompts or the scoring changed."),
        "settings": _("The model that is asked, or its settings, changed."),
        "method": _("The rules for reading replies changed."),
        "disclosed": _("The provider now calls the model {names}.", names=names),
        "reused": _("Replies of an earlier run were reused, so they are not drawn again."),
    }[event.cause]
