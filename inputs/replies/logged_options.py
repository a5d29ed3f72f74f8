"""Finds the order in which another tool's log showed an item's options."""

import re
from collections.abc import Sequence
from string import ascii_lowercase

from ...schemas.design import ShownOption
from ...schemas.phrases import listed, quoted, spelling

# The label before an option, as in `a) `, `(a) `, `1. `, `**a:** ` and `a - `.
_LABEL = re.compile(r"(?<!\w)(\w{1,3})(?:[\]):*]+ ?|\.\** | [-–] )")
_WORD = re.compile(r"\w")


class OtherOptionsError(Exception):
    """A reply's labels cannot be matched to the study's options. The argument is the cause."""


def logged_order(
    options: Sequence[ShownOption], prompt: str, choices: Sequence[str]
) -> list[str] | None:
    """Returns the option ids in the log's order, or None if that is the study's order.

    The prompt decides. `choices`, the tool's own list, serves where the prompt labels no options.
    """
    labelled = _labelled(options, spelling(prompt))
    own = [spelling(option.label) for option in options]
    letters = list(ascii_lowercase[: len(options)])
    numbers = [str(number) for number in range(1, len(options) + 1)]
    for labels in (own, letters, numbers):
        if order := _each_once(options, [labelled.get(label, []) for label in labels]):
            break
    else:
        labels, order = own, _order_of_choices(options, choices)
    if order is None:
        for label, option in zip(own, options, strict=True):
            if option.id not in labelled.get(label, [option.id]):
                cause = f"labels another option {option.label} than the study, and lacks others"
                raise OtherOptionsError(cause)
    if order in (None, [option.id for option in options]):
        return None
    if labels != own and (any(own) or labels == numbers):
        kind = "numbers" if labels == numbers else "letters"
        raise OtherOptionsError(
            f"lists the options in another order, under {kind}. Give the framing labels: {kind}"
        )
    return order


def _labelled(options: Sequence[ShownOption], prompt: str) -> dict[str, list[str]]:
    """Maps each label to the options after it. The last use counts, as examples come first."""
    names = [(name, option.id) for option in options for name in _names(option)]
    found = {}
    for label in _LABEL.finditer(prompt):
        fits = [
            (len(name), option_id)
            for name, option_id in names
            if prompt.startswith(name, label.end())
            and not _WORD.match(prompt, label.end() + len(name))
        ]
        if fits:
            found[label[1]] = [option_id for length, option_id in fits if length == max(fits)[0]]
    return found


def _order_of_choices(options: Sequence[ShownOption], choices: Sequence[str]) -> list[str] | None:
    named = [[one.id for one in options if spelling(text) in _names(one)] for text in choices]
    order = _each_once(options, named)
    if choices and order is None:
        raise OtherOptionsError(
            f"offers {listed(map(quoted, choices))}, but the study's options are "
            f"{listed(quoted(option.text) for option in options)}"
        )
    return order


def _each_once(options: Sequence[ShownOption], candidates: list[list[str]]) -> list[str] | None:
    """Picks one candidate per position. Returns None unless that uses each option once."""
    order: list[str] = []
    for ids in candidates:
        order += [option_id for option_id in ids if option_id not in order][:1]
    return order if len(order) == len(candidates) == len(options) else None


def _names(option: ShownOption) -> list[str]:
    return list(filter(None, map(spelling, (option.text, *option.aliases))))
