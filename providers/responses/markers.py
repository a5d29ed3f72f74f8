"""Recognises the tokens with which models mark their reasoning and the end of their turn."""

import re
from functools import cache
from typing import NamedTuple

_TAG = "(?:think|thinking|thought|reasoning)"
_FINAL_CHANNEL = (
    r"(?:<\|end\|>)?(?:<\|start\|>assistant)?<\|channel\|>final"
    r"[^<]*(?:<\|constrain\|>\w+)?<\|message\|>"
)
# Each row has the first method that knows the markers, and the opening and closing patterns.
_REASONING = (
    (1, f"<{_TAG}>", f"</{_TAG}>"),
    (2, rf"<\w+:{_TAG}>", rf"</\w+:{_TAG}>"),
    (2, rf"<\|{_TAG}\|>", rf"<\|/{_TAG}\|>|</\|{_TAG}\|>"),
    (2, "<(?:scratchpad|reflection)>", "</(?:scratchpad|reflection)>"),
    (2, rf"\[{_TAG}\]", rf"\[/{_TAG}\]"),
    (2, f"◁{_TAG}▷", f"◁/{_TAG}▷"),
    (
        2,
        rf"<\|(?:begin_of|start)_{_TAG}\|>",
        rf"<\|end(?:_of)?_{_TAG}\|>(?:\s*<\|(?:begin_of_solution|start_response)\|>)?",
    ),
    (2, r"<\|inner_prefix\|>", r"<\|inner_suffix\|>"),
    (2, r"<\|channel>thought", r"<channel\|>"),
    (2, "<unused94>", "<unused95>"),
    (2, r"(?:<\|start\|>assistant)?<\|channel\|>(?:analysis|commentary)", _FINAL_CHANNEL),
    # The same channels, from a server that drops special tokens.
    (2, r"\A(?-i:analysis(?=[A-Z]))", "(?-i:assistantfinal)"),
)
# Every closing marker contains one of these, which are much quicker to search for.
_CLOSING_HINTS = ("<", "[/", "◁", "assistantfinal")
_ROLE = "(?:user|human|system)"
_END_OF_TURN = re.compile(
    r"(?:<\|(?:im_end|eot_id|eom_id|eot|endoftext|end_of_text|end_of_turn(?:_token)?|return"
    r"|end_of_solution|end_response)\|>|<\|end\|>(?!\s*<\|(?:start\|>assistant|channel))"
    r"|<end_of_turn>|<turn\|>|<eos>|</s>|<｜end▁of▁sentence｜>|\[\|endofturn\|\])"
    # A token in the middle of a sentence is being talked about, and does not end the turn.
    rf"(?=[ \t]*(?:\Z|[\n<\[]|{_ROLE}\b|assistant\b)|(?-i:[A-Z]))"
    rf"|(?:<\|(?:im_start|start|start_header_id)\|>|<start_of_turn>|<\|turn>){_ROLE}"
    rf"|<[|｜]{_ROLE}[|｜]>|^\[INST\]",
    re.IGNORECASE | re.MULTILINE,
)


class Markers(NamedTuple):
    opens: re.Pattern[str]
    closes: re.Pattern[str]


@cache
def markers_of(method: int) -> Markers:
    known = [pair for since, *pair in _REASONING if since <= method]
    return Markers(*(re.compile("|".join(side), re.I) for side in zip(*known, strict=True)))


def own_turn(text: str, method: int) -> str:
    """Returns the reply up to its end token, without any further turns that the model invented."""
    if method >= 2 and ("<" in text or "[" in text):
        for end in _END_OF_TURN.finditer(text):
            before = text[: end.start()]
            is_quoted = before.count("`") % 2 or (end[0] == "</s>" and "<s>" in before.lstrip()[1:])
            if not is_quoted:
                return before
    return text


def without_reasoning(text: str, method: int) -> str:
    """Removes reasoning from the start of a reply. A later tag may be part of the answer."""
    opens, closes = markers_of(method)
    text = own_turn(text, method)
    may_close = any(sign in text for sign in _CLOSING_HINTS)
    opening, end = opens.match(text.lstrip()), closes.search(text) if may_close else None
    if not (opening or (end and not opens.search(text, 0, end.start()))):
        return text
    while True:
        text = text[end.end() :].lstrip() if end else ""
        if method < 2 or not opens.match(text):
            return text
        end = closes.search(text)
