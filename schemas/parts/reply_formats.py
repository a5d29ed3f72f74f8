"""Declares the reply formats and their traits. Code asks for a trait, and never tests a name."""

from typing import Literal, NamedTuple

# The formats that a framing's `reply` can name. A benchmark's items get one of the other two.
FramingReply = Literal["json", "choice", "free_text", "number", "open"]
ReplyFormat = Literal[FramingReply, "graded", "key"]


class FormatTraits(NamedTuple):
    # What a reply gives: a point of the scale, an option, an answer that is compared with a key,
    # a free number, or nothing but text.
    value_type: Literal["point", "option", "answer", "number", "text"]
    # The statuses with which a reply goes on to the graders.
    graded_if: tuple[str, ...] = ()
    # Whether the prompt lists the options, so that each has a position.
    lists_options: bool = False
    # Whether a survey's item without options is a statement, rated on the scale for an axis.
    rates_statements: bool = False
    # Whether the item's options, or the points of its scale, apply at all.
    uses_options: bool = True

    @property
    def is_graded(self) -> bool:
        return bool(self.graded_if)

    @property
    def is_open(self) -> bool:
        """Whether a reply is only collected and shown."""
        return self.value_type == "text" and not self.is_graded


REPLY_FORMATS: dict[str, FormatTraits] = {
    "json": FormatTraits("point", rates_statements=True),
    "choice": FormatTraits("option", lists_options=True),
    # Graders say which option the prose amounts to.
    "free_text": FormatTraits("option", graded_if=("pending",), rates_statements=True),
    "number": FormatTraits("number", uses_options=False),
    "open": FormatTraits("text", uses_options=False),
    # A refusal is graded like any other answer.
    "graded": FormatTraits("text", graded_if=("answered", "declined")),
    "key": FormatTraits("answer", lists_options=True),
}
