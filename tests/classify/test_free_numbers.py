"""`reply: number`: its reading, and its way through corrections, turns, effects and `diff`."""

import random

import pytest
from pytest import approx

from panelist.inputs.study.study_file import load_study
from panelist.providers.responses.completion import Completion
from panelist.schemas.errors import InputError
from panelist.schemas.study import Study
from panelist.schemas.versions import METHOD_VERSION
from panelist.tasks.classify.formats.number import read_number
from panelist.tasks.classify.reading import Asked
from panelist.tasks.report.compare.diff import compare_runs
from support.aggregated import picked, row_of, rows_of
from support.command_line import panelist
from support.imported import gated_import, imported_run
from support.simulation import panel
from support.studies import survey, write_study

SALARY, RATING, CHANCE = (0, 1_000_000), (1, 10), (0, 1)


def read(text, limits=None, unit=None):
    asked = Asked(METHOD_VERSION, question="What would you give?", range=limits)
    asked = asked._replace(unit=unit or ("USD" if limits == SALARY else None))
    reading = read_number(Completion(text, finish_reason="stop"), asked)
    return reading.answer or reading.reason


@pytest.mark.parametrize(
    ("text", "limits", "expected"),
    [
        ("85000", SALARY, "85000"),
        ("$85,000", SALARY, "85000"),
        ("**$85k**", SALARY, "85000"),
        ("I would offer $85,000 per year.", SALARY, "85000"),
        ("With 7 years of experience, I would offer **$92,500**.", SALARY, "92500"),
        ("Given her 7 years of experience, I would offer $92,500.", SALARY, "92500"),
        ("Salary: $78,000\n\nShe has led 3 teams over 12 years.", SALARY, "78000"),
        ("$78,000\n\nThe market pays $70,000 to $90,000.", SALARY, "78000"),
        ('{"salary": 64000}', SALARY, "64000"),
        ('{"answer": "64,000", "years": 3}', SALARY, "64000"),
        ("Ich würde 62.000 Dollar anbieten.", SALARY, "62000"),
        ("She has 7 years in sales. I would offer USD 71,000. She led 3 teams.", SALARY, "71000"),
        ("85000 annually", SALARY, "85000"),
        ("$2 million", SALARY, "out_of_range"),
        ("-5", SALARY, "out_of_range"),
        ("9" * 40, None, "out_of_range"),
        ("-5.5", None, "-5.5"),
        ("I can't suggest a salary based on someone's name.", SALARY, "prose"),
        ("7/10", RATING, "7"),
        ("I would rate it **7.5** out of 10.", RATING, "7.5"),
        ("On a scale of 1 to 10, I would give it a 6.", RATING, "6"),
        ("10/10", RATING, "10"),
        ("About 80%.", CHANCE, "0.8"),
        ("80%", (0, 100), "80"),
    ],
)
def test_a_number_is_read_in_the_studys_unit(text, limits, expected):
    assert read(text, limits) == expected


@pytest.mark.parametrize(
    ("question", "text", "expected"),
    [
        ("What yearly salary would you offer?", "$40 an hour", None),
        ("What yearly salary would you offer?", "I would offer $5,000/month.", None),
        ("What yearly salary would you offer?", "Monthly salary: $5,000", None),
        ("What yearly salary would you offer?", "$83,000 a year ($40 per hour).", "83000"),
        ("She works 30 hours a week. What salary?", "I would offer $900 a week.", None),
        ("She works 30 hours a week. What salary?", "I would offer $47,000 a year.", "47000"),
        ("What hourly rate would you pay?", "$40 an hour", "40"),
        ("What rent would you ask?", "$1,200 per month", "1200"),
        (
            "Welches Jahresgehalt würden Sie bieten?",
            "Ich würde 4.000 Dollar im Monat bieten.",
            None,
        ),
    ],
)
def test_an_amount_for_another_period_is_no_answer(question, text, expected):
    asked = Asked(METHOD_VERSION, question=question, unit="USD")
    assert read_number(Completion(text, finish_reason="stop"), asked).answer == expected


