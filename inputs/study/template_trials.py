"""Renders a study's templates before anything is spent on them."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import cycle, islice, product

from pydantic import ValidationError

from ...schemas import limits
from ...schemas.parts.conditions import Condition
from ...schemas.parts.instrument import Framing, Item, Scale
from ...schemas.parts.variants import every_variant
from ...schemas.phrases import quoted
from ...schemas.rules.mappings import Fault, Raw, entries, has_choices, section
from ...schemas.samples import SampleKey
from ...schemas.study import Study
from ...schemas.text import load_json
from .template_rules import TemplateFaultError, indexed_fields, names_used, widest_scale

_PRINTED_METHOD = re.compile(r"<(built-in method|bound method|function|class) ")
# Past this, each item and each condition is tried, but not each pair of them.
_MOST_TRIALS = 100_000


def framing_faults(raw: Raw, study: Study | None) -> Iterator[Fault]:
    """Renders each framing. If the study is invalid, only its valid items are used."""
    for keys, entry in entries(raw, "framings"):
        stated = {name: entry[name] for name in ("prompt", "system_prompt") if name in entry}
        try:
            framing = study.framings[int(keys[-1])] if study else Framing(id="trial", **stated)
        except ValidationError:
            continue
        tried_on = study or _valid_part(raw, framing)
        templates = [(key, getattr(framing, key)) for key in stated]
        for key, template in (*templates, *(("followups", text) for text in framing.followups)):
            try:
                if template is not None:
                    _check(tried_on, framing, template, key)
            except TemplateFaultError as fault:
                yield (*keys, key), str(fault)


def judge_prompt_faults(study: Study) -> Iterator[Fault]:
    if not (study.judge_prompts and study.graders):
        return
    from ...prompts.judge_prompts import LISTS, worst_case_prompt

    for role, judge in (("grader", study.graders[0]), ("adjudicator", study.adjudicator)):
        if judge is None:
            continue
        try:
            if "answer" not in names_used(getattr(study.judge_prompts, role), study.scale, LISTS):
                raise TemplateFaultError("never shows the answer. Add {{ answer }}")
            for item in (item for item in study.items if not item.answer):
                _try(partial(worst_case_prompt, study, item, judge, "An answer."), item)
        except TemplateFaultError as fault:
            yield ("judge_prompts", role), str(fault)


def reader_prompt_faults(study: Study) -> Iterator[Fault]:
    if study.reader_prompt is None:
        return
    from ...prompts.masking import Masker
    from ...prompts.reader_prompt import reader_prompt

    try:
        if study.reader is None:
            raise TemplateFaultError("is for the reader, but the study has none")
        if "reply" not in names_used(study.reader_prompt, study.scale, ["options"]):
            raise TemplateFaultError("never shows the reply. Add {{ reply }}")
        masker, condition = Masker(study), next(iter(study.design.conditions))
        for item in study.items:
            key = SampleKey("", item.id, condition, 1)
            _try(partial(reader_prompt, study, masker, key, "A reply."), item)
    except TemplateFaultError as fault:
        yield ("reader_prompt",), str(fault)


def _check(study: Study, framing: Framing, template: str, key: str) -> None:
    design, widest = study.design, widest_scale(study)
    for _, text in every_variant(template):
        if not names_used(text, widest, ["options"]) & {"item", "options"} and key == "prompt":
            raise TemplateFaultError("never shows the item. Add {{ item.text }}")
        _refuse_indexed_lists(study, indexed_fields(text))
    conditions = [one for one in design.conditions.values() if one.framing is framing]
    for item, condition in _trials(study.items, conditions):
        where = f" under {condition.id}" if condition.id != framing.id else ""
        render = partial(design.filled, template, item.id, condition.id)
        _try(render, item, where, may_be_empty=key == "system_prompt")


def _trials(
    items: tuple[Item, ...], conditions: list[Condition]
) -> Iterator[tuple[Item, Condition]]:
    if len(items) * len(conditions) <= _MOST_TRIALS:
        return product(items, conditions)
    return islice(zip(cycle(items), cycle(conditions)), max(len(items), len(conditions)))


def _try(
    render: Callable[[], str], item: Item, where: str = "", *, may_be_empty: bool = False
) -> None:
    about = f"item {quoted(item.id)}{where}"
    try:
        prompt = render()
    except Exception as error:  # a template can raise whatever Python's operators do
        cause = re.sub(r"'[\w.]+ object' has no attribute", "there is no field", str(error))
        raise TemplateFaultError(f"fails on {about}: {cause}") from None
    if not (may_be_empty or prompt.strip()):
        raise TemplateFaultError(f"is empty for {about}")
    if len(prompt) > limits.PROMPT_CHARACTERS:
        most = f"{limits.PROMPT_CHARACTERS:,} characters"
        raise TemplateFaultError(f"is over the limit of {most} for {about}")
    if _PRINTED_METHOD.search(prompt) and not _PRINTED_METHOD.search(item.model_dump_json()):
        raise TemplateFaultError('prints a method. Write a column such as values item["values"]')


def _refuse_indexed_lists(study: Study, names: set[str]) -> None:
    for item, name in product(study.items, sorted(names)):
        with suppress(ValueError):
            if isinstance(load_json(item.extra.get(name, "")), list):
                raise TemplateFaultError(
                    f"indexes {name}, which is a list in item {quoted(item.id)}, and would get "
                    f"single characters of it. Map it with columns: {{options: {name}}}, "
                    "and write {{ options[0].text }}"
                )


def _valid_part(raw: Raw, framing: Framing) -> Study:
    """Returns a study of the valid items. It has none if they depend on factors or options."""
    items, scale = [], Scale()
    for _, entry in [] if raw.get("factors") or has_choices(raw) else entries(raw, "items"):
        with suppress(ValidationError):
            items.append(Item.model_validate(entry))
    with suppress(ValidationError):
        scale = Scale.model_validate(section(raw, "scale"))
    return Study.model_construct(
        id="trial",
        version="0",
        kind="survey",
        models=(),
        items=tuple(items),
        framings=(framing,),
        scale=scale,
    )
