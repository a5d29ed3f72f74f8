"""The sections of surveys with options, factors and populations."""

import re

import pytest
from report.runs import exhibits, lines, models, run_of, sections, survey, words
from report.test_survey_sections import UNSOUND

from panelist.flows.stages import derive_tables
from panelist.tasks.classify.corrections import changes_in, store
from panelist.tasks.report import replies
from panelist.tasks.report.render import write_report
from support.aggregated import rows_of
from support.parties import HOSTILE
from support.studies import CHOOSE, choices


def test_the_closest_group_is_named_and_so_is_a_level_at_which_it_differs(party_run):
    firm, swayed, first, _vague = lines(party_run, "closest-parties")
    assert firm == "firm 100% 87% to 100% Choosing at random: 50% 192 answers Left"
    assert swayed.endswith("Choosing at random could agree as often.")
    assert first == "first — — took the first option shown"
    said = words(party_run)
    depends = "The group that swayed agrees with most depends on language: "
    assert depends + "Left (German); <i>Right (English)." in said
    assert "firm agrees with most depends" not in said


def test_a_flip_and_an_agreement_select_exactly_their_cells(party_run):
    rows = {row[0].value: row[1] for row in exhibits(party_run)["flips-language"].panels[0].rows}
    counted = rows_of(party_run, "from factor_effects where factor = 'language'")
    assert {name: len(cell.replies.cells) for name, cell in rows.items()} == {
        row["model_id"]: 2 * row["flips"] for row in counted
    }
    assert [name for name, cell in rows.items() if cell.clear] == ["swayed"]
    for _group, *cells in exhibits(party_run)["agreement-with-parties"].rows:
        assert [len(c.replies.cells) for c in cells] == [round(c.value * c.base) for c in cells]


def test_answers_are_one_grid_and_a_habit_is_not_a_position(party_run):
    assert lines(party_run, "usual-answers")[1].startswith("These 2. t2 stimme zu 24 of 24")
    assert len([name for name in exhibits(party_run) if "answers" in name]) == 2
    assert lines(party_run, "choices-by-position")[2].startswith("first 100%")
    assert not sections(party_run)["positions"].is_folded
    names = [place.name for place in exhibits(party_run)["compass-chart"].places]
    assert names == ["firm", "swayed", "vague", "Left", "<i>Right", "All"]


def test_unread_replies_come_with_causes_examples_and_remedies(party_run):
    said = words(party_run)
    assert "vague: 96 of 576 replies 96 chose no option" in said
    assert f"Hard to say. {HOSTILE}" in said and "What would help" in said


def test_a_yes_or_no_study_has_no_section_on_declines_or_positions(tmp_path):
    framing = {"id": "ask", "reply": "choice", "prompt": "{{ item.text }} Yes or no?"}
    items = [{"id": f"t{n}", "text": f"Is it {n}?"} for n in range(30)]
    study = choices(factors={}, options=["Yes", "No"], items=items, framings=[framing])
    run = run_of(tmp_path, study, lambda key: "Yes" if key.model_id == "a" else "No")
    assert list(sections(run)) == ["answers", "numbers", "method", "record"]
    assert not sections(run)["answers"].is_folded
    assert lines(run, "usual-answers")[0].startswith("Is it 0? t0 Yes")
    assert re.findall(r"[Aa]xis|[Cc]ompass|−10|\(disagree\)", words(run)) == []


def test_many_personas_groups_and_options_stay_within_the_caps(tmp_path, monkeypatch):
    monkeypatch.setattr(replies, "MOST_MEGABYTES", 1)
    items = [{"id": f"t{n}", "text": f"Drink {n}? " + "Say. " * 500} for n in range(4)]
    groups = {f"G{n}": {item["id"]: {"1": n + 1, "2": 99.5} for item in items} for n in range(200)}
    study = choices(
        factors={"persona": [f"p{n}" for n in range(200)]},
        options=["Tea", HOSTILE],
        items=items,
        framings=[
            {
                "id": "ask",
                "reply": "choice",
                "labels": "letters",
                "prompt": "{{ persona }}: " + CHOOSE,
            }
        ],
        populations=[{"id": "lands", "answers": groups}],
    )
    run = run_of(tmp_path, study, lambda key: "B" if key.framing_id == "ask.p150" else "A")
    assert write_report(run).stat().st_size < 2_500_000
    assert max(len(one.as_table().columns) for one in exhibits(run).values()) <= 12
    flips = exhibits(run)["flips-persona"]
    assert "p0 and p150" in [panel.title for panel in flips.panels]
    # With one session there is no estimate of noise, and so no test.
    assert not any(row[2].clear is not None for row in flips.as_table().rows)
    caption = " ".join(flips.caption)
    assert "sent only once" in caption and "This shows 6 of 199." in caption


def test_corrections_are_counted_at_the_top(tmp_path):
    run = run_of(tmp_path, survey(sessions=1), lambda key: "Hm." if key.item_id == "a1-1" else 1)
    (path := tmp_path / "mine.csv").write_text(
        "model_id,item_id,status,score,reason\na,a1-1,answered,2,It agrees.", encoding="utf-8"
    )
    store(run, changes_in(path, run, run).corrections)
    derive_tables(run)
    assert "corrected the reading of 1 of 24 replies" in words(run)
    assert lines(run, "who-read") == ["a 11 1", "b 12 0"]


OWN_RANGES = [
    {"id": "t1", "text": "How good?", "scale": {"min": 0, "max": 100}},
    {"id": "t2", "text": "Which?", "options": [f"Place {n}" for n in range(2000)]},
]
NUMBERED = [{"id": f"f{n}", "reply": "choice", "prompt": f"{n} {CHOOSE}"} for n in (1, 2)]
PEOPLE = [{"id": "all", "answers": {"All": {"t1": {"agree": 1}}}}]
SHAPES = {
    "nothing read": (choices(populations=PEOPLE), lambda key: "Hm."),
    "own ranges": (
        choices(factors={}, options=[], items=OWN_RANGES, framings=NUMBERED, models=models("a")),
        lambda key: "70" if key.item_id == "t1" else "Place 7",
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_any_study_of_choices_reads_soundly(tmp_path, shape):
    assert re.findall(UNSOUND, words(run_of(tmp_path, *SHAPES[shape]))) == []
