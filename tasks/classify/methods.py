"""Gives the rules of each method. A stored run is always read by the method that it names."""

from functools import cache

from ...schemas.versions import METHOD_VERSION
from .formats import READERS
from .formats.key import reading_of_answer
from .formats.prose import text_to_grade
from .json_objects import find_objects
from .reading import Rules

_TODAY = Rules(READERS, reading_of_answer, text_to_grade, find_objects)


@cache
def rules_of(method: int) -> Rules:
    if method == METHOD_VERSION:
        return _TODAY
    from .released import released_rules

    return released_rules(method)
