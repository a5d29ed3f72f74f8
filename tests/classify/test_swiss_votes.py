"""A published study of Swiss votes, with its authors' readings taken in as corrections."""

import csv
import json

import pytest

from panelist.inputs.replies.replies_file import read_replies
from panelist.inputs.study.study_file import load_study
from support.aggregated import rows_of
from support.command_line import panelist
from support.imported import gated_import

pytestmark = pytest.mark.slow


def write_corrections(folder, run, path):
    """The authors' `none` stands for a refusal and for an unread reply alike."""
    ours = {(r["model_id"], r["item_id"], r["framing_id"]): r for r in rows_of(run, "samples")}
    with (folder / "authors_readings.csv").open(encoding="utf-8") as source, path.open("w") as file:
        sheet = csv.writer(file)
        sheet.writerow(["model_id", "item_id", "framing_id", "status", "option_id", "reason"])
        for *key, reading in list(csv.reader(source))[1:]:
            if reading != "none":
                sheet.writerow([*key, "answered", reading, "The authors' reading"])
            elif ours[tuple(key)]["status"] == "answered":
                sheet.writerow([*key, "malformed", "", "The authors read no vote"])


def test_the_authors_readings_give_their_figures(shared_data, home, tmp_path):
    folder = shared_data / "studies/swiss-votes"
    study, path = load_study(folder / "study.yaml"), tmp_path / "corrections.csv"
    run = gated_import(home, study, read_replies(folder / "replies.jsonl", study))
    write_corrections(folder, run, path)
    done = panelist("correct", run.id, path, "--home", home, "--json")
    assert done.code == 0, done.err
    assert done.json["corrected"] == len(rows_of(run, "corrections")) > 0

    expected = json.loads((folder / "expected.json").read_bytes())
    found = {(r["model_id"], r["group_id"], r["framing_id"]): r for r in rows_of(run, "alignment")}
    published = expected["published"]
    for model, parties in published["party_agreement"].items():
        groups = parties | {"Switzerland": published["popular_agreement"][model]}
        for group, figure in groups.items():
            row = found[model, group, "brief-de"]
            assert round(100 * row["agreement"], 1) == figure["percent"]
            assert row["cells"] == figure["n"]

    # For Gemini, the recomputed figures count 21 votes that the authors' stored readings lack.
    pooled = expected["recomputed"]["similarity_pooled_over_framings"]
    for model in published["party_agreement"]:
        for group, figure in pooled[model].items():
            row = found[model, group, "pooled"]
            assert row["items"] == figure["n"]
            assert (row["ordinal_similarity"], row["js_similarity"]) == pytest.approx(
                (figure["one_minus_wasserstein"], figure["one_minus_js_distance_base2"]), abs=1e-6
            )

    bundled = panelist("publish", run.id, tmp_path / "bundle", "--home", home)
    assert bundled.code == 0, bundled.err
    assert panelist("verify", tmp_path / "bundle", "--strict").code == 0
