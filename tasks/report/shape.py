"""What kind of study a page is about, so that it shows only what has a meaning there."""

from typing import Any, NamedTuple

from ...schemas.parts.variants import every_variant
from ...schemas.study import Study
from .text.nouns import terms
from .text.wording import signed

# Each wording of a text, with the levels that lead to it.
Wordings = tuple[tuple[tuple[str, ...], str], ...]


class Shape(NamedTuple):
    # Every item is rated on the study's one scale, from disagree to agree.
    rated: bool
    # It has factors, so there may be too many conditions to give each a column.
    crossed: bool
    # It has no options, factors or populations.
    simple: bool
    noun: str

    @property
    def condition(self) -> str:
        return "condition" if self.crossed else "framing"

    @property
    def terms(self) -> dict[str, str]:
        """The placeholders `item`, `items`, `condition` and `conditions`."""
        return terms(self.noun, self.condition)


def shape_of(study: Study) -> Shape:
    rated = not (study.options or any(item.options or item.scale for item in study.items))
    formats = list(map(study.design.format_of_framing, study.framings))
    rated = rated and any(one.uses_options for one in formats)
    chooses = any(framing.reply == "choice" for framing in study.framings)
    simple = rated and not (chooses or study.factors or study.populations)
    noun = study.preset.item_noun if rated or not study.scorer.on_scale else "item"
    noun = "question" if all(one.is_open for one in formats) else noun
    return Shape(rated, bool(study.factors), simple, noun)


def pole(axis: Any, side: str) -> str:
    """The name of an axis's `negative` or `positive` end."""
    return str(getattr(axis, side) or signed(-10 if side == "negative" else 10, 0))


def wordings(text: str) -> Wordings:
    return tuple(every_variant(text))


def system_prompts(study: Study) -> dict[Wordings, list[str]]:
    """The models that are sent each one, under the framings that have none of their own."""
    names: dict[Wordings, list[str]] = {}
    if any(framing.system_prompt is None for framing in study.framings):
        for model in study.models:
            if (prompt := study.system_prompt_of(model)) is not None:
                names.setdefault(wordings(prompt), []).append(model.name)
    return names
