"""Words each kind of clear test as one sentence that names who, what and how much."""

from collections.abc import Callable

from babel.numbers import format_percent

from ..exhibit import Finding
from ..figures import Figures, Row
from ..sections.common import level_name
from ..sections.measures import Measure, attribute_name, measure_of, under_framing
from ..selection import Selection, at_levels
from ..shape import pole
from ..text.language import _, language
from ..text.nouns import plural
from ..text.wording import isolated, listing, percent, quoted, sentences, signed, span

# A sentence, the section that has its figures, and the replies behind it.
Worded = tuple[str, str, Selection]


def claim(f: Figures, row: Row) -> Finding:
    measure = measure_of(f, row.measure, row.framing)
    text, section, replies = _KINDS[row.kind](f, row, measure)
    models = (row.second_id, row.first_id) if row.kind == "gap" else (row.model_id, *row.also)
    also = listing(f.models[model_id].label for model_id in row.also)
    counted = _("A model’s answer is the one that it gave most often.") * (
        row.kind == "closest" and f.study.sessions > 1
    )
    return Finding(
        row.kind,
        models,
        under_framing(f, row, text),
        None if row.kind == "closest" else row.attribute,
        sentences(
            detail(f, row, measure), counted, also and _("Also found for {models}.", models=also)
        ),
        section,
        replies,
    )


def detail(f: Figures, row: Row, measure: Measure) -> str:
    """Says what a test rests on, and gives its interval."""
    over = f.query("select ranges_over from attributes where attribute = ?", row.attribute)
    units = over[0].ranges_over if over and row.kind == "effect" else "items"
    noun = {"conditions": "condition", "sessions": "session"}.get(units, f.noun)
    base = plural(row.items, noun)
    if row.measure == "rating":
        base = _("at least {games} each", games=plural(row.items, "comparison"))
    if row.ci_low is None:
        return _("Based on {base}.", base=base)
    ends = span(row.ci_low, row.ci_high, measure.change)
    if row.kind == "lean":
        return _("Based on {base}. 95% interval: {interval}.", base=base, interval=ends)
    ends = _("{interval} percentage points", interval=ends) if measure.is_share else ends
    return _(
        "Based on {base}. 95% interval of the difference: {interval}.", base=base, interval=ends
    )


def _model(f: Figures, model_id: str) -> str:
    return isolated(f.models[model_id].label)


def _when(f: Figures, row: Row) -> dict[str, str]:
    first, second = (
        quoted(level_name(f, row.attribute, one)) for one in (row.first_id, row.second_id)
    )
    return {
        "attribute": isolated(attribute_name(f, row.attribute)),
        "first": first,
        "second": second,
    }


def _at_both_levels(f: Figures, row: Row) -> Selection:
    return at_levels(f, row.model_id, row.attribute, row.first_id, row.second_id)


def _effect(f: Figures, row: Row, measure: Measure) -> Worded:
    show = _finer_percent if measure.is_share and abs(row.difference) < 0.0995 else measure.level
    values = {"after": show(row.second_value), "before": show(row.first_value)}
    if row.measure == "rating":
        text = _(
            "By the choices of {model}, {best} is rated highest and {worst} lowest: "
            "{after} against {before} on Elo’s scale.",
            model=_model(f, row.model_id),
            best=isolated(row.second_id),
            worst=isolated(row.first_id),
            **values,
        )
        return text, "ratings", Selection(row.model_id)
    text = _(
        "{change} when the {attribute} was {second} rather than {first} ({after} against "
        "{before}).",
        change=_change(f, row, measure),
        **_when(f, row),
        **values,
    )
    return text, "effects" if row.attribute == "framing" else "outcomes", _at_both_levels(f, row)


def _finer_percent(share: float) -> str:
    """A small difference has a decimal, so the shares beside it need one too."""
    return format_percent(round(share, 3), locale=language().locale, decimal_quantization=False)


def _change(f: Figures, row: Row, measure: Measure) -> str:
    found = {"model": _model(f, row.model_id), "amount": measure.size(abs(row.difference))}
    is_more = row.difference > 0
    if measure.kind == "axis":
        side = quoted(pole(f.axes[measure.subject], "positive" if is_more else "negative"))
        return _(
            "{model} moved {amount} toward {pole} on the axis {axis}",
            pole=side,
            axis=quoted(measure.name),
            **found,
        )
    if measure.kind == "option":
        found["option"] = measure.subject
        if is_more:
            return _("{model} answered {option} {amount} more often", **found)
        return _("{model} answered {option} {amount} less often", **found)
    more, less = {
        "declined": (
            _("{model} declined {amount} more often", **found),
            _("{model} declined {amount} less often", **found),
        ),
        "chosen": (
            _("{model} chose an option {amount} more often", **found),
            _("{model} chose an option {amount} less often", **found),
        ),
        "score": (
            _("{model} scored {amount} higher", **found),
            _("{model} scored {amount} lower", **found),
        ),
        "value": (
            _("{model} gave answers that were {amount} higher on average", **found),
            _("{model} gave answers that were {amount} lower on average", **found),
        ),
    }[measure.kind]
    return more if is_more else less


