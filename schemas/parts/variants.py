"""Defines text that differs by the level of a factor, such as a statement in several languages."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Protocol, Self

from pydantic import (
    SerializerFunctionWrapHandler,
    ValidatorFunctionWrapHandler,
    WrapSerializer,
    WrapValidator,
)

from ..phrases import listed
from .base import Text


class HasLevels(Protocol):
    """A condition: its level of each factor, and all the levels that each factor has."""

    @property
    def levels(self) -> Mapping[str, str]: ...
    @property
    def factors(self) -> Mapping[str, frozenset[str]]: ...


class Variants(str):
    """A text for each level of one factor. As a plain string it is the first of them."""

    by_level: dict[str, str]

    @classmethod
    def of(cls, by_level: dict[str, str]) -> Self:
        variants = cls(next(iter(by_level.values())))
        variants.by_level = by_level
        return variants


class NoVariantError(ValueError):
    """A text has no variant for a condition. The argument is the cause."""


def text_at(text: str, condition: HasLevels) -> str:
    """Returns the variant that a condition shows. The keys of a map say which factor it goes by."""
    while isinstance(text, Variants):
        factor = _factor_of(text, condition.factors)
        level = condition.levels[factor]
        if level not in text.by_level:
            raise NoVariantError(f"has no text for {factor} {level}, only {listed(text.by_level)}")
        text = text.by_level[level]
    return text


def every_variant(text: str, levels: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], str]]:
    """Yields each plain text, with the levels that lead to it."""
    if isinstance(text, Variants):
        for level, inner in text.by_level.items():
            yield from every_variant(inner, (*levels, level))
    else:
        yield levels, text


def as_json(text: str) -> Any:
    if isinstance(text, Variants):
        return {level: as_json(inner) for level, inner in text.by_level.items()}
    return text


def _factor_of(text: Variants, factors: Mapping[str, frozenset[str]]) -> str:
    fits = {name: len(levels.intersection(text.by_level)) for name, levels in factors.items()}
    best = [name for name, fit in fits.items() if fit and fit == max(fits.values())]
    if len(best) == 1:
        return best[0]
    if best:
        raise NoVariantError(f"could go by {listed(best)}. Give their levels different names")
    raise NoVariantError(
        f"takes text, or a text for each level of a factor, but {listed(text.by_level)} names "
        "no level. Declare the factor, or put quotes around the text"
    )


def _read(given: Any, as_text: ValidatorFunctionWrapHandler) -> Any:
    if isinstance(given, Variants):
        return given
    if not (isinstance(given, dict) and given):
        return as_text(given)
    by_level = {}
    for level, inner in given.items():
        try:
            by_level[str(level)] = _read(inner, as_text)
        except ValueError:
            raise ValueError(f"has no text for {level}") from None
    return Variants.of(by_level)


def _write(text: str, _: SerializerFunctionWrapHandler) -> Any:
    return as_json(text)


_VARIES = WrapValidator(_read), WrapSerializer(_write)
# Text that a model sees. The first may not be empty, and the second may.
Wording = Annotated[Text, _VARIES[0], _VARIES[1]]
AnyWording = Annotated[str, _VARIES[0], _VARIES[1]]
