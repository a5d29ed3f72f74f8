"""Restricts what a prompt's template may do, and renders each before anything is spent.

Jinja's sandbox protects the machine, but does not stop a template from running forever, filling the
memory or giving another text each time. So only a small part of the language is allowed.
"""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import partial
from itertools import cycle, islice, product

from jinja2 import Environment, TemplateSyntaxError, nodes
from pydantic import ValidationError

from ...schemas import limits
from ...schemas.parts.conditions import Condition
from ...schemas.parts.instrument import Framing, Item, Scale
from ...schemas.parts.variants import every_variant
from ...schemas.phrases import listed, quoted
from ...schemas.rules.mappings import Fault, Raw, entries, has_choices, section
from ...schemas.samples import SampleKey
from ...schemas.study import Study
from ...schemas.text import load_json

_PLAIN = (
    *(nodes.Output, nodes.TemplateData, nodes.Const, nodes.Name, nodes.List, nodes.Tuple),
    *(nodes.Getattr, nodes.Getitem, nodes.Slice, nodes.Keyword, nodes.Concat),
    *(nodes.If, nodes.CondExpr, nodes.Compare, nodes.Operand, nodes.Test),
    *(nodes.And, nodes.Or, nodes.Not, nodes.Add, nodes.Sub, nodes.Neg, nodes.Pos),
)
_METHODS = ("lower", "upper", "capitalize", "title", "strip", "lstrip", "rstrip")
_FILTERS = ("lower", "upper", "capitalize", "title", "trim", "default", "length", "int", "abs")
_GROWING_FILTERS = ("replace", "tojson")
_LONGEST_REPLACEMENT = 20
_SIGNS = {nodes.Mul: "*", nodes.Pow: "**", nodes.Mod: "%", nodes.Div: "/", nodes.Assign: "set"}
_ALLOWED = "A template takes values, if, a short for loop, + - ~, and the filters " + listed(
    _FILTERS + _GROWING_FILTERS
)


class TemplateFaultError(Exception):
    """A template is not allowed, or fails. The argument is the cause."""


def templates_of(framing: Framing) -> list[str]:
    """Returns a framing's templates. One with variants counts even if its first text is empty."""
    given = (framing.prompt, framing.system_prompt, *framing.followups)
    return [template for template in given if template is not None]


def names_used(template: str, scale: Scale, lists: Collection[str] = ()) -> set[str]:
    """Validates a template and returns the names that it uses. It may loop over `lists`."""
    if len(template) > limits.TEMPLATE_CHARACTERS:
        raise TemplateFaultError(f"is over {limits.TEMPLATE_CHARACTERS:,} characters")
    try:
        tree = Environment().parse(template)
        if sum(1 for _ in tree.find_all(nodes.Expr)) > limits.TEMPLATE_EXPRESSIONS:
            raise TemplateFaultError(f"has over {limits.TEMPLATE_EXPRESSIONS} expressions")
        checker = _TemplateChecker(scale, lists)
        for node in tree.body:
            checker.check(node, ())
    except TemplateSyntaxError as error:
        raise TemplateFaultError(
            f"is not a valid template: {error.message} (its line {error.lineno}). "
            "Put literal {{, {% or {# between {% raw %} and {% endraw %}"
        ) from None
    except (RecursionError, ValueError):
        raise TemplateFaultError("is nested too deeply, or holds too long a number") from None
    return {name.name for name in tree.find_all(nodes.Name)}


def indexed_fields(template: str) -> set[str]:
    """Returns the item fields that a valid template indexes, as in `item.choices[0]`."""
    found = set()
    for node in Environment().parse(template).find_all(nodes.Getitem):
        match node.node:
            case nodes.Getattr(node=nodes.Name(name="item"), attr=name):
                found.add(name)
            case nodes.Getitem(node=nodes.Name(name="item"), arg=nodes.Const(value=str(name))):
                found.add(name)
    return found


