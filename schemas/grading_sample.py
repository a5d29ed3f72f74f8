"""Draws the samples that a second grader with a `sample` grades, and that the reader checks.

The draw is among the planned samples, so nothing that a model or a grader does can change it.
"""

import hashlib
import heapq
import json
import math
from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from .samples import SampleKey
from .study import Study


def sample_size(study: Study) -> int:
    """Returns how many are drawn for each model. A share is rounded up."""
    if not (study.sampled_grader and (asked := study.sampled_grader.sample)):
        return 0
    planned = sum(1 for _ in _graded(study, study.models[0].id))
    if isinstance(asked, int):
        return min(asked, planned)
    return math.ceil(planned * Fraction(asked.removesuffix("%")) / 100)


def draw(study: Study, protocol_hash: str) -> set[SampleKey]:
    """Returns the second grader's samples: for each model, those whose digests are lowest."""
    size, digest = sample_size(study), partial(_digest, protocol_hash)
    return {
        key
        for model in (study.models if size else ())
        for key in heapq.nsmallest(size, _graded(study, model.id), key=digest)
    }


def draw_for_reader(study: Study, protocol_hash: str) -> set[SampleKey]:
    """Returns each model's share of samples that the reader checks, if the rules read them."""
    share, drawn = study.reader.checked_share if study.reader else 0, set[SampleKey]()
    for model in study.models if share else ():
        graded = set(_graded(study, model.id))
        keys = [key for key in study.sample_keys(model.id) if key not in graded]
        size = math.ceil(share * len(keys))
        drawn.update(heapq.nsmallest(size, keys, key=partial(_digest, protocol_hash)))
    return drawn


def _digest(protocol_hash: str, key: SampleKey) -> bytes:
    return hashlib.sha256(json.dumps([protocol_hash, *key]).encode()).digest()


def _graded(study: Study, model_id: str) -> Iterator[SampleKey]:
    keys = study.sample_keys(model_id)
    return (key for key in keys if study.design.format_of(*key[1:3]).is_graded)
