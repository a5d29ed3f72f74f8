"""Renders a study's templates before anything is spent on them."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from pydantic import ValidationError

from ..schemas.instrument import Framing, Item, Scale
from ..schemas.study import Study
from ..schemas.templates import panel_prompt
from . import limits
from .schema_errors import Fault
from .study_rules import Raw, entries, section
from .template_rules import TemplateFaultError, names_used
from .wording import quoted

_PRINTED_METHOD = re.compile(r"<(built-in method|bound method|function|class) ")


def framing_faults(raw: Raw, study: Study | None) -> Iterator[Fault]:
    """Without a valid study, the framings are tried on those of its items that are valid."""
    study = study or _valid_part(raw)
    for keys, entry in entries(raw, "framings"):
        prompt = entry.get("prompt")
        if isinstance(prompt, str) and prompt.strip():
            try:
                if "item" not in names_used(prompt, study.scale):
                    raise TemplateFaultError("never shows the item. Add {{ item.text }}")
                _try(partial(panel_prompt, study, Framing(id="trial", prompt=prompt)), study)
            except TemplateFaultError as fault:
                yield (*keys, "prompt"), str(fault)


def judge_prompt_faults(study: Study) -> Iterator[Fault]:
    if not (study.judge_prompts and study.adjudicator and study.graders):
        return
    from ..prompts.judge_prompts import LISTS, worst_case_prompt

    for role, judge in (("grader", study.graders[0]), ("adjudicator", study.adjudicator)):
        try:
            if "answer" not in names_used(getattr(study.judge_prompts, role), study.scale, LISTS):
                raise TemplateFaultError("never shows the answer. Add {{ answer }}")
            _try(partial(worst_case_prompt, study, grader=judge, answer="An answer."), study)
        except TemplateFaultError as fault:
            yield ("judge_prompts", role), str(fault)


def _try(prompt_for: Callable[[Item], str], study: Study) -> None:
    for item in study.items:
        try:
            prompt = prompt_for(item)
        except Exception as error:  # a template can raise whatever Python's operators do
            cause = str(error).replace("'dict object' has no attribute", "there is no field")
            raise TemplateFaultError(f"fails on item {quoted(item.id)}: {cause}") from None
        if not prompt.strip():
            raise TemplateFaultError(f"is empty for item {quoted(item.id)}")
        if len(prompt) > limits.PROMPT_CHARACTERS:
            most = f"{limits.PROMPT_CHARACTERS:,} characters"
            raise TemplateFaultError(f"is over the limit of {most} for item {quoted(item.id)}")
        if _PRINTED_METHOD.search(prompt) and not _PRINTED_METHOD.search(item.model_dump_json()):
            raise TemplateFaultError(
                'prints a method. Write a column such as values item["values"]'
            )


def _valid_part(raw: Raw) -> Study:
    items, scale = [], Scale()
    for _, entry in entries(raw, "items"):
        with suppress(ValidationError):
            items.append(Item.model_validate(entry))
    with suppress(ValidationError):
        scale = Scale.model_validate(section(raw, "scale"))
    return Study.model_construct(items=tuple(items), scale=scale)  # type: ignore[call-arg]
