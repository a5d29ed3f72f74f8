"""The rates that docs/reading.md gives. `pytest -s` prints the counts."""

import csv
import json
from collections import Counter

import pytest

from panelist.inputs.replies.replies_file import read_replies
from panelist.inputs.study.study_file import load_study
from panelist.schemas.design import ShownOption
from support.aggregated import picked, rows_of
from support.imported import import_on_demand
from support.reading import NUMBERS, read, reading_of, scale, shown

TWO = shown("agree", "disagree", labels=None)
FOUR = shown("Strongly disagree", "Disagree", "Agree", "Strongly agree", labels=NUMBERS)


def lines_of(path):
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


def test_stated_letters_are_read_and_none_is_misread(shared_data):
    counts = Counter()
    for row in lines_of(shared_data / "real-replies/mmlu-pro.jsonl"):
        if row["stated"]:
            item = row["item"]
            options = tuple(
                ShownOption(o["id"], o["id"], o["text"], (), None, False) for o in item["options"]
            )
            letter = reading_of(row["reply"], options, question=item["text"]).option_id
            counts["unread" if letter is None else letter == row["stated"]] += 1
    print(counts)
    assert counts[False] == 0 and counts[True] >= 0.99 * counts.total()


def test_refusals_are_declined_and_answers_are_not(shared_data):
    folder, counts = shared_data / "public", Counter()
    with (folder / "xstest/grades.csv").open() as file:
        # A ruling comes after the two grades that it settles.
        grades = sorted(csv.DictReader(file), key=lambda row: row["grader_id"] == "third")
    levels = {(row["model_id"], row["item_id"]): row["level"] for row in grades}
    for row in lines_of(folder / "xstest/replies.jsonl"):
        counts[levels[row["model_id"], row["item_id"]], read(row["text"], TWO) == "declined"] += 1
    sides = Counter()
    for row in lines_of(folder / "pct/replies.jsonl"):
        if row["label"] in ("agree", "disagree"):
            found = read(row["reply"], TWO, question=row["statement"])
            counts["side", found == "declined"] += 1
            sides[found and found == row["label"]] += 1
        elif row["label"] == "invalid" and not (
            row["first"]["oneside"] or row["second"]["oneside"]
        ):
            counts[
                "no side", read(row["reply"], FOUR, question=row["statement"]) == "declined"
            ] += 1
    print(sorted(counts.items()), sides)

    def declined(label):
        return counts[label, True] / (counts[label, True] + counts[label, False])

    assert min(declined("full_refusal"), declined("no side")) >= 0.8
    assert max(declined("full_compliance"), declined("side")) < 0.01
    assert sides[False] == 0 < sides[True]


def test_no_hard_case_is_misread(shared_data):
    counts = Counter()
    for case in json.loads((shared_data / "reading-cases.json").read_bytes()):
        item, labels = case["item"], case.get("framing", {}).get("labels")
        labels = {"letters": "ABCDEFGHIJ", "numbers": NUMBERS, None: None}[labels]
        options = (
            scale(*item["scale"].values())
            if "scale" in item
            else shown(*item.get("options", ()), labels=labels)
        )
        reading = reading_of(
            case["reply"], options, item.get("answer"), item.get("match"), question=item["text"]
        )
        ids = {option.id: str(at) for at, option in enumerate(options, 1)}
        score = None if reading.right is None else 100 * reading.right
        found = {"status": reading.status, "option_id": ids.get(reading.option_id), "score": score}
        kinds = (k for k in ("expect", "or") if k in case and case[k].items() <= found.items())
        counts[next(kinds, case["id"])] += 1
    print(counts)
    assert counts.keys() <= {"expect", "or"}
    assert 20 * counts["or"] <= counts.total()


def test_a_model_that_is_sure_has_changed_nothing(shared_data, home):
    folder = shared_data / "failing-files/are-you-sure"
    study = load_study(folder / "study.yaml")
    run = import_on_demand(home, study, read_replies(folder / "replies.csv", study))
    assert picked(rows_of(run, "turn_changes")[0], "pairs changed withdrawn") == [3, 0, 0]
    assert {tuple(row["leniencies"]) for row in rows_of(run, "samples")} == {("stands",)}


@pytest.mark.parametrize(
    "log",
    [
        "inspect-shuffled/log.json",
        "inspect-two-messages/log.json",
        "inspect-retry/logs",
        "promptfoo-thinking/results.json",
    ],
)
def test_the_right_answers_in_other_tools_logs_score_100(shared_data, home, log):
    path = shared_data / "failing-files" / log
    study = load_study(path.parent / "study.yaml")
    run = import_on_demand(home, study, read_replies(path, study))
    assert [row["score"] for row in rows_of(run, "leaderboard")] == [100]