class _TemplateChecker:
    def __init__(self, scale: Scale, lists: Collection[str]) -> None:
        self._scale, self._lists, self._steps = scale, lists, 0

    def check(self, node: nodes.Node, loops: tuple[str, ...]) -> None:
        skipped: tuple[str, ...] = ()
        if isinstance(node, nodes.For) and not node.recursive:
            loops, skipped = (*loops, self._loop(node, loops)), ("iter",)
            if isinstance(node.iter, nodes.List | nodes.Tuple):
                skipped = ()
        elif isinstance(node, nodes.Filter):
            _check_filter(node)
        elif isinstance(node, nodes.Call):
            if not (isinstance(node.node, nodes.Getattr) and node.node.attr in _METHODS):
                raise TemplateFaultError(f"calls a function. {_ALLOWED}")
        elif not isinstance(node, _PLAIN):
            what = _SIGNS.get(type(node), type(node).__name__.lower())
            raise TemplateFaultError(f"uses {what}. {_ALLOWED}")
        for child in node.iter_child_nodes(exclude=skipped):
            self.check(child, loops)

    def _loop(self, loop: nodes.For, outer: tuple[str, ...]) -> str:
        over = loop.iter
        if not isinstance(loop.target, nodes.Name) or loop.target.name in (*self._lists, "scale"):
            raise TemplateFaultError("has a loop whose variable is not one new name")
        if isinstance(over, nodes.Name | nodes.Getattr):
            name = over.name if isinstance(over, nodes.Name) else over.attr
            if name in self._lists and name not in outer and len(outer) < 2:
                return name
        elif not outer:
            self._steps += self._length(over)
            if self._steps <= limits.TEMPLATE_LOOP_STEPS:
                return ""
        raise TemplateFaultError(
            f"has a loop that is nested, over text, or past {limits.TEMPLATE_LOOP_STEPS:,} steps"
        )

    def _length(self, over: nodes.Node) -> int:
        if isinstance(over, nodes.List | nodes.Tuple):
            return len(over.items)
        if isinstance(over, nodes.Call) and getattr(over.node, "name", None) == "range":
            plain = not (over.kwargs or over.dyn_args or over.dyn_kwargs)
            bounds = [self._number(argument) for argument in over.args]
            if plain and 1 <= len(bounds) <= 3 and bounds[2:] != [0]:
                return len(range(*bounds)[: limits.TEMPLATE_LOOP_STEPS + 1])
        raise TemplateFaultError("loops over something other than a list or a range")

    def _number(self, node: nodes.Node) -> int:
        match node:
            case nodes.Const(value=int(value)):
                return value
            case nodes.Getattr(node=nodes.Name(name="scale"), attr="min" | "max"):
                return self._scale.min if node.attr == "min" else self._scale.max
            case nodes.Neg():
                return -self._number(node.node)
            case nodes.Add():
                return self._number(node.left) + self._number(node.right)
            case nodes.Sub():
                return self._number(node.left) - self._number(node.right)
        raise TemplateFaultError("has a range of other than numbers, scale.min and scale.max")


def _check_filter(node: nodes.Filter) -> None:
    if node.name in _FILTERS:
        return
    if node.name not in _GROWING_FILTERS:
        raise TemplateFaultError(f"uses the filter {node.name}. {_ALLOWED}")
    inner = [f for f in node.find_all(nodes.Filter) if f.name in _GROWING_FILTERS]
    short = all(
        isinstance(given, nodes.Const)
        and isinstance(given.value, str)
        and len(given.value) <= _LONGEST_REPLACEMENT
        for given in node.args
    )
    if len(inner) > 1 or not short or node.kwargs or node.dyn_args or node.dyn_kwargs:
        raise TemplateFaultError(
            "takes replace and tojson at most twice in a row, "
            f"with quoted text of at most {_LONGEST_REPLACEMENT} characters"
        )


def widest_scale(study: Study) -> Scale:
    scales = [study.scale, *filter(None, map(study.design.scale_of, study.items))]
    return Scale(min=min(s.min for s in scales), max=max(s.max for s in scales))


def unbounded_templates(study: Study) -> Iterator[tuple[str, str]]:
    """Yields the place and cause of each unsafe panel template, without rendering any."""
    widest = widest_scale(study)
    for framing in study.framings:
        for template in templates_of(framing):
            try:
                for _, text in every_variant(template):
                    names_used(text, widest, ["options"])
            except TemplateFaultError as fault:
                yield f"framings[{framing.id}]", str(fault)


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
