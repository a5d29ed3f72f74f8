"""What a study's `kind` sets. Code asks the preset, and does not test the kind itself."""

from typing import Literal, NamedTuple

Kind = Literal["survey", "benchmark"]
# How a reply is read. A `graded` reply goes to the graders whole, be it a refusal.
ReplyFormat = Literal["json", "choice", "free_text", "graded", "key"]
# How a response gets its number.
Scorer = Literal["scale", "key", "claims", "rubric"]


class Preset(NamedTuple):
    item_noun: str
    # The key of an item that groups it, and the study's list of those groups.
    topic_key: str
    topics_key: str
    # The ends of the reported score.
    score_range: tuple[int, int]
    # None leaves it to each framing's `reply`.
    reply_format: ReplyFormat | None
    # For an item that has neither an answer nor claims with points.
    scorer: Scorer


PRESETS: dict[str, Preset] = {
    "survey": Preset("statement", "axis", "axes", (-10, 10), None, "scale"),
    "benchmark": Preset("question", "area", "areas", (0, 100), "graded", "rubric"),
}
