"""Finds an answer such as `2√3` or `π/2`, which has a value but is no plain number."""

import math
import re
from collections.abc import Callable

from ....schemas.words.plain import Span
from .evidence import Mention
from .numbers import NumberFinder
from .reply import Reply
from .statements import CLOSING

# `√3/2` is left out, since it could be the root of 3/2.
_FORMULA = re.compile(
    r"""(?P<minus>-)?(?P<fraction>\\[dt]?frac\{)?(?P<times>\d{1,9})?\ ?
        (?:(?P<pi>π|\\?pi\b)
          |(?P<imaginary>(?<=\d)i\b)
          |\\?(?P<function>√|sqrt|ln)\ ?(?P<bracket>[({])?(?P<of>[1-9]\d{0,8})(?(bracket)[)}]))
        (?(fraction)\}\{(?P<under>[1-9]\d{0,8})\}
          |(?(function)(?(bracket)|(?!/)))(?:/(?P<divisor>[1-9]\d{0,8}))?)""",
    re.VERBOSE,
)
_FUNCTIONS: dict[str, Callable[[int], float]] = {"√": math.sqrt, "sqrt": math.sqrt, "ln": math.log}


class FormulaFinder(NumberFinder):
    """Wrong answers to a sum are often formulas, so leaving those unread would raise a score."""

    def __init__(self, reply: Reply) -> None:
        super().__init__(reply)
        # The value of each formula that was found, by its text.
        self.formulas: dict[str, complex] = {}

    def at(self, position: int) -> Mention | None:
        found = _FORMULA.match(self.reply.text, position)
        if found and self.reply.skip(found.end(), CLOSING) >= self.reply.sentence_at(position)[1]:
            return self._mention_of(found)
        return super().at(position)

    def in_box(self, span: Span) -> Mention | None:
        found = _FORMULA.fullmatch(self.reply.text, *span)
        return self._mention_of(found)._replace(is_marked=True) if found else super().in_box(span)

    def _mention_of(self, found: re.Match[str]) -> Mention:
        self.formulas[found[0]] = _value(found)
        return Mention(frozenset([found[0]]), *found.span())


def _value(formula: re.Match[str]) -> complex:
    factor = int(formula["times"] or 1) / int(formula["under"] or formula["divisor"] or 1)
    factor *= -1 if formula["minus"] else 1
    if formula["function"]:
        return factor * _FUNCTIONS[formula["function"]](int(formula["of"]))
    return factor * (math.pi if formula["pi"] else 1j)
