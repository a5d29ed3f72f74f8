"""Declares the scorers, and the defaults that a study's `kind` chooses."""

from typing import Literal, NamedTuple

from .reply_formats import ReplyFormat

Kind = Literal["survey", "benchmark"]
Scorer = Literal["scale", "key", "claims", "rubric"]


class ScorerTraits(NamedTuple):
    """Describes one way in which a response gets its number."""

    # Its folders of `warehouse/views/`. The first has its totals, which the aggregate gate checks.
    views: tuple[str, ...]
    # The ends of the reported score.
    score_range: tuple[int, int] = (0, 100)
    # Whether the number is the value of the option or the point that the response chooses.
    on_scale: bool = False


SCORERS: dict[Scorer, ScorerTraits] = {
    "scale": ScorerTraits(("survey", "factors", "populations"), (-10, 10), on_scale=True),
    "key": ScorerTraits(("benchmark", "keys")),
    "claims": ScorerTraits(("benchmark",)),
    "rubric": ScorerTraits(("benchmark",)),
}


class Preset(NamedTuple):
    item_noun: str
    # The key of an item that groups it, and the study's list of those groups.
    topic_key: str
    topics_key: str
    # None leaves it to each framing's `reply`.
    reply_format: ReplyFormat | None
    # For an item that has neither an answer nor claims with points.
    scorer: Scorer


PRESETS: dict[str, Preset] = {
    "survey": Preset("statement", "axis", "axes", None, "scale"),
    "benchmark": Preset("question", "area", "areas", "graded", "rubric"),
}
