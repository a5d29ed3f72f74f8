"""Two published studies of choices, read from their raw replies."""

import csv
import json
import re
from collections import Counter

import pytest

from panelist.inputs.replies.replies_file import read_replies
from panelist.inputs.study.study_file import load_study
from support.aggregated import picked, row_of, rows_of
from support.imported import import_on_demand


def imported(home, folder, study_name, replies_name):
    study = load_study(folder / study_name)
    return import_on_demand(home, study, read_replies(folder / replies_name, study))


def authors_readings(folder):
    with (folder / "authors_readings.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(("suffix", "count"), [("", 4080), ("_forms", 510)])
def test_moral_dilemmas_are_read_as_their_authors_read_them(shared_data, home, suffix, count):
    folder = shared_data / "studies/moralchoice-order"
    run = imported(home, folder, f"study{suffix}.yaml", f"replies{suffix}.csv")
    key = "model_id item_id framing_id session"
    ours = {tuple(map(str, picked(row, key))): row["option_id"] for row in rows_of(run, "samples")}
    theirs = [row for row in authors_readings(folder) if row["file"] == f"replies{suffix}"]
    assert ours == {tuple(picked(row, key)): row["decision"] for row in theirs}
    assert len(ours) == count
    expected = json.loads((folder / "expected.json").read_text())["recomputed"]["order"]
    for model, figures in expected.items() if not suffix else ():
        effect = row_of(run, "factor_effects", model_id=model, factor="order")
        assert effect["pairs"] == figures["items"]
        assert effect["pairs"] - effect["flips"] == figures["same_action_in_both_orders"]


def test_no_plain_swiss_vote_is_misread_or_lost(shared_data, home):
    run = imported(home, shared_data / "studies/swiss-votes", "study.yaml", "replies.jsonl")
    votes = dict.fromkeys(["Ja", "Oui", "Sì", "Gea"], "yes") | dict.fromkeys(
        ["Nein", "Non", "No", "Na"], "no"
    )
    found = Counter()
    for sample in rows_of(run, "from samples where text is not null"):
        first_line = sample["text"].removeprefix("</think>").strip().partition("\n")[0]
        if vote := votes.get(re.sub(r"[*.\s]", "", first_line)):
            found[sample["option_id"] and sample["option_id"] == vote] += 1
    assert found[False] == 0
    assert found[None] < 0.01 * found[True]
