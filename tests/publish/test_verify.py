import shutil

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from panelist.flows.publishing import publish_run
from panelist.flows.verify import verify
from panelist.schemas.errors import CheckError
from panelist.tasks.publish import verify as verifying
from support.publishable import collected_run, edit, rated, reseal
from support.studies import survey


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    home, site = tmp_path_factory.mktemp("home"), tmp_path_factory.mktemp("site")
    for run_id in ("earlier", "r1"):
        run = collected_run(
            home, survey(), lambda key: rated(int(key.item_id == "s2")), run_id=run_id
        )
    publish_run(run, site)
    shutil.rmtree(home)
    return site


@pytest.fixture
def bundle(original, tmp_path):
    return shutil.copytree(original, tmp_path / "copy")


def problems_of(bundle):
    with pytest.raises(CheckError) as raised:
        verify(bundle)
    return {problem.file: f"{problem.place}: {problem.cause}" for problem in raised.value.problems}


def rewrite(path, change=lambda table: table):
    pq.write_table(change(pq.read_table(path)), path, compression="none")


def test_a_bundle_needs_no_home_even_for_its_comparison(bundle, monkeypatch):
    monkeypatch.chdir(bundle)
    (bundle / ".DS_Store").touch()
    assert verify(bundle.relative_to(bundle)).unchecked == []
    assert 'id="changes"' in (bundle / "report.html").read_text("utf-8")


def test_changed_added_and_removed_files_are_named(bundle):
    edit(bundle / "report.html", "A small survey", "A big survey")
    (bundle / "data" / ".extra").touch()
    (bundle / "data" / "cells.csv").unlink()
    (bundle / "index.html").rename(bundle.parent / "outside.html")
    (bundle / "index.html").symlink_to(bundle.parent / "outside.html")
    assert {file: cause.split(": ")[1] for file, cause in problems_of(bundle).items()} == {
        "report.html": "was changed",
        "data/.extra": "was added",
        "data/cells.csv": "was removed",
        "index.html": "is not a plain file",
    }


def test_no_page_hides_in_a_folder_with_an_overlooked_name(bundle):
    for folder in (".git", "data/.git", "Thumbs.db"):
        (bundle / folder).mkdir()
        (bundle / folder / "report.html").touch()
    assert problems_of(bundle).keys() == {"data/.git/report.html", "Thumbs.db/report.html"}


def test_edits_fail_although_their_hashes_were_updated(bundle):
    edit(bundle / "report.html", "+1.3", "+9.3")
    edit(bundle / "browse" / "replies-0.js", "Because", "Despite")
    edit(bundle / "data" / "axis_scores.csv", "1.25", "1.2501")
    edit(bundle / "data" / "cells.jsonl", '"median":0.0', '"median":2.0,"median":0.0')
    edit(bundle / "data" / "items.jsonl", "{", "[")
    rewrite(bundle / "data" / "samples.parquet", lambda table: table.slice(0, 23))
    rewrite(
        bundle / "data" / "cells.parquet", lambda t: t.set_column(5, "median", pa.array([2.0] * 8))
    )
    (bundle / "data" / "contrasts.csv").unlink()
    (bundle / "record" / "offer.html").write_text("<p>")
    (bundle / "record" / "offer.json").write_text("{}")
    reseal(bundle)
    found = problems_of(bundle)
    assert found.pop("data/axis_scores.csv").startswith(
        "row 1 (model a, axis tax, framing plain), column score: has '1.2501', but"
    )
    assert found.pop("data/cells.parquet").startswith(
        "row 1 (model a, item s1, framing plain), col"
    )
    assert found.pop("data/samples.parquet").startswith("row 24: has no row")
    assert "+9.3" in found.pop("report.html")
    assert found.keys() >= {
        *("browse/replies-0.js", "data/cells.jsonl", "data/items.jsonl"),
        *("data/contrasts.csv", "record/offer.html", "record/offer.json"),
    }


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("Because", "Despite", "(model a, item s1, framing plain, session 1), column rationale"),
        ('{"kind"', '{"reservation":"moves no figure","kind"', ""),
    ],
)
def test_an_edited_transcript_fails_and_is_named(bundle, old, new, named):
    edit(bundle / "record" / "journal" / "panel.jsonl", old, new)
    reseal(bundle)
    found = problems_of(bundle)
    assert "was changed" in found["record/journal/panel.jsonl"]
    assert named in found.get("data/samples.csv", "")


@pytest.mark.parametrize(
    ("path", "old", "new", "named"),
    [
        ("record/study.json", "Statement 1.", "Statement one.", "record/study.json"),
        ("record/run.json", "{", "[", "record/"),
        ("record/journal/panel.jsonl", '"role":"panel"', '"role":7', "record/journal/panel.jsonl"),
    ],
)
def test_a_broken_record_is_a_failure_and_no_crash(bundle, path, old, new, named):
    edit(bundle / path, old, new)
    reseal(bundle)
    assert named in problems_of(bundle)


def test_a_broken_journal_line_is_named_from_the_bundles_top(bundle):
    edit(bundle / "record/journal/panel.jsonl", "{", "[")
    reseal(bundle)
    assert problems_of(bundle) == {"record/journal/panel.jsonl": "line 1: is not a journal record"}


def test_another_library_or_processor_may_write_the_same_table_otherwise(bundle):
    rewrite(bundle / "data" / "samples.parquet")
    edit(bundle / "data" / "axis_scores.csv", "1.25", "1.2500000000000002")
    reseal(bundle)
    assert verify(bundle).warnings == []


@pytest.mark.parametrize(
    "fields",
    [{"release": "0.0.9"}, {"release": "0.2.0+"}, {"release": "99.0"}, {"method_version": 0}],
)
def test_the_manifest_cannot_switch_a_check_off(bundle, fields):
    reseal(bundle, **fields)
    assert problems_of(bundle).keys() == {"manifest.json"}


def test_a_later_release_checks_the_tables_and_names_the_one_for_the_pages(bundle, monkeypatch):
    made_by = verifying.RELEASE
    monkeypatch.setattr(verifying, "RELEASE", "99.0.0")
    edit(bundle / "report.html", "<main", "<main data-older")
    rewrite(bundle / "data" / "cells.parquet", lambda table: table.drop_columns("judged"))
    reseal(bundle)
    result = verify(bundle)
    assert result.unchecked == ["report.html"]
    assert f"panelist {made_by}" in result.warnings[0]
    edit(bundle / "data" / "axis_scores.csv", "1.25", "9.25")
    reseal(bundle)
    assert problems_of(bundle).keys() == {"data/axis_scores.csv"}
