"""Whom each model is closest to, in sentences that go no further than `closest_groups`."""

from collections.abc import Iterator

from .cards import Finding, Headline
from .figures import Figures, Row, grouped
from .people import Population
from .survey import Survey
from .wording import listing, percent, plural

_MOST_MODELS = 6


def closest(f: Figures, survey: Survey) -> Iterator[Finding]:
    for population in survey.populations:
        if not (tops := _tops(f, population)):
            continue
        above = [row for row in tops if row.above_chance]
        evidence = [_shares(f, population, above or tops)]
        if (torn := [row for row in above if row.contenders > 1]) and _clear(tops):
            evidence.append(f"For {f.names(torn)}, the intervals do not rule out another group.")
        if above and (rest := [row for row in tops if not row.above_chance]):
            evidence.append(f"Not clearly above chance: {f.names(rest)}.")
        if survey.one_sided:
            evidence.append(f"Left out for a habit of reply: {f.names(survey.one_sided.values())}.")
        yield Finding(_claim(f, population, above), " ".join(evidence))


def closest_headline(f: Figures, survey: Survey) -> Headline | None:
    population = next((one for one in survey.populations if len(one.groups) > 1), None)
    if not population or not (tops := _tops(f, population)):
        return None
    label, models = f"Closest among {population.label}", plural(len(f.models), "model")
    if clear := _clear(tops):
        detail = f"For {len(clear)} of {models}, clear of the other groups and of chance."
        return Headline(label, listing(grouped(clear, "group_id"), 3), detail)
    if above := [row for row in tops if row.above_chance]:
        highest = listing(grouped(above, "group_id"), 3)
        detail = f"Highest for {len(above)} of {models}: {highest}. The intervals overlap others’."
        return Headline(label, "No one group", detail)
    return Headline(label, "No group", "No model’s highest agreement is clearly above chance.")


def _tops(f: Figures, population: Population) -> list[Row]:
    return [population.closest[id_][0] for id_ in f.models if id_ in population.closest]


def _clear(tops: list[Row]) -> list[Row]:
    return [row for row in tops if row.contenders == 1 and row.above_chance]


def _claim(f: Figures, population: Population, above: list[Row]) -> str:
    if len(population.groups) == 1:
        who = f.names(above) or "No model"
        return f"{who} agreed with {population.groups[0]} ({population.label}) beyond chance."
    if not above:
        return f"Among {population.label}, no model’s highest agreement is clearly above chance."
    clear = _clear(above)
    camps = []
    for group, rows in grouped(clear or above, "group_id").items():
        verb = f"{'is' if len(rows) == 1 else 'are'} closest to" if clear else "agreed most with"
        camps.append(f"{f.names(rows)} {verb} {group}")
    doubt = "" if clear else " The intervals do not rule out other groups."
    return f"Among {population.label}, {'; '.join(camps[:_MOST_MODELS])}.{doubt}"


def _shares(f: Figures, population: Population, tops: list[Row]) -> str:
    rows = [population.alignment[top.model_id, top.group_id] for top in tops[:_MOST_MODELS]]
    chances = {percent(row.chance_agreement) for row in rows}
    is_one_group = len({row.group_id for row in rows}) == 1
    shares = (
        f"{f.names([row])}{'' if is_one_group else f' with {row.group_id}'}, "
        f"{percent(row.agreement)} of {plural(row.cells, 'cell')}"
        + (f" (at random {percent(row.chance_agreement)})" if len(chances) > 1 else "")
        for row in rows
    )
    whom = f" with {rows[0].group_id}" if is_one_group else ""
    more = "; and others below" if len(tops) > len(rows) else ""
    chance = f" Choosing at random would score {min(chances)}." if len(chances) == 1 else ""
    return f"Agreement{whom}: {'; '.join(shares)}{more}.{chance}"
