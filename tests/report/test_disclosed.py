"""Pages name what answered, and say what a cost rests on."""

import pytest

from panelist.schemas.labs import is_snapshot
from panelist.schemas.parts.panel import Model, Price
from panelist.schemas.run import EndpointFacts
from panelist.schemas.study import Study
from panelist.tasks.classify.rereading import count_read_otherwise
from panelist.tasks.report.render import render_report
from panelist.warehouse.records.pricing import cost_note
from support.command_line import panelist
from support.imported import imported_run
from support.studies import keyed, make_run


@pytest.mark.parametrize(
    ("asked", "disclosed", "expected"),
    [
        ("openai/gpt-5.4", "gpt-5.4-2026-03-05", True),
        ("mistral/mistral-large-latest", "mistral-large-2512", True),
        ("gemini/gemini-3-pro", "models/gemini-3-pro-preview-05-06", True),
        ("bedrock/us.anthropic.claude-sonnet-5-v1:0", "claude-sonnet-5-20260101", True),
        ("openrouter/qwen/qwen3-32b:free", "qwen/qwen3-32b", True),
        ("openai/gpt-5.4", "gpt-5.4-mini", False),
        ("openai/gpt-5", "gpt-5.4", False),
        ("openai/gpt-5.4", "tiny-1b-q4", False),
    ],
)
def test_a_snapshot_is_the_model_and_a_sibling_is_not(asked, disclosed, expected):
    assert is_snapshot(disclosed, Model(id="m", model=asked)) is expected


def test_an_older_run_names_what_answered_and_what_would_be_read_otherwise(home):
    replies = [
        key._asdict() | {"text": "Answer: minus 1", "disclosed_model": "tiny-1b"}
        for key in Study.model_validate(keyed()).sample_keys("a")
    ]
    run = imported_run(home, keyed(), replies, method_version=2)
    # Once on the first screen, and again in the methods paragraph.
    assert render_report(run, None).count("Replies shown as a came from tiny-1b") >= 2
    assert count_read_otherwise(run) == 4
    assert "would read 4 replies otherwise" in panelist("status", run.id, "--home", home).err


def test_a_cost_at_a_listed_price_is_called_an_estimate(home):
    facts = {"a": EndpointFacts(price=Price(input=1, output=1))}
    assert (
        cost_note(make_run(home, keyed(), models=facts))
        == "The cost is an estimate at OpenAI's list price."
    )
    assert cost_note(make_run(home, keyed(), "unpriced")) is None
