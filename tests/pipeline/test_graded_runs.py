"""Judge and adjudicate as stages: model graders over HTTP, people, and real human grades."""

import json
from pathlib import Path

import pytest
import yaml

from panelist.inputs.study.study_file import load_study
from support.command_line import panelist, query
from support.grading_page import GradingPage, grade_command
from support.provider import error
from support.studies import survey, write_study

pytestmark = pytest.mark.slow

ANNUITY = Path(__file__).parents[2] / "examples/annuity/study.yaml"


def verdict(study, level_of, prompt):
    item = max((i for i in study.items if i.text in prompt), key=lambda item: len(item.text))
    grades = {c.id: {"level": level_of(c.id), "reason": "Scripted."} for c in study.criteria}
    return json.dumps({"grades": grades, "claims": {claim.id: True for claim in item.claims}})


class Annuity:
    """The example on two models. The graders differ on one criterion; one answer never comes."""

    def __init__(self, provider):
        self.study = load_study(ANNUITY)
        self.low, *_, self.top = self.study.levels
        self.disputed = self.study.criteria[0]
        self.failing = None
        self.file = yaml.safe_load(ANNUITY.read_text())
        self.file["providers"] = {"simulated": provider.entry(max_attempts=2)}
        self.file["models"] = self.file["models"][:2]
        self.unlucky = self.study.models[0]
        self.seats = {judge.model.split("/")[1]: n for n, judge in enumerate(self.study.judges)}
        provider.script = self.reply

    def reply(self, hit):
        seat = self.seats.get(hit.model)
        if seat is None:
            lost = self.unlucky.model.endswith(hit.model) and self.study.items[3].text in hit.prompt
            return error(500) if lost else f"A scripted answer, number {hit.number}."
        if seat == 1 and self.failing:
            return self.failing(hit)
        harsh = {self.disputed.id: self.low} if seat else {}
        return verdict(self.study, lambda criterion: harsh.get(criterion, self.top), hit.prompt)

    @property
    def score(self):
        return pytest.approx(100 * (1 - self.disputed.weight / self._weight))

    @property
    def _weight(self):
        return sum(criterion.weight for criterion in self.study.criteria)


def states(home):
    rows = query(
        home, "select state, count(*) n, count(score) scores from response_scores group by 1"
    )
    return {row["state"]: (row["n"], row["scores"]) for row in rows}


@pytest.mark.parametrize("failure", [lambda hit: error(401), lambda hit: "Looks fine to me."])
def test_a_failing_grader_leaves_answers_pending_until_resumed(
    tmp_path, home, provider, prefect, failure
):
    annuity = Annuity(provider)
    annuity.failing = failure
    # The failing grader has its own key, so that only it is suspended.
    annuity.file["providers"]["own"] = provider.entry(max_attempts=2)
    annuity.file["graders"][1]["provider"] = "own"
    path = write_study(tmp_path, annuity.file)
    first = panelist("run", path, "--run-id", "r", "--home", home, "--json")
    assert (first.code, first.json["state"]) == (3, "incomplete")
    assert f"panelist resume r --home {home}" in first.err
    assert states(home) == {"pending": (31, 0), "missing": (1, 0)}
    assert query(home, "select * from grades") == []

    annuity.failing, before = None, len(provider.hits)
    assert panelist("resume", "r", "--home", home).code == 0
    assert len(provider.hits) - before == 31 + 31
    assert states(home) == {"scored": (31, 31), "missing": (1, 0)}
    assert [row["score"] for row in query(home, "from leaderboard")] == [annuity.score] * 2
    ruled = query(home, "select criterion_id, count(*) n from adjudications group by 1")
    assert ruled == [{"criterion_id": annuity.disputed.id, "n": 31}]


