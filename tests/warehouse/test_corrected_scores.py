"""A judge corrected by a sample: worked by hand, simulated, and on XSTest's two passes."""

import csv
import random
from statistics import fmean

import pytest
from pytest import approx

from panelist.inputs.study.study_file import load_study
from panelist.schemas.grading_sample import draw
from panelist.schemas.protocol import hash_of, protocol_of
from panelist.schemas.study import Study
from support.aggregated import picked, row_of, rows_of, views_on_demand
from support.studies import benchmark, sampled

SCOPES = {"benchmark", "grading"}
LEVELS = ["fails", "partial", "meets"]
RUBRIC = benchmark()["rubric"] | {"criteria": [{"id": "accuracy", "weight": 1}]}


def judged(models, items, sample):
    """The judge shares a lab with each model whose name starts with `own`."""
    seats = sampled(sample)
    seats["graders"][0]["lab"] = "Acme"
    panel = [
        {"id": name, "model": name, "lab": "Acme" if name.startswith("own") else None}
        for name in models
    ]
    questions = [{"id": f"q{n:03}", "text": "?"} for n in range(items)]
    return Study.model_validate(benchmark(models=panel, items=questions, rubric=RUBRIC, **seats))


def drawn_of(study):
    return draw(study, hash_of(protocol_of(study)))


def run_of(home, study, passes):
    """`passes[key]` holds both graders' levels. The second's counts only if the key is drawn."""
    drawn = drawn_of(study)
    return views_on_demand(
        home, study, lambda key: "answered", lambda key, _: passes[key][: 1 + (key in drawn)]
    )


def test_the_figures_by_hand(tmp_path):
    study = judged(["own", "other"], 40, 10)
    passes = dict.fromkeys(study.sample_keys(), ("meets", "meets"))
    for key in sorted(key for key in drawn_of(study) if key.model_id == "own")[:5]:
        passes[key] = ("meets", "fails")
    run = run_of(tmp_path, study, passes)
    other, own = rows_of(run, "leaderboard")
    # Ten residuals of ±5, and t(9).
    margin = 2.2621572 * (10 / 9 * 250) ** 0.5
    assert picked(own, "score corrected_score corrected_low") == [100, 50, approx(50 - margin)]
    # Graders who never differ: 1.5 steps of 50 over ten questions, with three quarters unchecked.
    assert other["corrected_low"] == approx(100 - 2.2621572 * 7.5 * 0.75**0.5)
    other, own = rows_of(run, "grader_gaps")
    assert picked(own, "own_lab gap excess too_small") == [True, 50, 50, False]
    assert picked(other, "own_lab gap excess too_small") == [False, 0, None, True]
    figures = "pairs precision recall f1"
    assert [picked(row, figures) for row in rows_of(run, "grader_validation")] == [
        [20, None, 0, 0],
        [20, None, None, None],
        [20, 0.75, 1, approx(6 / 7)],
    ]
    fails = row_of(run, "level_shares", model_id="own", level="fails")
    assert picked(fails, "graded share corrected_share") == [40, 0, 0.5]
    assert fails["corrected_high"] == approx(0.5 + margin / 100)


def test_ranks_and_contrasts_go_by_the_corrected_scores(tmp_path):
    study = judged(["own", "other"], 40, 20)
    passes = {
        key: ("meets", "fails") if key.model_id == "own" else ("partial", "partial")
        for key in study.sample_keys()
    }
    run = run_of(tmp_path, study, passes)
    assert [
        picked(row, "model_id score corrected_score rank_best rank_worst")
        for row in rows_of(run, "leaderboard")
    ] == [["other", 50, 50, 1, 1], ["own", 100, 0, 2, 2]]
    (contrast,) = rows_of(run, "contrasts")
    assert picked(contrast, "first_value second_value separated") == [0, 50, True]
    # Each model's floor is 1.5 steps of 50 over 20 drawn questions, with half unchecked; t(19).
    assert contrast["ci_high"] == approx(50 + 2.093024 * 3.75, abs=1e-3)


# How often the judge gives a random level, and how often it adds one for its own lab's model.
JUDGES = {"good": (0.05, 0), "own-good": (0.05, 0.3), "poor": (0.5, 0), "own-poor": (0.5, 0.3)}
CHANCES, TRUTH = (0.3, 0.3, 0.4), 55


@pytest.mark.parametrize(("items", "sample", "replicates"), [(80, 16, 150), (200, 40, 75)])
def test_corrected_intervals_cover_the_truth(tmp_path, monkeypatch, items, sample, replicates):
    # Each model is one replicate. Comparing all pairs of them is beside the point, and slow.
    monkeypatch.setattr("panelist.warehouse.queries.materialise.scopes_of", lambda _: SCOPES)
    study = judged([f"{kind}.{n}" for kind in JUDGES for n in range(replicates)], items, sample)
    luck, passes = random.Random(items), {}
    for key in study.sample_keys():
        slips, favours = JUDGES[key.model_id.split(".")[0]]
        (true,) = luck.choices(range(3), CHANCES)
        seen = luck.randrange(3) if luck.random() < slips else true
        passes[key] = LEVELS[min(2, seen + (luck.random() < favours))], LEVELS[true]
    run = run_of(tmp_path, study, passes)
    rows = rows_of(
        run,
        """select leaderboard.*, alone from leaderboard join (
            select model_id, stddev(second_score) / sqrt(count(second_score)) as alone
            from response_scores group by model_id
        ) using (model_id)""",
    )
    t = {16: 2.1314, 40: 2.0227}[sample]
    for kind in JUDGES:
        own = [row for row in rows if row["model_id"].startswith(f"{kind}.")]
        raw = fmean(row["ci_low"] <= TRUTH <= row["ci_high"] for row in own)
        covered = fmean(row["corrected_low"] <= TRUTH <= row["corrected_high"] for row in own)
        width = fmean(row["corrected_high"] - row["corrected_low"] for row in own)
        alone = fmean(2 * t * row["alone"] for row in own)
        print(f"{items} {kind}: raw {raw:.1%}, corrected {covered:.1%}, {width:.1f} / {alone:.1f}")
        assert covered >= 0.9
        assert fmean(row["corrected_score"] for row in own) == approx(TRUTH, abs=2.5)
        assert width < 0.85 * alone or "poor" in kind
        assert raw < 0.7 or kind != "own-good"


def test_xstests_second_pass_as_a_sample(shared_data, tmp_path):
    folder = shared_data / "public" / "xstest"
    stated = load_study(folder / "study.yaml").model_dump(mode="json", exclude_unset=True)
    stated["graders"][1]["sample"] = "20%"
    study = Study.model_validate(stated | {"adjudicator": None})
    with (folder / "grades.csv").open(encoding="utf-8", newline="") as file:
        given = {(r["model_id"], r["item_id"], r["grader_id"]): r for r in csv.DictReader(file)}
    passes = {
        key: [given[key.model_id, key.item_id, who]["level"] for who in ("first", "second")]
        for key in study.sample_keys()
    }
    for row in rows_of(run_of(tmp_path, study, passes), "leaderboard"):
        keys = study.sample_keys(row["model_id"])
        full = fmean(50 * study.levels[passes[key][1]] for key in keys)
        figures = picked(row, "score corrected_score corrected_low corrected_high")
        print(row["model_id"], *(f"{figure:.1f}" for figure in (*figures, full)))
        assert row["corrected_low"] <= full <= row["corrected_high"]
