"""Defines the rules that say what a provider's error or finish reason means."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from .base import Part, Text, as_texts

Meaning = Literal[
    "blocked",
    "cut_off",
    "retry",
    "rate_limit",
    "model_limit",
    "no_quota",
    "no_balance",
    "bad_key",
    "too_large",
    "bad_request",
]
_OF_A_FINISH_REASON = ("blocked", "cut_off", "retry")


_AnyOf = Annotated[tuple[Text, ...], BeforeValidator(as_texts)]


class FaultRule(Part):
    """A rule that applies if all of its conditions match. Each matches any of its values."""

    means: Meaning
    status: int | None = Field(default=None, ge=200, le=599)
    code: _AnyOf = ()
    says: _AnyOf = ()
    # A dotted path inside the error. It must hold the code, or without a code anything.
    field: _AnyOf = ()
    finish_reason: _AnyOf = ()

    @model_validator(mode="after")
    def _can_apply(self) -> Self:
        of_an_error = self.status or self.code or self.says or self.field
        if bool(of_an_error) == bool(self.finish_reason):
            raise ValueError("takes either finish_reason, or some of status, code, says and field")
        if self.finish_reason and self.means not in _OF_A_FINISH_REASON:
            raise ValueError("a finish_reason means blocked, cut_off or retry")
        if of_an_error and self.means == "cut_off":
            raise ValueError("only a finish_reason can mean cut_off")
        return self
