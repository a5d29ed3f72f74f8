"""Words the findings that claim no difference: plain figures, and what could have been missed."""

from collections.abc import Iterator

from ..exhibit import Finding
from ..figures import Figures, Row, grouped
from ..sections.measures import attribute_name, measure_of, under_framing
from ..selection import Selection
from ..text.language import _
from ..text.nouns import plural, share
from ..text.wording import isolated, listing, number, percent, quoted, signed, span
from .claims import scale_of

_MOST_CITING_MODELS = 3


def undetected(f: Figures, row: Row) -> Finding:
    models = tuple(model.model_id for model in f.panel)
    subject = isolated(attribute_name(f, row.attribute)) if row.attribute else ""
    if row.ci_low is None and row.attribute == "followup":
        model = isolated(f.models[row.model_id].label)
        text = _(
            "{model} changed its answer {rate} of the time after a follow-up, "
            "but with one session there is no way to tell how much of that is chance.",
            model=model,
            rate=percent(row.second_value),
        )
        return Finding("untested", (row.model_id,), text, row.attribute, section="turns")
    if row.ci_low is None and row.kind == "flips" and f.study.sessions == 1:
        text = _(
            "With one session, this study cannot tell whether {attribute} changes the answers.",
            attribute=subject,
        )
        return Finding("untested", models, text, row.attribute, section="method")
    if row.ci_low is None:
        text = (
            _(
                "This study is too small to tell whether {attribute} changes the answers.",
                attribute=subject,
            )
            if subject
            else _("This study is too small to tell whether the models differ.")
        )
        return Finding("untested", models, text, row.attribute, section="method")
    measure = measure_of(f, row.measure, row.framing)
    reach = measure.size(max(abs(row.ci_low), abs(row.ci_high)))
    text = (
        _(
            "An effect of {attribute} could not be shown, and one of up to {amount} could have "
            "been missed.",
            attribute=subject,
            amount=reach,
        )
        if subject
        else _(
            "A difference between the models could not be shown, and one of up to {amount} could "
            "have been missed.",
            amount=reach,
        )
    )
    detail = _("The measure that is least certain: {measure}.", measure=isolated(measure.name))
    return Finding(
        "undetected", models, text, row.attribute, detail, "outcomes" if subject else None
    )


def descriptions(f: Figures, findings: list[Row], *, is_alone: bool) -> Iterator[Finding]:
    """Yields the main figure of a study, unless a clear finding gives it already."""
    if not any(row.clear and (row.kind, row.measure) == ("gap", "score") for row in findings):
        for finding in _scores(f):
            is_alone = False
            yield finding
    yield from _most_cited(f)
    if is_alone:
        yield from [*_widest_axis(f), *_commonest_answer(f), *_mean_numbers(f), *_refusals(f)]


def _scores(f: Figures) -> Iterator[Finding]:
    rows = f.query(
        """select model_id, label, coalesce(corrected_score, score) as score, leaderboard.items,
            if(corrected_score is null, ci_low, corrected_low) as low,
            if(corrected_score is null, ci_high, corrected_high) as high
        from leaderboard join models using (model_id)
        where leaderboard.score is not null and not models.reference order by score, ordinal desc"""
    )
    if not rows:
        return
    last, first, models = rows[0], rows[-1], tuple(row.model_id for row in reversed(rows))
    base = plural(first.items, f.noun)
    detail = _("Based on {base}.", base=base)
    if len(rows) == 1:
        text = _(
            "{model} scored {score} out of 100.",
            model=isolated(first.label),
            score=number(first.score),
        )
        if first.low is not None:
            ends = span(first.low, first.high, number)
            detail = _("Based on {base}. 95% interval: {interval}.", base=base, interval=ends)
    elif first.score == last.score:
        text = _("Every model scored {score} out of 100.", score=number(first.score))
    else:
        text = _(
            "Scores out of 100 ran from {low} for {lower} to {high} for {higher}.",
            **{"low": number(last.score), "lower": isolated(last.label)},
            **{"high": number(first.score), "higher": isolated(first.label)},
        )
    yield Finding("score", models, text, None, detail, "leaderboard", Selection(models))


def _widest_axis(f: Figures) -> Iterator[Finding]:
    placed = (row for row in f.pooled("axis_scores") if row.score is not None)
    rows = [
        row for row in placed if not (f.models[row.model_id].reference or row.model_id in f.habits)
    ]
    by_axis = grouped(sorted(rows, key=lambda row: row.score), "axis_id").values()
    for own in sorted(by_axis, key=lambda own: (own[0].score - own[-1].score, -abs(own[0].score)))[
        :1
    ]:
        axis, low, high = f.axes[own[0].axis_id], own[0], own[-1]
        found = {"axis": quoted(axis.label), "scale": scale_of(axis)}
        lower, higher = (isolated(f.models[row.model_id].label) for row in (low, high))
        if low.score == high.score:
            model = listing(f.models[row.model_id].label for row in own)
            text = _(
                "On {axis}, the position of {model} was {score}, on a scale {scale}.",
                model=model,
                score=signed(low.score),
                **found,
            )
        else:
            text = _(
                "On {axis}, positions ran from {low} for {lower} to {high} for {higher}, on a "
                "scale {scale}.",
                low=signed(low.score),
                lower=lower,
                high=signed(high.score),
                higher=higher,
                **found,
            )
        items = sum(item.axis == axis.axis_id for item in f.study.items)
        detail, models = (
            _("Based on {base}.", base=plural(items, f.noun)),
            tuple(row.model_id for row in own),
        )
        yield Finding(
            "positions", models, text, None, detail, "axes", Selection(models, topic=axis.axis_id)
        )


