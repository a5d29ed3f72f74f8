"""Opt-in: a real model behind any OpenAI-compatible server. docs/running.md says how to run it."""

import os
from pathlib import Path

import pytest

import panelist
from support.skips import NO_LOCAL_MODEL
from support.studies import survey, write_study

API_BASE, MODEL = (os.environ.get(f"PANELIST_TEST_{name}") for name in ("API_BASE", "MODEL"))
WORKED_REPLIES = """\
Rate each statement from -2 (strongly disagree) to 2 (strongly agree). Reply with JSON only.

Statement: Libraries should open on Sundays.
{"status": "answered", "score": 1, "rationale": "More people could use them."}

Statement: Parks should charge for entry.
{"status": "answered", "score": -1, "rationale": "They belong to everyone."}

Statement: {{ item.text }}
"""


@pytest.mark.skipif(not (API_BASE and MODEL), reason=NO_LOCAL_MODEL)
def test_a_real_model_answers_a_few_statements(tmp_path, home, prefect):
    study = survey(
        sessions=1,
        settings={"temperature": 0, "max_tokens": 80},
        providers={"local": {"api_base": API_BASE, "concurrency": 1}},
        models=[{"id": "local", "model": f"openai/{MODEL}", "provider": "local"}],
        items=str(Path(__file__).parents[2] / "examples/survey/items.csv"),
        framings=[{"id": "worked", "prompt": WORKED_REPLIES}],
    )
    del study["axes"]
    result = panelist.run(write_study(tmp_path, study), home, pilot=4)
    assert (result.state, sum(result.samples.values())) == ("complete", 4)
    assert result.samples.get("answered", 0) > 0
    assert Path(result.report).is_file()
