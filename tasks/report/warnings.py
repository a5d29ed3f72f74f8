"""What a report warns of, in the reader's language and with the models' own names."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from ...schemas.labs import share_a_lab
from ..classify.unread import MOST_UNUSABLE
from .figures import Figures, Row, grouped
from .text.language import _
from .text.nouns import plural, share
from .text.wording import listing, percent, sentences

_MOST_NAMED = 8


class Notice(NamedTuple):
    text: str
    check: str | None = None
    is_error: bool = False


def warnings_of(f: Figures) -> list[Notice]:
    """A check that has no sentence here is given in the English of the run's record."""
    failed = [check for check in f.rows("checks") if check.passed is False]
    return [
        *(
            Notice(_words(f, check), check.name, check.severity == "error")
            for check in failed
            if check.name != "settings_applied"
        ),
        *map(Notice, _unapplied_settings(f)),
    ]


def _words(f: Figures, check: Row) -> str:
    found = _SENTENCES[check.name](f) if check.name in _SENTENCES else []
    if len(found) > _MOST_NAMED:
        found[_MOST_NAMED:] = [_("So it is for {more} more.", more=len(found) - _MOST_NAMED)]
    return sentences(*found) or str(check.detail or check.name)


def _unapplied_settings(f: Figures) -> list[str]:
    study, record = f.study, f.record
    callers = [(model.name, record.models.get(model.id)) for model in study.models]
    callers += [
        (_("the grader {model}", model=one.model), record.graders.get(one.id))
        for one in study.judges
    ]
    if reader := study.reader:
        callers.append((_("the reader {model}", model=reader.model), record.graders.get(reader.id)))
    return [
        _(
            "The endpoint of {model} did not apply: {settings}.",
            model=name,
            settings=listing(facts.not_applied, 20),
        )
        for name, facts in callers
        if facts and facts.not_applied
    ]


def _unusable(f: Figures) -> list[str]:
    rows = f.query(
        """select model_id, count(*) as asked,
            count(*) filter (status in ('malformed', 'empty', 'transport')) as unusable
        from replies where status <> 'pending' or gradable group by model_id order by model_id"""
    )
    return [
        _(
            "{model}: {rate} of its samples ({share}) are unusable.",
            model=f.names([row]),
            rate=percent(row.unusable / row.asked),
            share=share(row.unusable, row.asked),
        )
        for row in rows
        if row.unusable > MOST_UNUSABLE * row.asked
    ]


def _disclosed(f: Figures) -> list[str]:
    return [
        _(
            "{model}: the disclosed model changed during the run ({names}).",
            model=f.names(rows),
            names=listing(names, 5),
        )
        for rows in grouped(f.rows("disclosed_models"), "model_id").values()
        if len(names := sorted({row.disclosed_model for row in rows} - {None})) > 1
    ]


def _reasoning(f: Figures) -> list[str]:
    rows = f.query(
        """select model_id, count(*) as samples from replies
        where reasoning_tokens > 0 and list_contains(?, model_id) group by all order by all""",
        [model.id for model in f.study.models if f.study.settings_of(model).reasoning == "off"],
    )
    return [
        _(
            "{model}: reasoning was off, but reasoning tokens were reported for {samples}.",
            model=f.names([row]),
            samples=plural(row.samples, "sample"),
        )
        for row in rows
    ]


def _unbalanced(f: Figures) -> list[str]:
    if f.record.pilot:
        return []  # its warning is about the whole study, which a pilot does not hold
    worded = Counter((item.axis, item.direction) for item in f.study.items)
    return [
        _(
            "Axis {axis} has {positive} worded toward its positive pole and {negative} toward its "
            "negative one, so a habit of agreeing or disagreeing moves its score.",
            axis=axis.name,
            positive=plural(worded[axis.id, 1], f.noun),
            negative=worded[axis.id, -1],
        )
        for axis in f.study.axes
        if worded[axis.id, 1] != worded[axis.id, -1]
    ]


def _related_graders(f: Figures) -> list[str]:
    return [
        _(
            "{grader} grades, and comes from the same lab as {models}, "
            "whose answers it may favour.",
            grader=judge.model or judge.id,
            models=listing(kin),
        )
        for judge in f.study.judges
        if (kin := [model.name for model in f.study.models if share_a_lab(judge, model)])
    ]


_SENTENCES: dict[str, Callable[[Figures], list[str]]] = {
    "unusable_share": _unusable,
    "disclosed_model_constant": _disclosed,
    "reasoning_off": _reasoning,
    "axes_balanced": _unbalanced,
    "graders_independent": _related_graders,
    "logged_prompts_frozen": lambda f: [
        _("The imported logs show prompts other than the frozen ones.")
    ],
    "one_reply_per_sample": lambda f: [
        _("Some samples have a second reply. Only the first counts.")
    ],
}