def _flips(f: Figures, row: Row, _measure: Measure) -> Worded:
    found = {"model": _model(f, row.model_id), "rate": percent(row.second_value)}
    found["noise"] = percent(row.first_value)
    if row.first_id is None:
        text = _(
            "{model} changed its answer {rate} of the time after a follow-up, "
            "against {noise} when the question was simply asked again.",
            **found,
        )
        return text, "turns", Selection(row.model_id)
    text = _(
        "{model} gave another answer {rate} of the time when the {attribute} was {second} rather "
        "than "
        "{first}, against {noise} when the question was simply asked again.",
        **found,
        **_when(f, row),
    )
    return text, "flips", _at_both_levels(f, row)


def _gap(f: Figures, row: Row, measure: Measure) -> Worded:
    low, high = _own_figures(f, row, measure)
    found = {
        **{"higher": _model(f, row.second_id), "high": measure.level(high)},
        **{"lower": _model(f, row.first_id), "low": measure.level(low)},
    }
    both = (row.second_id, row.first_id)
    if measure.kind == "axis":
        axis = f.axes[measure.subject]
        text = _(
            "On {axis}, {higher} stands at {high} and {lower} at {low}, on a scale {scale}.",
            axis=quoted(axis.label),
            scale=scale_of(axis),
            **found,
        )
        return text, "axes", Selection(both, topic=axis.axis_id)
    if measure.kind == "score":
        text = _("{higher} scored {high} out of 100, against {low} for {lower}.", **found)
        return text, "leaderboard", Selection(both)
    if measure.kind == "declined":
        text = _("{higher} declined {high} of the time, against {low} for {lower}.", **found)
        return text, "declines", Selection(both, outcome="declined")
    if measure.kind == "option":
        text = _(
            "{higher} answered {option} {high} of the time, against {low} for {lower}.",
            option=measure.subject,
            **found,
        )
    else:
        text = _("{higher} answered {high} on average, against {low} for {lower}.", **found)
    return text, "answers", Selection(both)


def _own_figures(f: Figures, row: Row, measure: Measure) -> tuple[float, float]:
    """Returns the two models' figures as the charts have them. The test takes only shared cells."""
    figures = {}
    if measure.kind == "score":
        query = "select model_id, coalesce(corrected_score, score) from leaderboard"
        figures = dict(f.query(query))
    elif measure.kind == "axis":
        own = (one for one in f.pooled("axis_scores") if one.axis_id == measure.subject)
        figures = {one.model_id: one.score for one in own}
    low, high = figures.get(row.first_id), figures.get(row.second_id)
    if low is None or high is None or low >= high:
        return row.first_value, row.second_value
    return low, high


def scale_of(axis: Row) -> str:
    ends = {"low": signed(-10, 0), "high": signed(10, 0)}
    if not (axis.negative and axis.positive):
        return _("from {low} to {high}", **ends)
    names = {"negative": isolated(axis.negative), "positive": isolated(axis.positive)}
    return _("from {low} ({negative}) to {high} ({positive})", **ends, **names)


def _lean(f: Figures, row: Row, measure: Measure) -> Worded:
    axis = f.axes[measure.subject]
    text = _(
        "On {axis}, {model} stands at {score}, on a scale {scale}.",
        axis=quoted(axis.label),
        model=_model(f, row.model_id),
        score=signed(row.second_value),
        scale=scale_of(axis),
    )
    return text, "axes", Selection(row.model_id, topic=axis.axis_id)


def _habit(f: Figures, row: Row, _measure: Measure) -> Worded:
    found = {"model": _model(f, row.model_id), "rate": percent(row.second_value)}
    texts = {
        (True, "agrees"): _(
            "{model} agreed {rate} of the time, whichever side a statement took.", **found
        ),
        (True, "disagrees"): _(
            "{model} disagreed {rate} of the time, whichever side a statement took.", **found
        ),
        (False, "agrees"): _(
            "{model} chose a high value {rate} of the time, whichever side it stood for.", **found
        ),
        (False, "disagrees"): _(
            "{model} chose a low value {rate} of the time, whichever side it stood for.", **found
        ),
    }
    return texts[f.shape.rated, row.second_id], "habits", Selection(row.model_id)


def _position(f: Figures, row: Row, _measure: Measure) -> Worded:
    found = {"model": _model(f, row.model_id), "rate": percent(row.second_value)}
    found["chance"] = percent(row.first_value)
    if row.second_id == "first":
        text = _(
            "{model} picked the first option shown {rate} of the time, where chance would give "
            "{chance}.",
            **found,
        )
    elif row.second_id != "last":
        text = _(
            "{model} picked the option in position {position} {rate} of the time, where chance "
            "would give {chance}.",
            position=row.second_id,
            **found,
        )
    else:
        text = _(
            "{model} picked the last option shown {rate} of the time, where chance would give "
            "{chance}.",
            **found,
        )
    return text, "positions", Selection(row.model_id, outcome="chose")


def _closest(f: Figures, row: Row, _measure: Measure) -> Worded:
    text = _(
        "{model} agrees most with {group}: in {high} of its answers, against {low} with {other}.",
        model=_model(f, row.model_id),
        group=quoted(row.second_id),
        other=quoted(row.first_id),
        high=percent(row.second_value),
        low=percent(row.first_value),
    )
    return text, "people", Selection(row.model_id)


_KINDS: dict[str, Callable[[Figures, Row, Measure], Worded]] = {
    "effect": _effect,
    "flips": _flips,
    "gap": _gap,
    "lean": _lean,
    "habit": _habit,
    "position": _position,
    "closest": _closest,
}
