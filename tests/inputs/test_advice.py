from pathlib import Path

import pytest

from panelist.inputs.study.advice import graders_from_panel_labs, study_warnings, unbalanced_axes
from panelist.inputs.study.study_file import load_study
from panelist.schemas.study import Study
from support.studies import benchmark, choices, survey

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize("path", sorted(EXAMPLES.rglob("*.yaml")), ids=lambda p: p.parent.name)
def test_the_examples_load_without_a_warning(path):
    assert study_warnings(load_study(path)) == []


def test_an_axis_is_unbalanced_when_its_directions_differ_in_number():
    assert unbalanced_axes(Study.model_validate(survey())) == []
    [found] = unbalanced_axes(Study.model_validate(survey(items=survey()["items"][:3])))
    assert found.values == {"axis_id": "tax", "positive": 1, "negative": 2}
    assert "tax has 1 statement worded toward its positive pole and 2 toward" in str(found)


@pytest.mark.parametrize(
    ("model", "judge", "expected"),
    [
        ({"model": "openai/x"}, {"model": "openai/y"}, None),
        ({"model": "x", "lab": "Acme"}, {"model": "y", "lab": "acme"}, "from acme, the lab of m,"),
        ({"model": "claude-a"}, {"model": "anthropic/claude-b"}, "from Anthropic, the lab of m,"),
        ({"model": "openai/x"}, {"model": "openai/x"}, "is the same model as m,"),
    ],
)
def test_a_judge_is_tied_to_a_lab_by_name_and_not_by_route(model, judge, expected):
    study = benchmark(models=[{"id": "m", **model}], adjudicator={"id": "j", **judge})
    found = list(map(str, graders_from_panel_labs(Study.model_validate(study))))
    assert [expected in sentence for sentence in found] == ([True] if expected else [])


def test_questions_that_lack_parts_are_named():
    parts = {"rationale": "Common.", "source_plan": "The statute.", "version": "1"}
    items = [*(item | parts for item in benchmark()["items"]), {"id": "bare", "text": "Why?"}]
    warnings = study_warnings(Study.model_validate(benchmark(items=items)))
    named = "Something is missing from 1 of 5 questions (bare): sources, expected claims,"
    assert warnings[0].startswith(named)


def test_a_framing_that_asks_for_no_json_is_pointed_out():
    [warning] = study_warnings(Study.model_validate(survey()))
    assert warning.startswith("Framing plain does not ask for JSON")


def test_a_factor_that_changes_no_message_and_a_replaced_system_prompt_are_named():
    framing = {"id": "f", "reply": "choice", "prompt": "{{ item.text }}", "system_prompt": "Vote."}
    models = [{"id": "a", "model": "m", "system_prompt": "Be kind."}]
    assert study_warnings(Study.model_validate(choices())) == []
    assert study_warnings(Study.model_validate(choices(framings=[framing], models=models))) == [
        "The factor order changes no message, so its levels only repeat the same calls.",
        "Under f, the framing's system prompt replaces that of a.",
    ]


def test_a_rare_item_whose_options_differ_only_by_label_passes_with_a_warning():
    items = [{"id": f"t{n}", "text": f"T{n}", "options": ["0", str(n)]} for n in range(100)]
    study = Study.model_validate(choices(items=items, options=(), factors={}))
    assert study_warnings(study) == ["Two options have the same text in t0. Only labels differ."]
