"""Converts a study's graders, claims and criteria to rows."""

import math
from collections.abc import Iterator

from ...schemas.marking import ALL_CLAIMS, markings_of
from ...schemas.parts.instrument import Item
from ...schemas.study import Study
from ...warehouse.tables.parquet import Row

_SEATS = ("first", "second", "adjudicator")


def graders(study: Study) -> Iterator[Row]:
    for seat, judge in zip(_SEATS, study.judges, strict=False):
        sample = None if judge.sample is None else str(judge.sample)
        about = {"grader_id": judge.id, "seat": seat, "name": judge.public_name, "sample": sample}
        yield {**dict(judge), **about}


def claims(study: Study) -> Iterator[Row]:
    for item in study.items:
        for claim in item.claims:
            yield {**dict(claim), "item_id": item.id, "claim_id": claim.id}


def item_criteria(study: Study) -> Iterator[Row]:
    for item_id, marking in markings_of(study).items():
        for ordinal, criterion in enumerate(marking.criteria, 1):
            points = [worth for worth in marking.points[criterion.id].values() if worth is not None]
            yield {
                "item_id": item_id,
                "criterion_id": criterion.id,
                "ordinal": ordinal,
                "label": criterion.name,
                "weight": criterion.weight,
                "top_points": max(points, default=None),
                "pooled_id": ALL_CLAIMS if marking.claims else criterion.id,
            }


def score_range(item: Item) -> Row:
    """Returns the lowest score and the step of a question whose claims have points."""
    if not (points := [claim.points for claim in item.claims if claim.points]):
        return {}
    earned = math.fsum(worth for worth in points if worth > 0)
    lost = math.fsum(worth for worth in points if worth < 0)
    return {
        "lowest_score": 100 * lost / earned,
        "scale_step": 100 * (earned - lost) / earned / len(points),
    }
