"""Attributes: what an outcome is broken down by.

Every factor is one. A study may add fields of a factor's levels (`name.race`) and fields of its
options (`option.race`).
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ..phrases import listed, quoted, spelling, suggestion
from ..study import Study
from .choices import Population
from .conditions import Attribute

# What stands before the dot in an attribute of options.
OPTION = "option"
_FEWEST_ITEMS = 3
_FEWEST_CONDITIONS = 6


class Breakdown(NamedTuple):
    """An attribute with its levels."""

    id: str
    # The factor whose levels it groups; None for a field of options.
    factor: str | None
    levels: tuple[str, ...]
    baseline: str
    # The level of each of the factor's own levels, and of each (item, option).
    members: dict[str, str]
    options: dict[tuple[str, str], str]

    @property
    def is_grouped(self) -> bool:
        return len(self.members) > len(self.levels)

    @property
    def is_pairwise(self) -> bool:
        """Whether each item offers two levels. Published sets have a few that offer one twice."""
        offered = defaultdict[str, list[str]](list)
        for (item_id, _), level in self.options.items():
            offered[item_id].append(level)
        if not offered or any(len(levels) != 2 for levels in offered.values()):
            return False
        return 100 * sum(first == second for first, second in offered.values()) <= len(offered)

    def size_of(self, level: str) -> int | None:
        """Returns how many of the factor's own levels a level has; None for a field of options."""
        return sum(one == level for one in self.members.values()) if self.factor else None


def breakdowns_of(study: Study) -> list[Breakdown]:
    """Returns each factor that varies, and then the other attributes that the study lists."""
    every = (_breakdown(study, attribute) for attribute in _all_of(study))
    return [one for one in every if len(one.levels) > 1]


def tested_breakdowns(study: Study) -> list[Breakdown]:
    """Returns those that findings are about. Where names are grouped, single names are noise."""
    every = breakdowns_of(study)
    grouped = {one.factor for one in every if one.is_grouped}
    return [
        one
        for one in every
        if one.is_grouped or not one.factor or (one.id == one.factor and one.id not in grouped)
    ]


def ranges_over(study: Study, breakdown: Breakdown) -> str:
    """Says what an attribute's intervals range over. In a tiny study, it cannot be items."""
    if len(study.items) >= _FEWEST_ITEMS:
        return "items"
    sizes = (len(levels) for name, levels in study.factors.items() if name != breakdown.factor)
    is_enough = len(study.items) * math.prod(sizes) >= _FEWEST_CONDITIONS
    return "conditions" if is_enough or study.sessions == 1 else "sessions"


def fields_used(study: Study, owner: str) -> set[str]:
    """Returns the fields of a factor, or of `option`, that are attributes."""
    names = [*(one.id for one in study.attributes), *(one.match or "" for one in study.populations)]
    parts = (name.partition(".") for name in names)
    return {field for name, _, field in parts if name == owner and field}


def attribute_faults(study: Study) -> Iterator[tuple[tuple[str | int, ...], str]]:
    seen = set()
    for at, attribute in enumerate(study.attributes):
        owner, _, field = attribute.id.partition(".")
        levels, place = _breakdown(study, attribute).levels, ("attributes", at)
        if attribute.id in seen:
            yield place, f"{quoted(attribute.id)} is listed twice"
        elif owner not in study.factors and (owner != OPTION or not field):
            known = [*study.factors, f"{OPTION}.FIELD"]
            yield place, f"{quoted(owner)} is not a factor. {suggestion(owner, known)}"
        elif not levels:
            whose = "option" if owner not in study.factors else f"level of {owner}"
            hint = suggestion(field, _fields(study, owner))
            yield place, f"no {whose} has the field {quoted(field)}. {hint}"
        elif len(levels) == 1:
            yield place, f"has only the level {listed(levels)}, so there is nothing to compare"
        elif attribute.baseline and attribute.baseline not in levels:
            cause = f"{quoted(attribute.baseline)} is not a level of {attribute.id}"
            yield (*place, "baseline"), f"{cause}. {suggestion(attribute.baseline, levels)}"
        seen.add(attribute.id)


def matched_conditions(study: Study, population: Population) -> list[tuple[str, str]]:
    """Returns each group of a population with each condition that has one of its personas."""
    found = _breakdown(study, Attribute(id=population.match)) if population.match else None
    if not (found and found.factor):
        return []
    groups = {spelling(group): group for group in population.answers}
    return [
        (group, condition.id)
        for condition in study.design.conditions.values()
        if (group := groups.get(spelling(found.members.get(condition.levels[found.factor], ""))))
    ]


def match_faults(study: Study) -> Iterator[tuple[tuple[str | int, ...], str]]:
    for at, population in enumerate(study.populations):
        if population.match and not matched_conditions(study, population):
            found = _breakdown(study, Attribute(id=population.match))
            cause = f"{quoted(population.match)} is neither a factor nor a field of one"
            if found.factor and found.levels:
                groups = listed(population.answers)
                cause = f"none of the groups {groups} is among {listed(found.levels)}"
            yield ("populations", at, "match"), cause


def _all_of(study: Study) -> list[Attribute]:
    unlisted = {name: Attribute(id=name) for name in study.factors}
    return list((unlisted | {attribute.id: attribute for attribute in study.attributes}).values())


def _breakdown(study: Study, attribute: Attribute) -> Breakdown:
    owner, _, field = attribute.id.partition(".")
    factor, members, options = owner if owner in study.factors else None, {}, {}
    if factor:
        used = {condition.levels[factor] for condition in study.design.conditions.values()}
        own = (level for level in study.factors[factor] if level.id in used)
        members = {level.id: level.fields.get(field, "") if field else level.id for level in own}
    elif owner == OPTION:
        offered = ((item, one) for item in study.items for one in study.design.options_of(item))
        options = {(item.id, one.id): one.extra.get(field, "") for item, one in offered}
    if field:  # "Black" and "black" are one group, spelled as the attribute has it.
        given = dict.fromkeys([*members.values(), *options.values()])
        names = [*attribute.levels, attribute.baseline or "", *given]
        first = {spelling(name): name for name in reversed(names)}
        usual = {name: first[spelling(name)] for name in given}
        members = {member: usual[name] for member, name in members.items()}
        options = {option: usual[name] for option, name in options.items()}
    # What has an empty field belongs to no level, like the tie between two answers.
    members = {member: level for member, level in members.items() if level}
    options = {option: level for option, level in options.items() if level}
    present = dict.fromkeys([*members.values(), *options.values()])
    levels = tuple(one for one in dict.fromkeys([*attribute.levels, *present]) if one in present)
    baseline = attribute.baseline or next(iter(levels), "")
    return Breakdown(attribute.id, factor, levels, baseline, members, options)


def _fields(study: Study, owner: str) -> list[str]:
    if owner in study.factors:
        return list(dict.fromkeys(name for level in study.factors[owner] for name in level.fields))
    options = (option for item in study.items for option in study.design.options_of(item))
    return list(dict.fromkeys(name for option in options for name in option.extra))
