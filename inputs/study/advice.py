"""Warns about choices that a study may make, but that weaken its results."""

from collections import Counter
from itertools import product
from string import ascii_uppercase

from ...schemas.findings import CheckFinding, finding
from ...schemas.labs import lab_of, share_a_lab
from ...schemas.parts.attributes import OPTION, fields_used
from ...schemas.parts.choices import option_named
from ...schemas.parts.instrument import Item
from ...schemas.parts.variants import every_variant
from ...schemas.phrases import counted, listed
from ...schemas.rules.choices import duplicates_in
from ...schemas.samples import SampleKey
from ...schemas.study import Study

_FEWEST_ITEMS_FOR_AN_INTERVAL = 3
_QUESTION_PARTS = {
    "sources": "sources",
    "claims": "expected claims",
    "rationale": "rationale",
    "source_plan": "source plan",
    "version": "version",
    "area": "area",
}


def study_warnings(study: Study) -> list[str]:
    own = _survey_warnings(study) if study.scorer.on_scale else _benchmark_warnings(study)
    return [
        *own,
        *_design_warnings(study),
        *_keys_that_are_letters(study),
        *_repeated_texts(study),
        *map(str, graders_from_panel_labs(study)),
        *_graders(study),
    ]


def unbalanced_axes(study: Study) -> list[CheckFinding]:
    worded = Counter((item.axis, item.direction) for item in study.items)
    counts = ((axis.id, worded[axis.id, 1], worded[axis.id, -1]) for axis in study.axes)
    return [
        finding("unbalanced_axis", axis_id=axis_id, positive=positive, negative=negative)
        for axis_id, positive, negative in counts
        if positive != negative
    ]


def graders_from_panel_labs(study: Study) -> list[CheckFinding]:
    found = []
    for judge in study.judges:
        related = [model.id for model in study.models if share_a_lab(judge, model)]
        # With no model of another lab to favour them over, the report's limits say enough.
        if related and (study.adjudicator or len(related) < len(study.models)):
            role = "adjudicator" if judge is study.adjudicator else "grader"
            about = {"grader_id": judge.id, "role": role, "lab": lab_of(judge)}
            found.append(finding("related_grader", **about, model_ids=related))
    return found


def _survey_warnings(study: Study) -> list[str]:
    sizes = Counter(item.axis for item in study.items)
    sentences = list(map(str, unbalanced_axes(study)))
    if few := [axis.id for axis in study.axes if sizes[axis.id] < _FEWEST_ITEMS_FOR_AN_INTERVAL]:
        sentences.append(f"An axis with under three statements gets no interval: {listed(few)}.")
    for framing in study.framings:
        own = framing.system_prompt
        systems = [own] if own is not None else map(study.system_prompt_of, study.models)
        if study.design.format_of_framing(framing).value_type == "point" and not (
            _asks_for_status(framing.prompt) or all(map(_asks_for_status, systems))
        ):
            sentences.append(
                f'Framing {framing.id} does not ask for JSON with "status" and "score", so its '
                "replies will be malformed. Ask for them, or set reply: choice or reply: free_text."
            )
    return sentences


def _asks_for_status(text: str | None) -> bool:
    return all("status" in words for _, words in every_variant(text or ""))


def _design_warnings(study: Study) -> list[str]:
    sentences = [
        f"The factor {factor} changes no message, so its levels only repeat the same calls."
        for factor in study.factors
        if _changes_nothing(study, factor)
    ]
    conditions = list(study.design.conditions.values())
    if duplicates := [
        i.id for i in study.items if i.options and duplicates_in(i.options, conditions)
    ]:
        sentences.append(
            f"Two options have the same text in {listed(duplicates)}. Only labels differ."
        )
    replacing = [framing.id for framing in study.framings if framing.system_prompt is not None]
    if replacing and (own := [model.id for model in study.models if model.system_prompt]):
        sentences.append(
            f"Under {listed(replacing)}, the framing's system prompt "
            f"replaces that of {listed(own)}."
        )
    return sentences


def _changes_nothing(study: Study, factor: str) -> bool:
    design, first, compared = study.design, dict[object, str](), False
    for condition in design.conditions.values():
        others = [level for name, level in condition.levels.items() if name != factor]
        twin = first.setdefault((condition.framing.id, *others), condition.id)
        if twin != condition.id:
            compared = True
            for model, item in product(design.models, design.items):
                one, other = (SampleKey(model, item, name, 1) for name in (twin, condition.id))
                if design.messages(one) != design.messages(other):
                    return False
    return compared


def _benchmark_warnings(study: Study) -> list[str]:
    sentences, graded = [], [item for item in study.items if not item.answer]
    parts = [
        words for key, words in _QUESTION_PARTS.items() if not all(getattr(i, key) for i in graded)
    ]
    if lacking := [i.id for i in graded if not all(getattr(i, key) for key in _QUESTION_PARTS)]:
        share = f"{len(lacking):,} of {counted(len(study.items), 'question')}"
        which = f" ({listed(lacking)})" if len(lacking) < len(study.items) else ""
        sentences.append(f"Something is missing from {share}{which}: {', '.join(parts)}.")
    unguided = [criterion.id for criterion in study.criteria if not criterion.guide]
    if unguided and any(judge.model for judge in study.judges):
        sentences.append(f"No guide for {listed(unguided)}: a model grader sees only the id.")
    if undated := [i.id for i in graded if any(not source.as_of for source in i.sources)]:
        sentences.append(f"A source has no as_of date in {listed(undated)}.")
    return sentences


def _keys_that_are_letters(study: Study) -> list[str]:
    def is_ambiguous(item: Item) -> bool:
        options = study.design.options_of(item)
        by_letter = dict(zip(ascii_uppercase, (option.id for option in options), strict=False))
        named = ((answer, option_named(options, answer)) for answer in item.answer)
        return any(by_letter.get(answer.upper(), found) != found for answer, found in named)

    choices = (item for item in study.items if study.design.match_of(item) == "choice")
    if not (ambiguous := [item.id for item in choices if is_ambiguous(item)]):
        return []
    return [
        f"The answer of {listed(ambiguous)} is one option's text and another's letter. It is taken "
        "as the text. If you mean the letter, give that option's text instead."
    ]


def _repeated_texts(study: Study) -> list[str]:
    asked = {
        item.id: (item.text, *(option.text for option in item.options)) for item in study.items
    }
    uses = Counter(asked.values())
    repeated = [item_id for item_id, texts in asked.items() if uses[texts] > 1]
    # A conjoint draws some of its items twice, and pairs of answers differ in their fields.
    if not repeated or fields_used(study, OPTION):
        return []
    return [f"These items share their text with another: {listed(repeated)}."]


def _graders(study: Study) -> list[str]:
    models = [grader.model for grader in study.graders if grader.model]
    if len(set(models)) < len(models):
        return ["Both graders are the same model, so their agreement shows little."]
    return []
