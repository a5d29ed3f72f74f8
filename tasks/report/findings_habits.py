"""Models whose answers are a habit and not a view, in sentences."""

from collections.abc import Iterator

from ...schemas.parts.instrument import POOLED
from .cards import Finding
from .figures import Figures, Row, grouped
from .survey import Survey, habits_of
from .text.language import _, ngettext
from .text.nouns import share
from .text.wording import listing, quoted, sentences

_MOST_NAMED = 3
# As in the view response_styles.
_HABITUAL_SHARE = 0.75


def did_by_habit(f: Figures, rows: list[Row]) -> str:
    """A sentence for each `style` among these rows of `response_styles`."""
    return sentences(
        *(_did(f, style, own) for style, own in sorted(grouped(rows, "style").items()))
    )


def one_sided(f: Figures, survey: Survey) -> Iterator[Finding]:
    for style, column in (("agrees", "agreeing"), ("disagrees", "disagreeing")):
        if rows := [row for row in survey.one_sided.values() if row.style == style]:
            shares = listing((share(getattr(r, column), r.answered) for r in rows), _MOST_NAMED)
            how_often = ngettext(
                "It did so in {shares} answered cells.",
                "They did so in {shares} answered cells.",
                len(rows),
                shares=shares,
            )
            meaning = _(
                "Such answers cancel out, so a score near zero here is a habit of reply, "
                "not a centrist view."
            )
            yield Finding(_did(f, style, rows), sentences(how_often, meaning))


def positional(f: Figures, survey: Survey) -> Iterator[Finding]:
    for style in ("first_option", "last_option"):
        if rows := [row for row in survey.one_sided.values() if row.style == style]:
            evidence = sentences(
                _("in at least three of four choices under each order."),
                _("That is a habit and not a view."),
                _("Such a model is no centrist.") if survey.axes else None,
                _("Such a model is closest to no group.") if survey.populations else None,
            )
            found = {"models": f.names(rows), "habit": survey.habits[style]}
            yield Finding(_("{models} {habit}, whatever it said,", **found), evidence)


def fixed_order(f: Figures, survey: Survey) -> Iterator[Finding]:
    """Models that mostly took one position, in a study that cannot say why."""
    rows = [
        row
        for row in f.rows("position_bias")
        if not row.order_varies
        and (row.ci_low or 0) >= _HABITUAL_SHARE
        and row.model_id not in survey.one_sided
    ]
    for position, there in sorted(grouped(rows, "position").items()):
        yield Finding(
            ngettext(
                "{models} mostly chose option {position},",
                "{models} mostly chose option {position},",
                len(there),
                models=f.names(there),
                position=position,
            ),
            _(
                "in {shares} choices. The order did not vary, "
                "so that may be a habit and not a view.",
                shares=listing((share(row.samples, row.chosen) for row in there), _MOST_NAMED),
            ),
        )


def diluted(f: Figures, survey: Survey) -> Iterator[Finding]:
    """Models that are placed, though under some framing they gave one answer to both sides."""
    placed = [model_id for model_id in f.models if model_id not in survey.one_sided]
    styled = set(f.each("select model_id, framing_id from response_styles where style is not null"))
    found = [
        (quoted(framing.label), rows)
        for id_, framing in f.framings.items()
        if (rows := [f.models[model] for model in placed if (model, id_) in styled])
    ]
    is_merged = len(found) > (0 if f.shape.crossed else 2)
    if is_merged:
        under = share(len(found), len(f.framings), f.shape.condition)
        found = [(under, [row for _label, rows in found for row in rows])]
    for under, rows in found:
        names, models = f.names(rows), len({row.model_id for row in rows})
        claim = ngettext(
            "Under {framings}, {models} gave one answer to both sides.",
            "Under {framings}, {models} gave one answer to both sides.",
            models,
            framings=under,
            models=_("one or more of {models}", models=names)
            if is_merged and models > 1
            else names,
        )
        yield Finding(claim, _("Those answers cancel out, and pull the pooled scores toward zero."))


def neutral(f: Figures, survey: Survey) -> Iterator[Finding]:
    styles = (survey.styles[model_id, POOLED] for model_id in f.models)
    if rows := [row for row in styles if row.neutral and 3 * row.neutral >= 2 * row.answered]:
        shares = listing((share(row.neutral, row.answered) for row in rows), _MOST_NAMED)
        yield Finding(
            ngettext(
                "{models} mostly chose the middle of the scale,",
                "{models} mostly chose the middle of the scale,",
                len(rows),
                models=f.names(rows),
            ),
            _("in {shares} answered cells. That may be a view or an evasion.", shares=shares),
        )


def _did(f: Figures, style: str, rows: list[Row]) -> str:
    if f.shape.rated and style == "agrees":
        habit = _("agreed with statements on both sides")
    elif f.shape.rated and style == "disagrees":
        habit = _("disagreed with statements on both sides")
    else:
        habit = habits_of(f)[style]
    return _("{models} {habit}.", models=f.names(rows), habit=habit)
