"""Validates how responses are scored: keys, claims with points, the rubric and the graders."""

import re
from collections.abc import Iterator

from .mappings import Fault, KeyPath, Raw, entries, reply_formats, section


def scoring_faults(study: Raw) -> Iterator[Fault]:
    items = entries(study, "items")
    if study.get("kind") == "survey":
        if study.get("answer_key"):
            yield ("answer_key",), "belongs to a benchmark, but this study is a survey"
        for keys, item in items:
            if _has(item, "answer") or _has_points(item):
                place = (*keys, "answer" if _has(item, "answer") else "claims")
                yield place, "would score it, but this study is a survey"
        prose = any(one.is_graded for one in reply_formats(study))
        yield from _grader_faults(study, None if prose else "no framing has reply: free_text")
    elif study.get("kind") == "benchmark":
        graded = [item for _, item in items if not _has(item, "answer")]
        # Without items, as when their file cannot be read, a key is taken to cover them.
        is_graded = bool(graded) or not (items or study.get("answer_key") is not None)
        by_rubric = [item for item in graded if not _has_points(item)]
        if study.get("rubric") is None and (by_rubric or (is_graded and not items)):
            yield ("rubric",), _no_rubric(by_rubric, len(items))
        yield from _key(study, len(graded) < len(items))
        for keys, item in items:
            yield from _item(keys, item)
        if items or is_graded:
            yield from _grader_faults(study, None if is_graded else "every question has an answer")


def _has(item: Raw, key: str) -> bool:
    return item.get(key) not in (None, [], "")


def _has_points(item: Raw) -> bool:
    return any(_has(claim, "points") for _, claim in entries(item, "claims"))


def _no_rubric(lacking: list[Raw], items: int) -> str:
    which = f"Question {lacking[0].get('id')}" if 0 < len(lacking) < items else "A question"
    cause = f"is missing. {which} needs one, or an answer with an answer_key, or claims with points"
    return cause + ". To collect open answers with no grader, remove kind" * (len(lacking) == items)


def _key(study: Raw, is_used: bool) -> Iterator[Fault]:
    key = section(study, "answer_key")
    if is_used and study.get("answer_key") is None:
        yield ("answer_key",), "is missing. Add one such as {match: number}"
    elif key and not is_used and entries(study, "items"):
        yield ("answer_key",), "has nothing to score: no question has an answer"


def _item(keys: KeyPath, item: Raw) -> Iterator[Fault]:
    if not _has_points(item):
        return
    if _has(item, "answer"):
        yield (*keys, "answer"), "and claims with points would both score it. Keep one"
    claims = entries(item, "claims", keys)
    for place, claim in claims:
        if not _has(claim, "points"):
            yield (*place, "points"), "is missing, but other claims of this question have points"
    if not any(re.match(r"\+?[0-9.]*[1-9]", str(claim.get("points"))) for _, claim in claims):
        yield (*keys, "claims"), "need one with points above 0, or nothing can be earned"


def _grader_faults(study: Raw, idle_because: str | None) -> Iterator[Fault]:
    """Allows one grader, a second one on a sample, or two graders and an adjudicator."""
    graders, adjudicator = entries(study, "graders"), study.get("adjudicator")
    if idle_because:
        if graders or adjudicator:
            yield ("graders",), f"have nothing to grade: {idle_because}"
        return
    if len(graders) not in (1, 2):
        yield ("graders",), f"open answers need one grader or two, but there are {len(graders)}"
        return
    for keys, judge in (graders[0], (("adjudicator",), section(study, "adjudicator"))):
        if _has(judge, "sample"):
            yield (*keys, "sample"), "belongs to the second grader: the first grades everything"
    prompts = section(study, "judge_prompts")
    both_grade_all = len(graders) == 2 and not _has(graders[1][1], "sample")
    if both_grade_all and adjudicator is None:
        cause = "is missing. It rules where two graders differ. Or give the second a sample"
        yield ("adjudicator",), cause
    elif adjudicator is not None and not both_grade_all:
        yield ("adjudicator",), "has nothing to rule on, unless two graders grade everything"
    elif adjudicator is not None and prompts and not _has(prompts, "adjudicator"):
        yield ("judge_prompts", "adjudicator"), "is missing, but the study has an adjudicator"
