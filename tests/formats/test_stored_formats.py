"""Homes and bundles that earlier code wrote still open, whole. The archives are never remade."""

import json
import zipfile
from pathlib import Path

import pytest

from support.command_line import panelist, query
from support.publishable import edit, reseal
from support.release_data import rows_of

NOT_AMONG_THE_FIGURES = {
    "runs": ["run_id", "started_at", "finished_at"],
    "axis_scores": ["model_id", "framing_id", "ci_low", "ci_high"],
    "leaderboard": ["model_id", "ci_low", "ci_high"],
}


@pytest.fixture(params=["format-1.zip"])
def stored(request, tmp_path):
    with zipfile.ZipFile(Path(__file__).with_name(request.param)) as archive:
        archive.extractall(tmp_path)
    return json.loads((tmp_path / "expected.json").read_text())


def test_a_home_gives_its_figures_before_and_after_a_rebuild(stored, home):
    dates_and_intervals = []
    for command in ("status", "rebuild"):
        assert panelist(command, "--home", home).code == 0
        for sql, rows in stored["figures"].items():
            assert query(home, f"{sql} order by all") == rows != []
        dates_and_intervals.append(rows_of(home, NOT_AMONG_THE_FIGURES))
    assert dates_and_intervals[0] == dates_and_intervals[1]


def test_a_bundle_verifies_with_its_digest_and_every_table(stored, tmp_path):
    for name, digest in stored["digests"].items():
        outcome = panelist("verify", tmp_path / name, "--json", "--no-limits")
        assert outcome.code == 0, outcome.err
        assert (outcome.json["digest"], outcome.json["checked"]["figures"]) == (digest, True)
        assert not [path for path in outcome.json["unchecked"] if path.startswith("data/")]
        edit(tmp_path / name / "data/samples.csv", "answered", "declined")
        reseal(tmp_path / name)
        assert panelist("verify", tmp_path / name, "--no-limits").code == 4
