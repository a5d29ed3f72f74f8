"""Converts a study's conditions, options, wordings and populations to rows."""

import json
import math
from collections.abc import Iterator

from ...schemas.parts.conditions import FRAMING
from ...schemas.parts.variants import every_variant, text_at
from ...schemas.study import Study
from ...warehouse.tables.parquet import Row


def framings(study: Study) -> Iterator[Row]:
    for condition in study.design.conditions.values():
        framing = condition.framing
        system_prompt = framing.system_prompt
        yield {
            **dict(framing),
            "framing_id": condition.id,
            "base_framing_id": framing.id,
            "label": condition.name,
            "prompt": text_at(framing.prompt, condition),
            "system_prompt": None if system_prompt is None else text_at(system_prompt, condition),
        }


def conditions(study: Study) -> Iterator[Row]:
    crossed = study.design.conditions.values()
    if len(study.framings) > 1 and not any(framing.levels for framing in study.framings):
        places = {framing.id: at for at, framing in enumerate(study.framings, 1)}
        for condition in crossed:
            level = {"level": condition.framing.id, "level_ordinal": places[condition.framing.id]}
            yield {
                "framing_id": condition.id,
                "factor": FRAMING,
                "factor_ordinal": 0,
                **level,
                "fields": "{}",
            }
    for ordinal, (factor, levels) in enumerate(study.factors.items(), 1):
        used = {condition.levels[factor] for condition in crossed}
        about = {
            level.id: {
                "level": level.id,
                "level_ordinal": at,
                "fields": json.dumps(level.fields, ensure_ascii=False, sort_keys=True),
            }
            for at, level in enumerate((level for level in levels if level.id in used), 1)
        }
        for condition in crossed:
            yield {
                "framing_id": condition.id,
                "factor": factor,
                "factor_ordinal": ordinal,
                **about[condition.levels[factor]],
            }


def options(study: Study) -> Iterator[Row]:
    for item in study.items:
        for ordinal, option in enumerate(study.design.options_of(item), 1):
            extra = (
                json.dumps(option.extra, ensure_ascii=False, sort_keys=True)
                if option.extra
                else None
            )
            yield {
                **vars(option),
                "item_id": item.id,
                "option_id": option.id,
                "ordinal": ordinal,
                "extra": extra,
            }


def wordings(study: Study) -> Iterator[Row]:
    for item in study.items if study.factors else ():
        texts: list[tuple[str | None, str, str]] = [(None, "text", item.text)]
        texts += [(None, name, item.extra[name]) for name in sorted(item.extra)]
        texts += [(option.id, "text", option.text) for option in study.design.options_of(item)]
        for option_id, field, wording in texts:
            for levels, text in every_variant(wording):
                if levels:
                    about = {"item_id": item.id, "option_id": option_id, "field": field}
                    yield {**about, "levels": ".".join(levels), "text": text}


def population_answers(study: Study) -> Iterator[Row]:
    design = study.design
    for population in study.populations:
        for ordinal, (group, by_item) in enumerate(population.answers.items(), 1):
            about = {"population_id": population.id, "group_id": group, "group_ordinal": ordinal}
            for item_id, counts in by_item.items():
                chosen = [o for o in design.options_of(design.items[item_id]) if counts.get(o.id)]
                total = math.fsum(counts[option.id] for option in chosen if not option.declines)
                for option in chosen:
                    count = counts[option.id]
                    share = None if option.declines else count / total
                    yield {
                        **about,
                        "item_id": item_id,
                        "option_id": option.id,
                        "count": count,
                        "share": share,
                    }
