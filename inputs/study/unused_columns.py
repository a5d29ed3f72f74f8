"""Leaves out of a study the columns of its files that no prompt uses.

Whatever stays is frozen in the protocol and published, and a spreadsheet often has columns that
were never meant for that, such as comments and addresses.
"""

import re
from collections.abc import Collection
from itertools import chain, product

from jinja2 import Environment, UndefinedError, nodes

from ...schemas.parts.attributes import OPTION, fields_used
from ...schemas.parts.choices import Option
from ...schemas.parts.variants import every_variant
from ...schemas.study import Study
from .template_rules import templates_of

# What templates call the row of an item file. The row of a factor's file has the factor's name.
ITEM = "item"


def unused_columns(study: Study, owner: str, keep: Collection[str]) -> list[str]:
    """Returns the fields of the items, or of a factor's levels, that no template uses."""
    if owner == OPTION:
        return _unused_option_fields(study, keep)
    rows = (
        [item.extra for item in study.items]
        if owner == ITEM
        else [level.fields for level in study.factors[owner]]
    )
    columns = [name for name in dict.fromkeys(n for row in rows for n in row) if name not in keep]
    if not columns:
        return []
    named, is_indirect = _uses_of(study, owner)
    unnamed = [name for name in columns if name not in named | fields_used(study, owner)]
    if not is_indirect:
        return unnamed
    return [name for name in unnamed if _asks_the_same(study, without(study, owner, [name]))]


def without(study: Study, owner: str, columns: Collection[str]) -> Study:
    """Returns the study without these fields of its items, or of a factor's levels."""
    if owner == OPTION:
        return _without_option_fields(study, columns)
    if owner == ITEM:
        items = tuple(
            item.model_copy(
                update={"extra": {k: v for k, v in item.extra.items() if k not in columns}}
            )
            for item in study.items
        )
        return study.model_copy(update={"items": items})
    levels = tuple(
        level.model_copy(
            update={"fields": {k: v for k, v in level.fields.items() if k not in columns}}
        )
        for level in study.factors[owner]
    )
    return study.model_copy(update={"factors": study.factors | {owner: levels}})


def _unused_option_fields(study: Study, keep: Collection[str]) -> list[str]:
    """A loop may call an option anything, so a field is used if a template has its name at all."""
    templates = (one for framing in study.framings for one in templates_of(framing))
    texts = (text for template in templates for _, text in every_variant(template))
    tags = " ".join(
        tag for text in texts for tag in re.findall(r"\{[{%].*?[%}]\}", text, re.DOTALL)
    )
    used = {*re.findall(r"(?<=[.'\"])\w+", tags), *keep, *fields_used(study, OPTION)}
    fields = (name for item in study.items for option in item.options for name in option.extra)
    return [name for name in dict.fromkeys(fields) if name not in used]


def _without_option_fields(study: Study, columns: Collection[str]) -> Study:
    def trimmed(option: Option) -> Option:
        kept = {name: value for name, value in option.extra.items() if name not in columns}
        return option.model_copy(update={"extra": kept})

    items = (
        one.model_copy(update={"options": tuple(map(trimmed, one.options))}) for one in study.items
    )
    return study.model_copy(update={"items": tuple(items)})


def _uses_of(study: Study, owner: str) -> tuple[set[str], bool]:
    """Returns the fields that templates name, and whether they index, as in `item[language]`."""
    named, is_indirect = set[str](), False
    templates = (one for framing in study.framings for one in templates_of(framing))
    for _, text in chain.from_iterable(map(every_variant, templates)):
        tree = Environment().parse(text)
        for parent in tree.find_all(nodes.Node):
            if not any(
                isinstance(child, nodes.Name) and child.name == owner
                for child in parent.iter_child_nodes()
            ):
                continue
            match parent:
                case nodes.Getattr(attr=name) | nodes.Getitem(arg=nodes.Const(value=str(name))):
                    named.add(name)
                case nodes.Output() | nodes.Compare() | nodes.Concat() if owner != ITEM:
                    pass  # a level by itself stands for its id
                case _:
                    is_indirect = True
    return named, is_indirect


def _asks_the_same(study: Study, other: Study) -> bool:
    try:
        return all(
            study.design.filled(template, item.id, condition.id)
            == other.design.filled(template, item.id, condition.id)
            for item, condition in product(study.items, study.design.conditions.values())
            for template in templates_of(condition.framing)
        )
    except UndefinedError:
        return False
