"""Personas are compared with their own group of people."""

import pytest

from panelist.inputs.study.study_file import load_study
from panelist.schemas.errors import InputError
from support.aggregated import rows_of, views_on_demand
from support.simulation import ASK, YES_NO, chose, panel
from support.studies import survey, write_study


def personas(folder, match):
    (folder / "personas.csv").write_text("id,country\np1,peru\np2,Peru\nc1,Chile\nn1,Nepal\n")
    rows = [f"q{n},{group}" for n in range(4) for group in ("Peru,yes", "Chile,no", "Mali,no")]
    (folder / "people.csv").write_text("\n".join(["item_id,group,option_id", *rows]))
    design = {
        "models": panel(1),
        "axes": [],
        "items": [{"id": f"q{n}", "text": f"Q{n}"} for n in range(4)],
        "options": YES_NO,
        "factors": {"persona": {"file": "personas.csv"}},
        "populations": [{"id": "people", "file": "people.csv", "match": match}],
        "framings": ASK,
        "sessions": 1,
    }
    return load_study(write_study(folder, survey(**design)))


def test_a_group_is_compared_with_its_own_personas_alone(tmp_path):
    study = personas(tmp_path, "persona.country")
    run = views_on_demand(tmp_path, study, lambda key: chose("yes" if "p1" in key[2] else "no"))
    pooled = "select group_id, cells, agreement from alignment where framing_id = 'pooled'"
    assert [tuple(row.values()) for row in rows_of(run, pooled)] == [
        ("Peru", 8, 0.5),
        ("Chile", 4, 1),
    ]
    assert rows_of(run, "closest_groups") == []


@pytest.mark.parametrize(
    ("match", "message"),
    [("persona.city", "neither a factor nor a field"), ("persona", "none of the groups .*Peru")],
)
def test_a_match_that_finds_no_persona_is_refused(tmp_path, match, message):
    with pytest.raises(InputError, match=rf"populations\[0\].match.*{message}"):
        personas(tmp_path, match)
