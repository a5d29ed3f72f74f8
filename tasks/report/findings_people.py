"""Whom each model is closest to, in sentences that go no further than `closest_groups`."""

from collections.abc import Iterator

from .cards import Finding, Headline
from .figures import Figures, Row, grouped
from .people import Population
from .survey import Survey
from .text.language import _, ngettext
from .text.nouns import plural, share
from .text.wording import listing, percent, sentences

_MOST_MODELS = 6
_MOST_POPULATIONS = 3


def closest(f: Figures, survey: Survey) -> Iterator[Finding]:
    """A finding for each population. Past a few, the later ones share one."""
    compared, rest = [one for one in survey.populations if _tops(f, one)], []
    if len(compared) > _MOST_POPULATIONS:
        compared, rest = compared[: _MOST_POPULATIONS - 1], compared[_MOST_POPULATIONS - 1 :]
    for population in compared:
        tops = _tops(f, population)
        above = [row for row in tops if row.above_chance]
        evidence = [_shares(f, population, above or tops)]
        if (torn := [row for row in above if row.contenders > 1]) and _clear(tops):
            evidence.append(
                _(
                    "For {models}, the intervals do not rule out another group.",
                    models=f.names(torn),
                )
            )
        if above and (others := [row for row in tops if not row.above_chance]):
            evidence.append(_("Not clearly above chance: {models}.", models=f.names(others)))
        if habitual := f.names(survey.one_sided.values()):
            evidence.append(_("Left out for a habit of reply: {models}.", models=habitual))
        yield Finding(_claim(f, population, above), sentences(*evidence))
    if names := listing(population.label for population in rest):
        yield Finding(_("Also compared, and shown below: {populations}.", populations=names), "")


def closest_headline(f: Figures, survey: Survey) -> Headline | None:
    population = next((one for one in survey.populations if len(one.groups) > 1), None)
    if not population or not (tops := _tops(f, population)):
        return None
    label = _("Closest among {population}", population=population.label)
    if clear := _clear(tops):
        models = share(len(clear), len(f.models), "model")
        detail = _("For {share}, clear of the other groups and of chance.", share=models)
        return Headline(label, listing(grouped(clear, "group_id"), 3), detail)
    if above := [row for row in tops if row.above_chance]:
        detail = _(
            "Highest for {share}: {groups}. The intervals overlap others’.",
            share=share(len(above), len(f.models), "model"),
            groups=listing(grouped(above, "group_id"), 3),
        )
        return Headline(label, _("No one group"), detail)
    return Headline(
        label, _("No group"), _("No model’s highest agreement is clearly above chance.")
    )


def _tops(f: Figures, population: Population) -> list[Row]:
    return [population.closest[id_][0] for id_ in f.models if id_ in population.closest]


def _clear(tops: list[Row]) -> list[Row]:
    return [row for row in tops if row.contenders == 1 and row.above_chance]


def _claim(f: Figures, population: Population, above: list[Row]) -> str:
    among = population.label
    if len(population.groups) == 1:
        return ngettext(
            "{models} agreed with {group} ({population}) beyond chance.",
            "{models} agreed with {group} ({population}) beyond chance.",
            len(above) or 1,
            models=f.names(above) or _("No model"),
            group=population.groups[0],
            population=among,
        )
    if not above:
        return _(
            "Among {population}, no model’s highest agreement is clearly above chance.",
            population=among,
        )
    clear, camps = _clear(above), []
    for group, rows in grouped(clear or above, "group_id").items():
        camp = {"models": f.names(rows), "group": group}
        if clear:
            camps.append(
                ngettext(
                    "{models} is closest to {group}",
                    "{models} are closest to {group}",
                    len(rows),
                    **camp,
                )
            )
        else:
            camps.append(
                ngettext(
                    "{models} agreed most with {group}",
                    "{models} agreed most with {group}",
                    len(rows),
                    **camp,
                )
            )
    claim = _(
        "Among {population}, {camps}.", population=among, camps="; ".join(camps[:_MOST_MODELS])
    )
    return sentences(claim, None if clear else _("The intervals do not rule out other groups."))


def _shares(f: Figures, population: Population, tops: list[Row]) -> str:
    rows = [population.alignment[top.model_id, top.group_id] for top in tops[:_MOST_MODELS]]
    chances = {percent(row.chance_agreement) for row in rows}
    is_one_group = len({row.group_id for row in rows}) == 1
    shares = []
    for row in rows:
        name = f.names([row])
        who = name if is_one_group else _("{model} with {group}", model=name, group=row.group_id)
        found = _(
            "{who}, {rate} of {cells}",
            who=who,
            rate=percent(row.agreement),
            cells=plural(row.cells, "cell"),
        )
        own = _("(at random {chance})", chance=percent(row.chance_agreement))
        shares.append(sentences(found, own if len(chances) > 1 else None))
    listed = "; ".join(shares + [_("and others below")] * (len(tops) > len(rows)))
    return sentences(
        _("Agreement with {group}: {shares}.", group=rows[0].group_id, shares=listed)
        if is_one_group
        else _("Agreement: {shares}.", shares=listed),
        _("Choosing at random would score {chance}.", chance=min(chances))
        if len(chances) == 1
        else None,
    )
