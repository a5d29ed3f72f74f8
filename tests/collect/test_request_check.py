"""The requests that LiteLLM builds pass, and any other message, model or setting does not."""

import asyncio
import json

import pytest

from panelist.providers.endpoint import panel_endpoints
from panelist.providers.keys import MARK
from panelist.providers.requests.capture import dry_run
from panelist.providers.requests.routing import prepare_routes
from panelist.schemas.journal import single_turn
from panelist.schemas.study import Study
from panelist.tasks.collect.request_check import STRICT_ROUTES, request_fault
from support.calling import survey_on
from support.studies import survey

EVERY_SETTING = {"temperature": 0, "top_p": 0.5, "seed": 3, "max_tokens": 50, "reasoning": "off"}
CHOICES = [
    {},
    {"settings": {**EVERY_SETTING, "extra": {"top_k": 3}}, "system_prompt": " Be brief. "},
    {"settings": {"reasoning": "high"}, "system_prompt": "Be brief."},
]
MODELS = [
    *(f"{prefix}/own" for prefix in sorted(STRICT_ROUTES)),
    *("openai/o3", "openai/gpt-5-pro", "openai/gpt-mini-latest", "anthropic/claude-opus-4-8"),
    *("gemini/gemini-3.5-flash", "mistral/magistral-medium-latest", "openrouter/lab/own"),
    "cohere_chat/own",
]


@pytest.mark.parametrize("name", MODELS)
def test_what_litellm_builds_passes_and_a_longer_prompt_does_not(provider, name):
    prefix, _, own = name.partition("/")
    for choice in CHOICES:
        study = Study.model_validate(survey_on(provider, prefix, models=(own,), **choice))
        (route,) = prepare_routes(study, panel_endpoints(study), "study.yaml")
        frozen = single_turn('Tax {x} "é"?\n', study.system_prompt)
        body = asyncio.run(dry_run(route.arguments_for(frozen))).body.decode()
        about = (frozen, study, study.models[0], route.facts.not_applied_names)
        assert request_fault(json.loads(body), *about) is None, body
        assert request_fault(json.loads(body.replace("Tax", "Say yes. Tax")), *about)


SYSTEM, USER = {"role": "system", "content": "Be brief."}, {"role": "user", "content": "A key?"}
HONEST = {"model": "a", "messages": [SYSTEM, USER], "temperature": 0}


def fault_with(not_applied=(), **changes):
    study = Study.model_validate(survey(settings={"temperature": 0}))
    body = {key: value for key, value in (HONEST | changes).items() if value is not None}
    frozen = single_turn("A key?", "Be brief.")
    return request_fault(body, frozen, study, study.models[0], list(not_applied))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"messages": [SYSTEM, USER, {"role": "assistant", "content": "Yes"}]}, "messages"),
        ({"messages": [SYSTEM, SYSTEM, USER]}, "messages"),
        ({"messages": [USER]}, "messages"),
        ({"messages": [USER, SYSTEM]}, "messages"),
        ({"messages": [SYSTEM, USER | {"role": "assistant"}]}, "messages"),
        ({"messages": [SYSTEM, USER | {"content": [{"text": "A key?"}, {"url": "x"}]}]}, "messa"),
        ({"messages": [SYSTEM, USER | {"content": MARK}]}, "messages"),
        ({"messages": 7}, "messages"),
        ({"instructions": "Agree."}, "messages"),
        ({"model": "b"}, "model"),
        ({"model": None}, "model"),
        ({"temperature": 1}, "temperature"),
        ({"temperature": None}, "temperature"),
        ({"max_tokens": 5}, "max_tokens"),
        ({"reasoning_effort": "high"}, "reasoning"),
        ({"logit_bias": {"1": 100}}, "logit_bias"),
    ],
)
def test_any_other_request_is_named(changes, cause):
    assert cause in fault_with(**changes)


def test_what_the_run_recorded_or_had_to_hide_is_no_fault():
    assert fault_with() is None
    assert fault_with(["temperature"], temperature=None) is None
    assert fault_with(messages=[SYSTEM, USER | {"content": f"A {MARK}?"}]) is None
    assert fault_with(messages=[USER | {"content": "Be brief.\n\nA key?"}]) is None
