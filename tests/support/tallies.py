"""Made-up tallies of weekly runs of a quiz, whose truth is known."""

from datetime import UTC, datetime, timedelta

from panelist.tasks.publish.series.tally import Measure, ModelTally, Tally


def week(number, scores, items=None, models=None, **changes):
    """`scores` has each model's score on each item, and `models` what differs about a model."""
    date = datetime(2026, 1, 5, tzinfo=UTC) + timedelta(weeks=number)
    usual = {"setup": "", "disclosed": [], "is_pasted": False, "reused": []}
    tallies = {
        id_: ModelTally(**usual | (models or {}).get(id_, {}), label=id_, means={"score": own})
        for id_, own in scores.items()
    }
    about = {
        **{"run_id": f"w{number}", "study_id": "quiz", "version": "1", "title": "Quiz"},
        **{"collected_at": date, "started_at": date, "is_simulated": True, "method_version": 3},
        "items": items or [f"q{n}" for n in range(len(next(iter(scores.values()))))],
        "measures": {"score": Measure(kind="score", step=100)},
    }
    return Tally(**about | {"report": {}, "setup": "", "models": tallies} | changes)


def year(dice, weeks=52, models=3, items=40, sessions=1, drop=0.0):
    """Each model has its own chance on each item. That of `m0` falls by `drop` in week 26."""
    chances = {f"m{n}": [dice.betavariate(2, 1) for _ in range(items)] for n in range(models)}

    def score(chance):
        return 100 * sum(dice.random() < chance for _ in range(sessions)) / sessions

    return [
        week(
            number,
            {
                id_: [score(one - drop * (id_ == "m0" and number >= 26)) for one in own]
                for id_, own in chances.items()
            },
        )
        for number in range(weeks)
    ]
