"""Draws a conjoint's items. Each offers a few profiles, with a random level of each attribute."""

import hashlib
import json
from collections.abc import Iterator
from itertools import count, islice
from typing import Any

from jinja2 import TemplateError
from pydantic import Field

from ...schemas import limits
from ...schemas.parts.attributes import OPTION
from ...schemas.parts.base import Id, Part
from ...schemas.parts.instrument import Scale
from ...schemas.parts.variants import Variants, Wording, as_json, every_variant
from ...schemas.phrases import listed, spelling
from ...schemas.rules.mappings import Fault, Raw, repeated
from ...schemas.templates import render
from .template_rules import TemplateFaultError, names_used

_MOST_REDRAWS = 1000


class Conjoint(Part):
    count: int = Field(ge=1, le=limits.ITEMS)
    profiles: int = Field(default=2, ge=2, le=26)
    text: Wording
    # The template of a profile's text. It sees each attribute by its name.
    option: Wording
    attributes: dict[Id, tuple[Id, ...]] = Field(min_length=1)


def conjoint_faults(conjoint: Conjoint) -> Iterator[Fault]:
    combinations = 1
    for name, levels in conjoint.attributes.items():
        combinations *= len(levels)
        if not name.isidentifier():
            yield ("attributes", name), "must be one word, so that the template can name it"
        elif len(levels) < 2:
            yield ("attributes", name), "needs at least two levels, or there is nothing to compare"
        elif twice := repeated(map(spelling, levels)):
            yield ("attributes", name), f"has the level {listed(twice)} twice"
    if 1 < combinations < conjoint.profiles:
        yield ("profiles",), f"is more than the {combinations} different profiles that there are"
    for _, template in every_variant(conjoint.option):
        try:
            used = names_used(template, Scale())
            render(
                template, **{name: next(iter(ls), "") for name, ls in conjoint.attributes.items()}
            )
        except TemplateFaultError as fault:
            yield ("option",), str(fault)
        except (TemplateError, TypeError) as error:
            yield (
                ("option",),
                f"cannot be filled in: {error}. It sees {listed(conjoint.attributes)}",
            )
        else:
            if unshown := [name for name in conjoint.attributes if name not in used]:
                yield ("option",), f"never shows {listed(unshown)}. Add {{{{ {unshown[0]} }}}}"


def drawn_items(conjoint: Conjoint, study_id: str) -> list[Raw]:
    """The draw depends only on the study's id, so a larger `count` keeps the earlier items."""
    text = as_json(conjoint.text)
    return [
        {"id": f"c{number}", "text": text, "options": _profiles(conjoint, study_id, number)}
        for number in range(1, conjoint.count + 1)
    ]


def with_attributes(conjoint: Conjoint, listed_attributes: Any) -> Any:
    """Returns the study's attributes with the conjoint's, in the order of their levels."""
    if not isinstance(listed_attributes, list):
        return listed_attributes
    given = [{"id": one} if isinstance(one, str) else one for one in listed_attributes]
    own = {f"{OPTION}.{name}": list(levels) for name, levels in conjoint.attributes.items()}
    stated = {str(one.get("id")): one for one in given if isinstance(one, dict)}
    others = [one for one in given if not (isinstance(one, dict) and str(one.get("id")) in own)]
    return [*({"id": name, "levels": own[name]} | stated.get(name, {}) for name in own), *others]


def _profiles(conjoint: Conjoint, study_id: str, number: int) -> list[Raw]:
    """Draws again where a profile would read like an earlier one of the same item."""
    profiles: dict[str, Raw] = {}
    for draw in islice(count(), _MOST_REDRAWS):
        fields = {
            name: levels[_lot(study_id, number, draw, name) % len(levels)]
            for name, levels in conjoint.attributes.items()
        }
        text = _filled(conjoint.option, fields)
        profiles.setdefault(json.dumps(text), {"text": text, "extra": fields})
        if len(profiles) == conjoint.profiles:
            break
    return list(profiles.values())


def _filled(template: str, fields: dict[str, str]) -> Any:
    if isinstance(template, Variants):
        return {level: _filled(inner, fields) for level, inner in template.by_level.items()}
    return render(template, **fields)


def _lot(*parts: str | int) -> int:
    return int.from_bytes(hashlib.sha256(json.dumps(parts).encode()).digest()[:8])
