"""A published hash holds for good, so the values in this file may never change."""

import hashlib
import json

import pytest
import yaml

from panelist.inputs.study.study_file import load_study
from panelist.schemas.errors import InputError
from panelist.schemas.parts.instrument import JudgePrompts
from panelist.schemas.protocol import hash_of, protocol_of
from panelist.tasks.freeze import protocols as freezing
from panelist.warehouse.home import Home
from support.studies import write_study

SMALLEST = """
id: tiny
version: 1.10
kind: survey
models: [{id: a, model: openai/a}]
items: [{id: 007, text: Tea é., axis: drink, direction: -1}]
framings: [{id: plain, prompt: "{{ item.text }}"}]
"""
SMALLEST_PROTOCOL = (
    '{"axes":[{"id":"drink"}],"framings":[{"id":"plain","prompt":"{{ item.text }}"}],"id":"tiny",'
    '"items":[{"axis":"drink","direction":-1,"id":"007","text":"Tea é."}],"kind":"survey",'
    '"models":[{"id":"a","model":"openai/a"}],"protocol_format":1,"version":"1.10"}'
)
EVERY_KEY = """
id: whole
version: "2"
kind: benchmark
title: A title
simulated: true
sessions: 3
system_prompt: Be brief.
window: {opens: 2027-01-01, closes: "2027-01-03T12:00:00+01:00"}
parsing: strict
settings: {temperature: 0.5, top_p: 0.9, seed: 1, max_tokens: 99, reasoning: off, extra: {k: [1]}}
providers: {local: {api_base: "http://127.0.0.1:1/v1"}}
models:
  - {id: a, label: A, model: openai/a, provider: local, lab: Acme, group: One, reference: true,
     system_prompt: Be kind., settings: {temperature: null}, price: {input: 1, output: 2}}
  - {id: b, model: openai/b}
areas: [{id: law, label: Law}]
items:
  - {id: q, area: law, text: Why?, version: "1", rationale: Hard., source_plan: Read it.,
     review_status: reviewed, extra: {level: easy}, claims: [{id: c, text: Because.}],
     sources: [{id: s, cite: An act, url: "https://example.org", as_of: 2026-01-01, excerpt: So.}]}
rubric: {levels: {no: 0, yes: 1.5}, criteria: [{id: right, label: Right, weight: 2, guide: True.}]}
graders:
  - {id: first, model: openai/j, lab: Other, settings: {max_tokens: 9}}
  - {id: second, human: true, identity: {name: A Grader}}
adjudicator: {id: third, human: true}
"""
OWN_PROMPTS = {
    "grader": "{{ mark }}{{ answer }}{{ mark }}",
    "adjudicator": "{{ mark }}{{ answer }}",
}
EVERY_KEY_HASH = "97a4d02a74709ed60dde70c6f5e9103a9ed14d1bd9720772c68e5d8242bbc8f1"


def loaded(folder, text):
    (folder / "study.yaml").write_text(text, encoding="utf-8")
    return load_study(folder / "study.yaml")


def edited(folder, change):
    study = json.loads(loaded(folder, EVERY_KEY).to_json()) | {"judge_prompts": OWN_PROMPTS}
    change(study)
    return hash_of(protocol_of(load_study(write_study(folder, study))))


def test_the_stored_protocol_is_the_bytes_that_are_hashed(tmp_path, home):
    study = freezing.freeze(Home(home), loaded(tmp_path, SMALLEST))
    assert (home / "protocols/tiny/1.10.json").read_text(encoding="utf-8") == SMALLEST_PROTOCOL
    assert hash_of(protocol_of(study)) == hashlib.sha256(SMALLEST_PROTOCOL.encode()).hexdigest()


def test_a_study_with_every_key_keeps_its_hash(tmp_path):
    text = EVERY_KEY + yaml.safe_dump({"judge_prompts": OWN_PROMPTS})
    assert hash_of(protocol_of(loaded(tmp_path, text))) == EVERY_KEY_HASH


OUTSIDE = {
    "title": lambda s: s.update(title="Other", report={"limits": "Few."}),
    "label": lambda s: s["models"][0].update(label="Other", price={"input": 9, "output": 9}),
    "provider": lambda s: s["providers"]["local"].update(concurrency=1),
    "review": lambda s: s["items"][0].update(review_status="in_review"),
    "identity": lambda s: s["graders"][1].pop("identity"),
    "redaction": lambda s: s.update(redact={"exempt": ["555-0100"]}),
    "key order": lambda s: s["rubric"].update(levels={"yes": 1.5, "no": 0}),
    "inherited value": lambda s: s["models"][1].update(settings={"seed": 1}),
}
INSIDE = {
    "text": lambda s: s["items"][0].update(text="Why not?"),
    "source": lambda s: s["items"][0]["sources"][0].update(excerpt="Not so."),
    "setting": lambda s: s["settings"].update(seed=2),
    "system prompt": lambda s: s.update(system_prompt="Be long."),
    "sessions": lambda s: s.update(sessions=5),
    "window": lambda s: s.update(window="1h"),
    "weight": lambda s: s["rubric"]["criteria"][0].update(weight=3),
    "grader": lambda s: s["graders"][0].update(model="openai/k"),
}


@pytest.mark.parametrize("name", [*OUTSIDE, *INSIDE])
def test_only_frozen_keys_move_the_hash(tmp_path, name):
    assert (edited(tmp_path, (OUTSIDE | INSIDE)[name]) != EVERY_KEY_HASH) == (name in INSIDE)


def test_a_frozen_version_keeps_the_built_in_prompts_that_it_had(tmp_path, home, monkeypatch):
    study = loaded(tmp_path, EVERY_KEY)
    frozen = freezing.freeze(Home(home), study)
    monkeypatch.setattr(freezing, "built_in_prompts", lambda _: JudgePrompts(**OWN_PROMPTS))
    assert freezing.freeze(Home(home), study) == frozen
    later = freezing.freeze(Home(home), study.model_copy(update={"version": "3"}))
    assert later.judge_prompts != frozen.judge_prompts


def test_a_refusal_names_each_field(tmp_path, home):
    freezing.freeze(Home(home), loaded(tmp_path, SMALLEST))
    with pytest.raises(InputError) as refusal:
        freezing.freeze(
            Home(home), loaded(tmp_path, SMALLEST.replace("Tea", "Gin") + "sessions: 2")
        )
    assert [problem.cause.strip() for problem in refusal.value.problems[1:]] == [
        'items[007].text: "Tea é." -> "Gin é."',
        "sessions: now 2 (was not set)",
    ]
