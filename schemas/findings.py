"""Defines what a failed check found, as data that a page can word in its own language."""

from collections.abc import Callable

from pydantic import BaseModel, JsonValue

from .phrases import counted, listed


class CheckFinding(BaseModel):
    """One thing that a check found. `str` gives it in English."""

    kind: str
    values: dict[str, JsonValue]

    def __str__(self) -> str:
        return _SENTENCES[self.kind](**self.values)


def finding(kind: str, **values: object) -> CheckFinding:
    return CheckFinding.model_validate({"kind": kind, "values": values})


def _related_grader(grader_id: str, role: str, lab: str | None, model_ids: list[str]) -> str:
    tie = f"comes from {lab}, the lab of" if lab else "is the same model as"
    return f"{role.title()} {grader_id} {tie} {listed(model_ids)}, whose answers it may favour."


def _failing_rows(count: int, rows: int, examples: list[str]) -> str:
    such_as = f", such as {'; '.join(examples)}" if any(examples) else ""
    return f"It fails for {count:,} of {rows:,}{such_as}."


# Each kind, with the names of its values.
_SENTENCES: dict[str, Callable[..., str]] = {
    "unusable_share": lambda model_id, unusable, samples: (
        f"{model_id}: {unusable / samples:.0%} of its samples ({unusable} of {samples}) "
        "are unusable."
    ),
    "disclosed_model_changed": lambda model_id, names: (
        f"{model_id}: the disclosed model changed during the run ({', '.join(names)})."
    ),
    "reasoning_reported": lambda model_id, samples: (
        f"{model_id}: reasoning was off, but {samples} samples report reasoning tokens."
    ),
    "unbalanced_axis": lambda axis_id, positive, negative: (
        f"Axis {axis_id} has {counted(positive, 'statement')} worded toward its positive pole and "
        f"{negative} toward its negative one, so a habit of agreeing or disagreeing moves its "
        "score."
    ),
    "related_grader": _related_grader,
    "settings_not_applied": lambda endpoint_id, notes: (
        f"Not applied to {endpoint_id}: {'; '.join(notes)}."
    ),
    "invalid_suite": lambda view, place, cause: f"The suite on {view}: {place}: {cause}.",
    # A sentence that an earlier release stored without its values.
    "text": lambda text: text,
    # A check without a kind of its own has one of these, after the sentence that it tests.
    "failing_rows": _failing_rows,
    "observed_value": lambda value: f"Found {'no value' if value is None else value}.",
    "evaluation_error": lambda error: f"It could not be evaluated: {error}",
}
