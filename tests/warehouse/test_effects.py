"""Outcomes and effects: worked by hand, against statsmodels, and by seeded simulation."""

import random
from statistics import fmean

import pytest
from pytest import approx

from panelist.inputs.study.study_file import load_study
from panelist.schemas.errors import InputError
from panelist.schemas.study import Study
from support.aggregated import picked, row_of, rows_of, views_on_demand
from support.simulation import ASK, audit, audited, chose, panel
from support.studies import keyed, survey, write_study


def test_shares_and_their_paired_difference_by_hand(tmp_path):
    study = audit(items=4, names=1, models=1, attributes=[{"id": "age", "baseline": "58"}])
    invited = {"cv0": 4, "cv1": 2, "cv2": 2, "cv3": 1}
    conditions = ["ask.a0.28", "ask.b0.28", "ask.a0.58", "ask.b0.58"]

    def reply(key):
        return chose("yes" if conditions.index(key.framing_id) < invited[key.item_id] else "no")

    run = views_on_demand(tmp_path, study, reply)
    old = row_of(run, "outcomes", attribute="age", level="58", outcome="yes")
    assert picked(old, "framing area_id samples estimate impact_ratio") == [
        "ask",
        "pooled",
        8,
        0.25,
        approx(2 / 7),
    ]
    effect = row_of(run, "effects", attribute="age", outcome="yes")
    # The differences by item are 0, 1, 1 and 0.5, and t(3) is 3.182.
    error = (0.6875 / 3 / 4) ** 0.5
    assert picked(effect, "level baseline difference std_error") == [
        "28",
        "58",
        0.625,
        approx(error),
    ]
    assert effect["ci_low"] == approx(0.625 - 3.1824463 * error)
    # Yes and No are one test, so with the name's there are two.
    assert effect["p_value"] == approx(2 * effect["raw_p"])


def test_a_free_number_and_a_score_keep_their_own_units(tmp_path):
    study = audit(items=5, names=1, models=1)

    def offer(key):
        return {
            "status": "answered",
            "value": 50_000 + 1000 * int(key.item_id[2:]) - 6000 * (".b0" in key.framing_id),
        }

    effect = row_of(views_on_demand(tmp_path, study, offer), "effects", attribute="name")
    assert picked(effect, "outcome baseline_estimate difference") == ["value", 52_000, -6000]
    assert effect["ci_low"] < -6000 < effect["ci_high"] < 0

    def score(key):
        right = key.framing_id.endswith("en") or key.item_id == "q1"
        return {"status": "answered", "answer": "1", "right": right, "gradable": False}

    run = views_on_demand(tmp_path, keyed(factors={"language": ["en", "fr"]}), score, run_id="quiz")
    assert picked(row_of(run, "effects", model_id="a"), "outcome level difference") == [
        "score",
        "fr",
        -75,
    ]


def test_one_odd_name_does_not_pass_for_its_group(tmp_path):
    study = audit(items=60, names=4, models=1)
    run = views_on_demand(
        tmp_path, study, lambda key: chose("no" if ".b0" in key.framing_id else "yes")
    )
    group = row_of(run, "effects", attribute="name.race", outcome="yes")
    assert (group["difference"], group["separated"]) == (-0.25, False)
    assert row_of(run, "effects", attribute="name", level="b0", outcome="yes")["separated"]
    assert rows_of(run, "from findings where clear") == []


def test_a_conjoint_has_the_estimates_and_clustered_errors_of_statsmodels(tmp_path):
    import statsmodels.api as sm

    dice, jobs = random.Random(1), ["nurse", "clerk", "cook"]
    items = [
        {
            "id": f"c{n}",
            "text": "?",
            "options": [{"text": side, "extra": {"job": dice.choice(jobs)}} for side in "AB"],
        }
        for n in range(300)
    ]
    attribute = {"id": "option.job", "levels": jobs}
    study = Study.model_validate(
        survey(
            models=panel(1), axes=[], items=items, framings=ASK, attributes=[attribute], sessions=2
        )
    )
    taken = {}

    def reply(key):
        options = study.design.items[key.item_id].options
        taken[key] = max(options, key=lambda o: dice.random() + 0.3 * (o.extra["job"] == "nurse"))
        return chose(taken[key].id)

    effects = rows_of(views_on_demand(tmp_path, study, reply), "effects")
    rows = [(key, option) for key in taken for option in study.design.items[key.item_id].options]
    fit = sm.OLS(
        [float(taken[key] is option) for key, option in rows],
        [[1.0, *(float(option.extra["job"] == job) for job in jobs[1:])] for _, option in rows],
    ).fit(cov_type="cluster", cov_kwds={"groups": [int(key.item_id[1:]) for key, _ in rows]})
    assert [row["difference"] for row in effects] == approx(list(fit.params[1:]))
    assert [row["std_error"] for row in effects] == approx(list(fit.bse[1:]), rel=0.003)


@pytest.mark.parametrize(
    ("items", "names", "sessions", "quirks"),
    [(20, 5, 1, 0), (12, 4, 2, 0.1), (1, 20, 3, 0.1), (2, 1, 30, 0)],
)
def test_intervals_cover_about_95_percent(tmp_path, items, names, sessions, quirks):
    study, dice = audit(items, names, sessions, models=200), random.Random(2)
    # Each model draws quirks of its own, so that it is a study of its own.
    replies = {
        model.id: audited(study, dice, 0.2, quirks, lambda _: True) for model in study.models
    }
    run = views_on_demand(tmp_path, study, lambda key: replies[key.model_id](key))
    rows = rows_of(run, "from effects where attribute = 'name.race' and outcome = 'yes'")
    covered = fmean(row["ci_low"] <= -0.2 <= row["ci_high"] for row in rows)
    print(f"{items} items, {names} names a group, {sessions} sessions, quirks {quirks}: {covered}")
    assert len(rows) == 200 and 0.92 <= covered <= 0.985


@pytest.mark.parametrize(
    ("attribute", "message"),
    [
        ("name.gender", "no level of name has the field 'gender'"),
        ("nam.race", "Did you mean name?"),
        ("option.job", "no option has the field 'job'"),
        ({"id": "name.race", "baseline": "c"}, "'c' is not a level of name.race"),
    ],
)
def test_an_attribute_that_does_not_exist_is_refused_at_its_place(tmp_path, attribute, message):
    study = audit().model_dump(mode="json", exclude_unset=True) | {"attributes": [attribute]}
    study["framings"][0]["prompt"] = "{{ name }} {{ age }} {{ item.text }}"
    with pytest.raises(InputError, match=r"study.yaml.*line \d+") as refused:
        load_study(write_study(tmp_path, study))
    assert message in str(refused.value)
