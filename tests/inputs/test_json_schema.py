"""The JSON Schema accepts the study files that panelist does, and marks their usual mistakes."""

import json
import re
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft202012Validator

from support.command_line import panelist

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def validator():
    Draft202012Validator.check_schema(schema := panelist("schema").json)
    return Draft202012Validator(schema)


def errors(validator, study):
    as_json = json.loads(json.dumps(study, default=str))
    return [f"{error.json_path}: {error.message}"[:300] for error in validator.iter_errors(as_json)]


def test_every_example_and_every_part_of_a_study_in_the_manual_is_valid(validator):
    texts = [path.read_text() for path in (ROOT / "examples").rglob("*.yaml")]
    for page in (ROOT / "docs").rglob("*.md"):
        texts += re.findall(r"```yaml\n(.*?)```", page.read_text(), re.DOTALL)
    keys = validator.schema["properties"].keys()
    parts = [one for one in map(yaml.safe_load, texts) if isinstance(one, dict)]
    studies = [{"models": ["m"], "items": "i.csv"} | one for one in parts if one.keys() <= keys]
    assert len(studies) > 30
    assert [error for study in studies for error in errors(validator, study)] == []


@pytest.mark.parametrize(
    "mistake",
    [
        "sesions: 3",
        "sessions: many",
        "kind: poll",
        "models: [{id: a, modle: m}]",
        "items: {fiel: a.csv}",
        "items: [{text: Why, anwser: 3}]",
        "framings: [{id: a, prompt: b, reply: words}]",
        "settings: {temperature: 3}",
    ],
)
def test_a_mistake_is_marked(validator, mistake):
    assert errors(validator, {"models": ["m"], "items": "i.csv"} | yaml.safe_load(mistake))


def test_init_links_the_schema(tmp_path, validator):
    assert panelist("init", tmp_path).code == 0
    (name,) = re.findall(
        r"yaml-language-server: \$schema=(.+)", (tmp_path / "study.yaml").read_text()
    )
    assert json.loads((tmp_path / name).read_text()) == validator.schema
