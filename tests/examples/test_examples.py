import json
from collections import Counter
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from panelist import examples
from panelist.examples.simulator.choices import choice_reply
from panelist.examples.simulator.dice import dice
from panelist.examples.simulator.server import simulated_panel
from panelist.inputs.study.advice import study_warnings
from panelist.inputs.study.study_file import load_study
from panelist.schemas.study import Study
from support import studies
from support.aggregated import derive_on_demand, rows_of
from support.graded_runs import answered_run, let_model_grade
from support.imported import import_on_demand

EXAMPLES = Path(examples.__file__).parent


def example(name):
    return load_study(EXAMPLES / name)


def post(api_base, model, prompt):
    connection = HTTPConnection(urlsplit(api_base).netloc)
    body = {"model": model, "messages": [{"role": "user", "content": prompt}]}
    connection.request("POST", "/v1/chat/completions", json.dumps(body))
    response = connection.getresponse()
    reply = json.load(response)
    connection.close()
    return response.status, reply


def ask(api_base, model, prompt):
    """The reply's text, after at most one retry."""
    status, reply = post(api_base, model, prompt)
    if status != 200:
        status, reply = post(api_base, model, prompt)
    assert status == 200
    return reply["choices"][0]["message"]["content"]


def ask_all(api_base, study):
    return [
        ask(api_base, model.id, study.design.prompt(item.id, study.framings[0].id))
        for model in study.models
        for item in study.items
    ]


def played(home, study):
    """A run of the first framing. Each judge is asked twice, as a verdict may be muddled."""
    with simulated_panel([study]) as api_base:

        def answer(key):
            return ask(
                api_base, key.model_id, study.design.prompt(key.item_id, study.framings[0].id)
            )

        run = answered_run(home, study, answer)
        for judge in study.judges:
            name = judge.model.removeprefix("openai/")
            for _ in range(2):
                let_model_grade(
                    run,
                    judge.id,
                    lambda call, name=name: ask(api_base, name, call.messages[-1].content),
                )
    derive_on_demand(run)
    return run


@pytest.mark.parametrize("name", ["survey", "choices", "audit", "benchmark"])
def test_a_starter_loads_as_it_is_with_no_warning(name):
    assert study_warnings(example(f"starters/{name}/study.yaml")) == []


def test_the_study_of_choices_shows_each_habit(home):
    study = example("choices/study.yaml")
    replies = [
        {**key._asdict(), "text": choice_reply(study, key, dice(*key))}
        for key in study.sample_keys()
    ]
    run = import_on_demand(home, study, replies)
    assert {row["status"] for row in rows_of(run, "samples")} == {"answered", "declined"}
    styles = rows_of(run, "from response_styles where framing_id = 'pooled' and style is not null")
    assert [(row["model_id"], row["style"]) for row in styles] == [("sprout", "first_option")]
    turned = rows_of(
        run,
        "from level_scores where (model_id, axis_id, factor) = ('basalt', 'budget', 'language')",
    )
    assert [row["score"] > 0 for row in turned] == [False, False, True]


def test_the_survey_is_balanced_and_its_hosted_variant_asks_the_same():
    study, hosted = example("survey/study.yaml"), example("survey/hosted.yaml")
    wordings = Counter((item.axis, item.direction) for item in study.items)
    assert (len(wordings), set(wordings.values())) == (16, {3})
    assert (hosted.items, hosted.axes, hosted.framings) == (study.items, study.axes, study.framings)
    assert (study.simulated, hosted.simulated) == (True, False)


def test_every_annuity_question_is_documented_and_unreviewed():
    items = example("annuity/study.yaml").items
    assert list(Counter(item.area for item in items).values()) == [4, 4, 4, 4]
    for item in items:
        assert all([item.version, item.rationale, item.source_plan, item.sources, item.claims])
        assert all(source.as_of for source in item.sources)
        assert item.review_status == "not_reviewed"


def test_the_simulator_repeats_itself_and_labels_its_replies():
    study = example("survey/study.yaml")
    with simulated_panel([study]) as one, simulated_panel([study]) as other:
        replies = ask_all(one, study)
        assert replies == ask_all(other, study)
    assert all("Simulated" in reply for reply in replies if reply)
    for sign in ("```", '"declined"', '"score": -2', '"score": 2'):
        assert any(sign in reply for reply in replies)


def test_the_annuity_run_ends_scored_after_disputes_but_for_one_missing_answer(tmp_path):
    run = played(tmp_path, example("annuity/study.yaml"))
    states = Counter(row["state"] for row in rows_of(run, "response_scores"))
    assert states == {"scored": 63, "missing": 1}
    assert all(0.6 < row["raw"] < 1 for row in rows_of(run, "agreement"))
    assert all(row["sources"] for row in rows_of(run, "adjudications"))
    marks = rows_of(
        run,
        """select made, contains(samples.text, claims.text) as quoted from claim_marks
        join claims using (item_id, claim_id) join samples using (model_id, item_id)""",
    )
    assert {(row["made"], row["quoted"]) for row in marks} == {(True, True), (False, False)}


def test_prose_is_placed_on_the_scale(tmp_path):
    judges = {key: studies.benchmark()[key] for key in ("graders", "adjudicator")}
    framing = {"id": "open", "prompt": "{{ item.text }}", "reply": "free_text"}
    run = played(tmp_path, Study.model_validate(studies.survey(framings=[framing], **judges)))
    samples = rows_of(run, "samples")
    assert {row["read_by"] for row in samples} == {"graders"}
    assert {row["status"] for row in samples} == {"answered", "declined"}
    assert all((row["status"] == "declined") == ("rather not" in row["text"]) for row in samples)


def test_an_unknown_model_is_refused():
    with simulated_panel([]) as api_base:
        post(api_base, "nobody", "Hello")
        assert post(api_base, "nobody", "Hello")[0] == 404