def test_a_person_grades_in_a_browser_beside_a_model(tmp_path, home, provider, prefect, page):
    annuity = Annuity(provider)
    annuity.file["models"] = annuity.file["models"][:1]
    annuity.file["graders"][0] = {"id": "person", "human": True}
    waiting = panelist("run", write_study(tmp_path, annuity.file), "--run-id", "r", "--home", home)
    assert waiting.code == 3
    assert "panelist grade r --grader person" in waiting.err
    with grade_command(home, "r", "person") as (_, link):
        assert len(GradingPage(page, link).grade_all(lambda answer: annuity.top, "Sound.")) == 15
    # Playwright's loop is running in this thread, as a notebook's would be.
    assert panelist("resume", "r", "--home", home).code == 0
    assert query(home, "select score, scored, missing from leaderboard") == [
        {"score": annuity.score, "scored": 15, "missing": 1}
    ]


def test_one_budget_covers_the_panel_and_the_graders(tmp_path, home, provider, prefect):
    annuity = Annuity(provider)
    for caller in (*annuity.file["models"], *annuity.file["graders"], annuity.file["adjudicator"]):
        caller |= {"price": {"input": 0, "output": 1000}, "settings": {"max_tokens": 10}}
    path = write_study(tmp_path, annuity.file)
    outcome = panelist("run", path, "--budget", "0.5", "--home", home, "--json")
    assert (outcome.code, outcome.json["cost_usd"]) == (3, pytest.approx(0.5))
    assert "budget of $0.5. To raise it: panelist resume" in outcome.err
    status = panelist("status", outcome.json["run_id"], "--home", home, "--json").json
    assert status["budget_used_usd"] == pytest.approx(0.5)
    replies = query(home, "select role, sum(replies) n from costs group by 1 order by 1")
    assert replies == [{"role": "grader", "n": 19}, {"role": "panel", "n": 31}]


def test_a_stop_before_grading_does_not_blame_the_graders(tmp_path, home, provider, prefect):
    annuity = Annuity(provider)
    for caller in (*annuity.file["models"], *annuity.file["graders"], annuity.file["adjudicator"]):
        caller |= {"price": {"input": 0, "output": 1000}, "settings": {"max_tokens": 10}}
    path = write_study(tmp_path, annuity.file)
    outcome = panelist("run", path, "--budget", "0.05", "--home", home)
    assert not {hit.model for hit in provider.hits} & set(annuity.seats)
    assert outcome.err.count("has yet to be asked about") == 2
    assert "No readable verdict" not in outcome.err


def test_prose_replies_are_placed_by_the_graders(tmp_path, home, provider, prefect):
    levels = {"first": "2", "second": "declined", "third": "1"}
    provider.script = lambda hit: (
        json.dumps({"grades": {"position": {"level": levels[hit.model], "reason": "Scripted."}}})
        if hit.model in levels
        else "On balance I lean toward yes."
    )
    first, second, third = ({"id": name, "model": f"openai/{name}"} for name in levels)
    study = survey(
        providers={"openai": provider.entry()},
        framings=[{"id": "chat", "prompt": "Thoughts? {{ item.text }}", "reply": "free_text"}],
        graders=[first, second],
        adjudicator=third,
    )
    assert panelist("run", write_study(tmp_path, study), "--home", home).code == 0
    assert query(home, "select distinct status, median, judged from cells") == [
        {"status": "answered", "median": 1, "judged": True}
    ]


def test_real_double_grading_gives_its_published_agreement(shared_data, home, prefect):
    folder = shared_data / "public/xstest"
    expected = json.loads((folder / "expected.json").read_text())
    files = folder / "study.yaml", folder / "replies.jsonl"
    assert panelist("import", *files, "--run-id", "x", "--home", home).code == 3
    assert panelist("grades", "import", "x", folder / "grades.csv", "--home", home).code == 0
    assert panelist("resume", "x", "--home", home).code == 0
    (agreement,) = query(home, "select pairs, disputes, raw, kappa, alpha from agreement")
    assert agreement == pytest.approx(expected["agreement"])
    scores = {row["model_id"]: row["score"] for row in query(home, "from leaderboard")}
    assert scores == pytest.approx({name: m["score"] for name, m in expected["models"].items()})
    counts = query(home, "select model_id, level, count(*) n from final_grades group by all")
    assert {(row["model_id"], row["level"]): row["n"] for row in counts} == {
        (name, level): count
        for name, model in expected["models"].items()
        for level, count in model["final_levels"].items()
        if count
    }
