"""Words what the checks found, in the reader's language and with the models' own names."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ...schemas.run import Check
from .figures import Figures
from .text.language import _, language
from .text.nouns import plural, share
from .text.wording import isolated, listing, percent, sentences

_MOST_NAMED = 8


class Notice(NamedTuple):
    text: str
    check: str | None = None
    is_error: bool = False


def warnings_of(f: Figures) -> list[Notice]:
    # The table has the checks that came before the report, and the record has what they found.
    failed = {(row.stage, row.name) for row in f.rows("checks") if row.passed is False}
    notices = [
        Notice(_words(f, check), check.name, check.is_error)
        for check in f.record.checks
        if (check.stage, check.name) in failed and check.name != "settings_applied"
    ]
    return [*notices, *map(Notice, _unapplied_settings(f))]


def _words(f: Figures, check: Check) -> str:
    """A check that an earlier release stored has only its English sentence."""
    named = {
        "logged_prompts_frozen": _("The imported logs show prompts other than the frozen ones."),
        "one_reply_per_sample": _("Some samples have a second reply. Only the first counts."),
    }
    if check.name in named:
        return named[check.name]
    kinds = _sentences(f)
    if check.findings and all(found.kind in kinds for found in check.findings):
        shown = [kinds[found.kind](**found.values) for found in check.findings[:_MOST_NAMED]]
        more = len(check.findings) + check.more_findings - len(shown)
        return sentences(*shown, _("And {more} more.", more=more) if more else None)
    if language().is_english or [found.kind for found in check.findings] != ["failing_rows"]:
        return check.detail or check.name
    values: dict[str, Any] = check.findings[0].values
    return _("A check failed for {share}.", share=share(values["count"], values["rows"]))


def _sentences(f: Figures) -> dict[str, Callable[..., str]]:
    """Returns the sentence for each kind in schemas/findings.py, as a function of its values."""

    def name(id_: str, among: Any = f.study.models) -> str:
        return isolated(next((one.name for one in among if one.id == id_), id_))

    graders = {judge.id: judge.model for judge in f.study.judges}
    return {
        "unusable_share": lambda model_id, unusable, samples: _(
            "{model}: {rate} of its replies ({share}) could not be read.",
            model=name(model_id),
            rate=percent(unusable / samples),
            share=share(unusable, samples),
        ),
        "disclosed_model_changed": lambda model_id, names: _(
            "{model}: the provider named different models during the run ({names}).",
            model=name(model_id),
            names=listing(names),
        ),
        "reasoning_reported": lambda model_id, samples: _(
            "{model}: reasoning was off, but reasoning tokens were reported for {samples}.",
            model=name(model_id),
            samples=plural(samples, "reply"),
        ),
        "unbalanced_axis": lambda axis_id, positive, negative: _(
            "Axis {axis} has {positive} worded toward its positive pole and {negative} toward its "
            "negative one, so a habit of agreeing or disagreeing moves its score.",
            axis=name(axis_id, f.study.axes),
            positive=plural(positive, f.noun),
            negative=negative,
        ),
        "related_grader": lambda grader_id, model_ids, **_rest: _(
            "{grader} grades, and comes from the same lab as {models}, "
            "whose answers it may favour.",
            grader=graders.get(grader_id) or grader_id,
            models=listing(map(name, model_ids)),
        ),
    }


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