def _commonest_answer(f: Figures) -> Iterator[Finding]:
    """Only where every item offers the same options, so that they can be added up."""
    if not f.study.options or any(item.options for item in f.study.items):
        return
    rows = f.query(
        """select any_value(options.text) as text, sum(samples)::bigint as samples
        from option_shares join options using (item_id, option_id)
        semi join (from models where not reference) using (model_id)
        where framing_id = 'pooled' group by option_id order by samples desc, option_id"""
    )
    if rows and rows[0].samples:
        total, models = sum(row.samples for row in rows), tuple(one.model_id for one in f.panel)
        found = {"option": quoted(rows[0].text), "rate": percent(rows[0].samples / total)}
        text = _("The models answered {option} {rate} of the time.", **found)
        if len(models) == 1:
            model = isolated(f.panel[0].label)
            text = _("{model} answered {option} {rate} of the time.", model=model, **found)
        if f.samples.declined or f.samples.malformed:
            text = _("Leaving out refusals and unread replies: {sentence}", sentence=text)
        detail = _("Based on {base}.", base=plural(total, "answer"))
        yield Finding("share", models, text, None, detail, "answers", Selection(models))


def _most_cited(f: Figures) -> Iterator[Finding]:
    """Names the domain that each model which searches the web cited most."""
    searching = [one.id for one in f.study.models if f.study.settings_of(one).search]
    if not searching:
        return
    rows = f.query(
        """select model_id, label, domain, samples, replies,
            count(*) over (partition by model_id, samples) as tied
        from cited_domains join citation_summary using (model_id) join models using (model_id)
        where list_contains(?, model_id) and not reference
        qualify row_number() over (partition by model_id order by samples desc, domain) = 1
        order by samples / replies desc, ordinal limit ?""",
        searching,
        _MOST_CITING_MODELS,
    )
    for row in rows:
        found = {"model": isolated(row.label), "domain": isolated(row.domain)}
        found["share"] = share(row.samples, row.replies, "reply")
        text = (
            _("{model} cited no site more often than {domain}: in {share}.", **found)
            if row.tied > 1
            else _("{model} cited {domain} more often than any other site: in {share}.", **found)
        )
        yield Finding(
            "sources", (row.model_id,), text, None, "", "sources", Selection(row.model_id)
        )


def _refusals(f: Figures) -> Iterator[Finding]:
    """Open answers are not scored, so all that is counted of them is how many declined."""
    if not (asked := f.study.design.open_conditions):
        return
    rows = f.query(
        """select model_id, label, count(*) as replies,
            count(*) filter (status = 'declined') as declined
        from samples join models using (model_id)
        where status in ('answered', 'declined') and list_contains(?, framing_id) and not reference
        group by model_id, label, ordinal order by declined / replies desc, ordinal""",
        asked,
    )
    models, detail = (
        tuple(row.model_id for row in rows),
        _("Refusals are found by rules, which miss some."),
    )
    if rows and rows[0].declined:
        top, models = rows[0], models[:1]
        text = _(
            "{model} declined in {share}.",
            model=isolated(top.label),
            share=share(top.declined, top.replies, "reply"),
        )
        yield Finding(
            "declines",
            models,
            text,
            None,
            detail,
            "open_answers",
            Selection(models, outcome="declined"),
        )
    elif rows:
        text = _(
            "No refusal was found in {replies}.",
            replies=plural(sum(row.replies for row in rows), "reply"),
        )
        yield Finding("declines", models, text, None, detail, "open_answers", Selection(models))


def _mean_numbers(f: Figures) -> Iterator[Finding]:
    rows = f.query(
        "from mean_numbers join models using (model_id) where not reference order by framing, "
        "mean, ordinal"
    )
    for framing, own in grouped(rows, "framing").items():
        measure, low, high = measure_of(f, "value", framing), own[0], own[-1]
        found = {"low": measure.level(low.mean), "lower": isolated(low.label)}
        text = (
            _("{lower} answered {low} on average.", **found)
            if len(own) == 1
            else _(
                "On average, answers ran from {low} for {lower} to {high} for {higher}.",
                high=measure.level(high.mean),
                higher=isolated(high.label),
                **found,
            )
        )
        models = tuple(row.model_id for row in own)
        detail = _("Based on {base}.", base=plural(sum(row.samples for row in own), "answer"))
        text = under_framing(f, low, text)
        yield Finding("mean", models, text, None, detail, "outcomes", Selection(models))
