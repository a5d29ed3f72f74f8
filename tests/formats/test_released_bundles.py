"""A released bundle verifies by its own method, and a forged one does not."""

import json
import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from panelist.tasks.publish.releases import known_releases
from panelist.tasks.publish.verification.bounds import allowance_for
from support.command_line import panelist
from support.publishable import edit, reseal, table_of

# Forgeries are tried on one archive, whose method is 1. The checks are the same for all.
in_the_oldest_archive = pytest.mark.parametrize("archive", ["0.1.0"], indirect=True)


@pytest.fixture
def bundle(archive, tmp_path):
    return shutil.copytree(archive / "bundles/budget", tmp_path / "bundle")


def verify(*arguments):
    """Checks in this process, which saves starting another."""
    return panelist("verify", *arguments, "--no-limits")


def test_the_release_is_described_as_it_was(archive, expected):
    columns = dict(known_releases()[archive.name].columns)
    del columns["redactions"]
    assert columns == {view: tuple(names) for view, names in expected["columns"].items()}


def test_each_bundle_verifies_with_its_digest_and_all_its_figures(archive, expected):
    packed = {"packed": expected["packed_digest"]} if "packed_digest" in expected else {}
    for name, digest in (expected["digests"] | packed).items():
        allowance_for(archive / "bundles" / name)
        outcome = verify(archive / "bundles" / name, "--json")
        assert outcome.code == 0, outcome.err
        unchecked = outcome.json["unchecked"]
        assert (outcome.json["digest"], outcome.json["release"]) == (digest, archive.name)
        assert outcome.json["checked"] == {"hashes": True, "figures": True, "pages": not unchecked}
        assert not [path for path in unchecked if path.startswith(("data/", "excel/", "record/"))]
        assert "protocol.json" not in unchecked


@pytest.mark.parametrize("archive", ["0.2.0"], indirect=True)
def test_a_changed_copy_for_excel_is_a_forged_table_and_no_unchecked_page(bundle):
    edit(bundle / "excel/cells.csv", "answered", "declined")
    reseal(bundle)
    outcome = verify(bundle, "--json")
    assert (outcome.code, outcome.json["problems"][0]["file"]) == (4, "excel/cells.csv")


def test_a_released_bundle_whose_rows_are_in_another_order_verifies(tmp_path):
    """Release 0.1.0 made it, by `panelist demo` and `panelist publish demo-benchmark`."""
    shutil.unpack_archive(Path(__file__).with_name("demo-benchmark-0.1.0.tar.xz"), tmp_path)
    assert table_of(tmp_path, "samples")[0]["item_id"] == "tax-2"
    outcome = panelist("verify", tmp_path, "--json")
    assert outcome.code == 0, outcome.err
    assert outcome.json["digest"].startswith("sha256:6c0a90040688b3f3")


def test_a_released_bundle_with_tables_that_its_archive_lacks_verifies(tmp_path):
    """Release 0.2.0 made it from made-up replies to a survey with a focus axis and a population."""
    shutil.unpack_archive(Path(__file__).with_name("focus-survey-0.2.0.tar.xz"), tmp_path)
    for name in ("focus_declines", "alignment"):
        assert (tmp_path / "excel" / f"{name}.csv").is_file()
    outcome = verify(tmp_path, "--json")
    assert outcome.code == 0, outcome.err


def drop_table(bundle):
    for path in bundle.glob("data/axis_scores.*"):
        path.unlink()


def drop_column(bundle):
    path = bundle / "data/axis_scores.parquet"
    pq.write_table(pq.read_table(path).drop_columns("ci_low"), path)


def drop_tables(bundle):
    shutil.rmtree(bundle / "data")


def added(path):
    return lambda bundle: (bundle / path).write_text("run_id\n")


def changed(path, old, new):
    return lambda bundle: edit(bundle / path, old, new)


def method_in_record(number):
    return changed("record/run.json", '"method_version": 1', f'"method_version": {number}')


FORGERIES = {
    "changed table": (changed("data/cells.csv", "answered", "declined"), {}, "data/cells.csv"),
    "dropped table": (drop_table, {}, "data/axis_scores.csv"),
    "no tables": (drop_tables, {}, "data/samples.csv"),
    "dropped column": (drop_column, {}, "data/axis_scores.parquet"),
    "added table": (added("data/winners.csv"), {}, "data/winners.csv"),
    "added view": (added("data/leaderboard.csv"), {}, "data/leaderboard.csv"),
    "added page": (added("grading.html"), {}, "grading.html"),
    "dropped page": (lambda bundle: (bundle / "report.html").unlink(), {}, "report.html"),
    "protocol": (changed("protocol.json", "Statement 1", "Statement 0"), {}, "protocol.json"),
    "request": (
        changed("record/journal/panel.jsonl", "Rate this", "Agree to this"),
        {},
        "record/journal/panel.jsonl",
    ),
    "method 0": (method_in_record(0), {"method_version": 0}, "manifest.json"),
    "method 2": (method_in_record(2), {"method_version": 2}, "manifest.json"),
    "method of the manifest": (lambda bundle: None, {"method_version": 2}, "manifest.json"),
    "method of the record": (method_in_record(0), {}, "record/run.json"),
    "release": (lambda bundle: None, {"release": "0.1.5"}, "manifest.json"),
    "later key": (changed("record/study.json", "{", '{"checks": [],'), {}, "record/study.json"),
    "run as protocol": (lambda bundle: None, {"holds": "protocol"}, "report.html"),
}


@in_the_oldest_archive
@pytest.mark.parametrize("name", FORGERIES)
def test_a_forged_bundle_exits_4(bundle, name):
    forge, fields, named = FORGERIES[name]
    forge(bundle)
    reseal(bundle, **fields)
    outcome = verify(bundle, "--json")
    assert outcome.code == 4
    assert named in [problem["file"] for problem in outcome.json["problems"]]


@in_the_oldest_archive
def test_a_page_that_cannot_be_checked_is_said_first_and_can_be_rendered_again(bundle, tmp_path):
    edit(bundle / "report.html", "</main>", "<p>Model a lies.</p></main>")
    reseal(bundle)
    plain = verify(bundle)
    first_line = plain.out.splitlines()[0]
    assert (plain.code, "not checked" in first_line, "report.html" in first_line) == (0, True, True)
    assert "checked: hashes, figures\n" in plain.out

    fresh = tmp_path / "fresh"
    strict = verify(bundle, "--strict", "--render", fresh, "--json")
    assert strict.code == 4
    assert (strict.json["verified"], strict.json["checked"]["pages"]) == (False, False)
    assert "report.html" in strict.json["unchecked"]
    assert "Model a lies" not in (fresh / "report.html").read_text()
    assert verify(fresh, "--strict").code == 0
    assert json.loads((fresh / "manifest.json").read_text())["method_version"] == 1


@in_the_oldest_archive
def test_nothing_is_rendered_from_a_bundle_that_fails(bundle, tmp_path):
    drop_table(bundle)
    reseal(bundle)
    assert verify(bundle, "--render", tmp_path / "fresh").code == 4
    assert not (tmp_path / "fresh").exists()
