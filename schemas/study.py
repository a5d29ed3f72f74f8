"""Defines a validated study, with its items and its populations inline."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, Self

from pydantic import (
    ModelWrapValidatorHandler,
    ValidationInfo,
    model_validator,
)

from .design import Design
from .parts.fields import StudyFields
from .parts.instrument import Criterion
from .rules.design import design_faults, factor_faults
from .rules.keys import rule_faults
from .rules.mappings import Fault, dotted
from .samples import SampleKey

# The context of a validation that leaves out the rules which span several keys.
WITHOUT_RULES = {"rules": False}
# A survey's prose replies are graded on this one criterion, with this level beside the scale.
POSITION = "position"
DECLINED = "declined"


class Study(StudyFields):
    """A study whose keys agree with each other, and which therefore has a design."""

    @model_validator(mode="wrap")
    @classmethod
    def _obeys_its_rules(
        cls, given: Any, validate: ModelWrapValidatorHandler[Self], info: ValidationInfo
    ) -> Self:
        study = validate(given)
        if isinstance(given, dict) and info.context != WITHOUT_RULES:
            stated = study.model_dump(mode="json", exclude_unset=True)
            if faults := list(rule_faults(stated)) or study.design_faults():
                raise ValueError("; ".join(f"{dotted(keys)}: {cause}" for keys, cause in faults))
        return study

    def design_faults(self) -> list[Fault]:
        """Validates the design, which is built only if the factors are valid and not too many."""
        return factor_faults(self) or design_faults(self.design)

    @cached_property
    def design(self) -> Design:
        return Design(self)

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        copy = super().model_copy(update=update, deep=deep)
        vars(copy).pop("design", None)
        return copy

    @property
    def graded_framings(self) -> frozenset[str]:
        """Ids of the conditions whose replies go to the graders, unless a key scores them."""
        if all(item.answer for item in self.items):
            return frozenset()
        return frozenset(
            condition.id
            for condition in self.design.conditions.values()
            if self.design.format_of_framing(condition.framing).is_graded
        )

    @property
    def criteria(self) -> tuple[Criterion, ...]:
        """The criteria that items share. `marking_of` says what one item is graded on."""
        if self.rubric:
            return self.rubric.criteria
        is_placed = self.graders and self.scorer.on_scale
        return (Criterion(id=POSITION, label="Position", weight=1),) if is_placed else ()

    @property
    def levels(self) -> dict[str, float | None]:
        """The points of each level of those criteria, lowest first."""
        if self.rubric:
            return {level: self.rubric.levels[level] for level in self.rubric.ranked_levels}
        if not self.criteria:
            return {}
        # A study with prose replies has the same options for every item.
        options = self.design.options_of(self.items[0])
        ranked = sorted(options, key=lambda option: option.value or 0)
        answers = {
            o.id: None if o.value is None else float(o.value) for o in ranked if not o.declines
        }
        return answers | {DECLINED: None}

    def sample_keys(self, model_id: str | None = None) -> Iterator[SampleKey]:
        return self.design.sample_keys(model_id)

    def to_json(self) -> str:
        # Unset keys stay out, since `temperature: null` and no temperature differ in a model.
        return self.model_dump_json(exclude_unset=True, indent=1)
