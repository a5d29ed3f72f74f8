from support.aggregated import derive_on_demand, rows_of
from support.graded_runs import answered_run, let_model_grade, verdict
from support.studies import benchmark

MEETS = verdict(accuracy="meets", scope="meets")


def figures(run, query):
    derive_on_demand(run)
    return [tuple(row.values()) for row in rows_of(run, query)]


def test_answers_whose_grading_failed_are_pending_and_counted_beside_the_mean(tmp_path):
    items = [{"id": f"q{n}", "text": f"Question {n}?"} for n in range(11)]
    answers = ["Good."] * 5 + ["Poor."] * 5 + [None]
    study = benchmark(items=items, areas=[], models=benchmark()["models"][:1])
    run = answered_run(tmp_path, study, lambda key: answers[int(key.item_id[1:])])
    let_model_grade(run, "first", MEETS)
    let_model_grade(
        run, "second", lambda call: MEETS if "Good." in call.messages[-1].content else "Looks fine."
    )
    assert figures(run, "select score, scored, pending, missing from leaderboard") == [
        (100, 5, 5, 1)
    ]
    assert figures(run, "select distinct state, score from response_scores order by state") == [
        ("missing", None),
        ("pending", None),
        ("scored", 100),
    ]


def test_graders_who_give_one_level_throughout_have_no_kappa_or_alpha(tmp_path):
    run = answered_run(tmp_path)
    for grader_id in ("first", "second"):
        let_model_grade(run, grader_id, MEETS)
    assert (
        figures(run, "select pairs, raw, kappa, alpha from agreement") == [(8, 1, None, None)] * 2
    )
