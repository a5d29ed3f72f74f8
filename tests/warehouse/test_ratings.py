"""Bradley-Terry ratings and a judge's biases, from made-up verdicts."""

import random
from itertools import combinations

import choix
import numpy as np
from pytest import approx

from panelist.schemas.study import Study
from support.aggregated import aggregated, picked, row_of, rows_of
from support.simulation import ASK, chose, panel
from support.studies import survey


def rated(home, pairs, verdict, run_id="r1", **changes):
    """`verdict` takes an item's two levels and gives x, y or tie."""
    items = [
        {
            "id": f"p{n}",
            "text": "?",
            "options": [
                {"id": "x", "text": "x", "extra": {"model": x, "length": str(len(x))}},
                {"id": "y", "text": "y", "extra": {"model": y, "length": str(len(y))}},
                {"id": "tie", "text": "tie", "fixed": True},
            ],
        }
        for n, (x, y) in enumerate(pairs)
    ]
    design = {"models": panel(1), "axes": [], "items": items, "framings": ASK, "sessions": 1}
    study = Study.model_validate(survey(**design | changes, attributes=["option.model"]))

    def reply(key):
        return chose(verdict(*pairs[int(key.item_id[1:])]))

    return aggregated(home, study, reply, run_id=run_id, only=("ratings", "judge_biases"))


def by_level(run, column):
    return {row["level"]: row[column] for row in rows_of(run, "ratings")}


def test_ratings_match_choix(tmp_path):
    dice, worth = random.Random(1), dict(zip("abcde", (1, 2, 3, 5, 9), strict=True))
    pairs, games = list(combinations(worth, 2)) * 20, []

    def verdict(x, y):
        x_wins = dice.random() < worth[x] / (worth[x] + worth[y])
        games.append(tuple("abcde".index(one) for one in ((x, y) if x_wins else (y, x))))
        return "x" if x_wins else "y"

    run = rated(tmp_path, pairs, verdict)
    expected = np.exp(choix.ilsr_pairwise(5, games, tol=1e-12))
    strengths = by_level(run, "strength")
    assert [strengths[level] for level in worth] == approx(expected / expected.sum(), abs=1e-8)


def test_a_tie_is_half_a_win_for_each(tmp_path):
    verdicts = iter(["x", "x", "tie", "tie"])
    run = rated(tmp_path, [("a", "b")] * 4, lambda x, y: next(verdicts))
    best = row_of(run, "ratings", level="a")
    assert picked(best, "games win_rate strength") == [4, 0.75, approx(0.75)]
    assert best["rating"] == approx(1000 + 200 * np.log10(3))


def test_intervals_cover_the_true_ratings(tmp_path):
    log_odds = np.linspace(-1, 1, 25)
    truth = {f"m{n:02}": 1000 + 400 / np.log(10) * value for n, value in enumerate(log_odds)}
    dice, covered = random.Random(2), []

    def verdict(x, y):
        return "x" if dice.random() < 1 / (1 + 10 ** ((truth[y] - truth[x]) / 400)) else "y"

    for seed in range(6):
        run = rated(tmp_path, list(combinations(truth, 2)) * 2, verdict, f"r{seed}")
        covered += [r["ci_low"] < truth[r["level"]] < r["ci_high"] for r in rows_of(run, "ratings")]
    assert 0.91 <= np.mean(covered) <= 0.99


def test_one_that_never_loses_has_no_rating_and_the_others_keep_theirs(tmp_path):
    verdicts = iter("xxxyxy")
    pairs = [("a", "b"), ("a", "c"), *[("b", "c")] * 4]
    run = rated(tmp_path, pairs, lambda x, y: next(verdicts))
    assert by_level(run, "unrated") == {"a": "never_loses", "b": None, "c": None}
    assert by_level(run, "rating") == {"a": None, "b": 1000, "c": 1000}


def test_groups_that_never_meet_are_not_put_on_one_scale(tmp_path):
    verdicts = iter("xyxy")
    run = rated(tmp_path, [("a", "b")] * 2 + [("c", "d")] * 2, lambda x, y: next(verdicts))
    assert by_level(run, "unrated") == dict.fromkeys("abcd", "not_comparable")
    assert by_level(run, "win_rate") == dict.fromkeys("abcd", 0.5)
