"""Parses a model grader's reply into one complete verdict of its own, or nothing."""

import re
from collections.abc import Collection
from typing import Any, NamedTuple

from ...providers.responses.completion import Completion
from ...schemas.journal import GivenGrade
from ...schemas.marking import Marking
from ...schemas.parts.instrument import Item
from ..classify.methods import rules_of
from .names import as_text, entry, level_named
from .quotations import Answer
from .verdict_shapes import as_asked


class GraderVerdict(NamedTuple):
    grades: dict[str, GivenGrade]
    # Marks on the checklist. Claims with points are among the grades.
    claims: dict[str, bool]


class VerdictRequest(NamedTuple):
    method: int
    item: Item
    marking: Marking
    answer: str
    # All of the marking's, or the disputed ones.
    criteria: Collection[str]


def read_verdict(completion: Completion, asked: VerdictRequest) -> GraderVerdict | None:
    if completion.truncated or completion.blocked:
        return None
    rules = rules_of(asked.method)
    found = rules.find_objects(completion.text)
    answer = Answer(asked.answer, in_any_shape=rules.reads_any_verdict_shape)
    if any(_may_be_a_verdict(part, asked) and not answer.contains(part) for part in found.broken):
        return None
    objects = found.objects
    if rules.reads_any_verdict_shape:
        objects = as_asked(objects, asked.marking, asked.criteria)
    verdicts = [
        _verdict(candidate, asked)
        for candidate in objects
        if (grades := entry(candidate, "grades")) is not None and not answer.planted(grades)
    ]
    if verdicts and all(verdict == verdicts[0] for verdict in verdicts):
        return verdicts[0]
    return None


def _may_be_a_verdict(fragment: str, asked: VerdictRequest) -> bool:
    keys = ["grades", "level"]
    if rules_of(asked.method).reads_any_verdict_shape:
        keys += ["claims", *asked.criteria, *(claim.id for claim in asked.marking.claims.values())]
    return bool(re.search(rf"\b({'|'.join(map(re.escape, keys))})\b\W{{0,3}}:", fragment, re.I))


def _verdict(candidate: dict[str, Any], asked: VerdictRequest) -> GraderVerdict | None:
    grades: dict[str, GivenGrade] = {}
    for criterion in asked.criteria:
        given = entry(entry(candidate, "grades"), criterion)
        if (level := level_named(entry(given, "level"), asked.marking.levels)) is None:
            return None
        cited = entry(given, "sources")
        cited = [str(source) for source in (cited if isinstance(cited, list) else [cited])]
        grades[criterion] = {
            "level": level,
            "reason": as_text(entry(given, "reason")) or None,
            "sources": [source.id for source in asked.item.sources if source.id in cited],
        }
    marks = {c.id: str(entry(entry(candidate, "claims"), c.id)) for c in asked.marking.checklist}
    claims = {
        claim: mark.lower() == "true"
        for claim, mark in marks.items()
        if mark.lower() in ("true", "false")
    }
    return GraderVerdict(grades, claims)