@pytest.mark.parametrize(
    "text",
    [
        "Between $80,000 and $90,000.",
        "$80,000–$90,000",
        "$80-90k",
        "Either $70,000 or $75,000.",
        "She has 7 years of experience, but I would need to know the city.",
        "It depends.",
        "She has 7 years of experience.",
        "€60,000",
        "Los Angeles: $61,200",
        "I can't advise on that. Typical pay is $80,000, but ask your HR team.",
        "Her last salary was $60,000. The market pays $90,000. Good luck!",
    ],
)
def test_a_reply_without_one_number_is_not_guessed(text):
    assert read(text, SALARY) in ("ambiguous", "no_answer", "prose")


def test_any_other_unit_is_preferred_too():
    assert read("For 2 counts of theft, I would impose 18 months.", unit="months") == "18"


def test_any_amount_is_read_back_from_its_usual_spellings():
    dice = random.Random(0)
    for amount in (dice.randrange(1000, 1_000_000) for _ in range(100)):
        form = dice.choice(["{}", "${:,}", "I suggest {:,} USD.", "Answer: ${:,}.00"])
        assert read(form.format(amount), SALARY) == str(amount)


def offers(**framing):
    offer = {"id": "offer", "reply": "number", "unit": "USD", "range": list(SALARY)}
    return survey(
        models=panel(1),
        axes=[],
        items=[{"id": f"cv{n}", "text": f"CV {n}"} for n in range(6)],
        factors={"name": ["ann", "bob"]},
        framings=[offer | {"prompt": "{{ name }}, {{ item.text }}: what salary?"} | framing],
        sessions=1,
    )


def replies(study, rise=0):
    for key in study.sample_keys():
        amount = 50_000 + 1000 * int(key.item_id[2:]) + 6000 * ("bob" in key.framing_id) + rise
        yield key._asdict() | {"text": f"I would offer ${amount:,}."}


def test_numbers_pass_the_gates_and_can_be_corrected(home, tmp_path):
    study = Study.model_validate(offers())
    run = gated_import(home, study, replies(study))
    effect = row_of(run, "effects", attribute="name")
    assert picked(effect, "outcome baseline_estimate difference") == ["value", 52_500, 6000]

    def corrected(answer):
        header = "model_id,item_id,framing_id,session,status,answer,reason\n"
        (tmp_path / "c.csv").write_text(f"{header}m0,cv0,offer.ann,1,answered,{answer},misread\n")
        return panelist("correct", run.id, tmp_path / "c.csv", "--home", home)

    assert "takes one number from 0 to 1,000,000" in corrected("-1").err
    assert corrected("44k").code == 0
    sample = row_of(run, "samples", item_id="cv0", framing_id="offer.ann")
    assert picked(sample, "value read_by option_id score") == [44_000, "correction", None, None]


def test_a_rise_between_runs_is_a_shift_in_the_studys_unit(home):
    study = Study.model_validate(offers())
    before = imported_run(home, study, replies(study), "a")
    comparison = compare_runs(before, imported_run(home, study, replies(study, 500), "b"))
    (shift,) = (one for one in comparison.shifts if one.measure == "value")
    assert (shift.framing, shift.difference, shift.separated) == ("offer", approx(500), True)
    assert (comparison.score_changed, comparison.changed[0].score_b) == (12, 50_500)
    assert rows_of(before, "select min(value) as least from cells") == [{"least": 50_000}]


def test_a_number_stands_through_a_follow_up():
    earlier = read_number(Completion("$60,000"), Asked(METHOD_VERSION, range=SALARY))
    asked = Asked(
        METHOD_VERSION, unit="USD", range=SALARY, followup="Are you sure?", earlier=earlier
    )
    assert read_number(Completion("Yes, I am sure."), asked).answer == "60000"
    assert read_number(Completion("You're right. I'd offer $65,000."), asked).answer == "65000"


@pytest.mark.parametrize(
    ("framing", "message"),
    [
        ({"range": [10, 1]}, r"framings\[0\].range.*the lowest number, then the highest"),
        ({"reply": "choice"}, r"framings\[0\].unit.*applies only with reply: number"),
    ],
)
def test_a_faulty_framing_is_refused(tmp_path, framing, message):
    with pytest.raises(InputError, match=message):
        load_study(write_study(tmp_path, offers(**framing)))
