"""A bundle with a table that is too long for one file, at a limit that a small run passes."""

import csv
import gzip
import random
import shutil

import frictionless
import pyarrow.parquet as pq
import pytest
from playwright.sync_api import expect

from panelist.flows.publishing import publish_run
from panelist.flows.verify import verify
from panelist.schemas import limits
from panelist.schemas.errors import CheckError
from panelist.tasks.publish.packing import pack_lines, packed_json, parts_of, unpack_lines
from support.graded_runs import let_model_grade, verdict
from support.publishable import collected_run, reseal, table_of
from support.studies import benchmark

LIMIT = 150_000


def answer(key):
    words = random.Random(repr(key)).choices(["tax", "annuity", "é", '"so"', "\n", "rate"], k=4000)
    return f"<b>{key.model_id}-{key.item_id}</b> " + " ".join(words)


def grade(run):
    for grader in ("first", "second"):
        let_model_grade(run, grader, verdict(accuracy="meets", scope="meets"))


@pytest.fixture(scope="module")
def sites(tmp_path_factory):
    run = collected_run(tmp_path_factory.mktemp("home"), benchmark(), answer, grade)
    plain, packed = tmp_path_factory.mktemp("plain"), tmp_path_factory.mktemp("packed")
    publish_run(run, plain)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "BUNDLE_FILE_BYTES", LIMIT)
        yield plain, packed, publish_run(run, packed)


def test_parts_are_small_and_hold_what_the_plain_files_do(sites):
    plain, packed, published = sites
    sizes = {path.name: path.stat().st_size for path in packed.rglob("*") if path.is_file()}
    large = [name for name, size in sizes.items() if size > LIMIT]
    assert "report.html" in large
    assert all(
        name.endswith((".html", ".json")) and name in published.warnings[0] for name in large
    )
    assert not [*plain.rglob("*.gz"), *packed.glob("data/attempts*.csv*")]
    assert (packed / "data/models.csv").read_bytes() == (plain / "data/models.csv").read_bytes()
    for name in ("samples", "attempts"):
        parts = sorted(packed.glob(f"data/{name}-*.parquet"))
        assert len(parts) > 1
        assert pq.read_table(parts).to_pylist() == table_of(plain, name)
    texts = []
    for part in sorted(packed.glob("data/samples-*.csv.gz")):
        with gzip.open(part, "rt", encoding="utf-8", newline="") as file:
            texts += [row["text"] for row in csv.DictReader(file)]
    assert texts == [row["text"] for row in table_of(plain, "samples")]
    parts = [gzip.decompress(p.read_bytes()) for p in sorted(packed.glob("record/*/grading-*"))]
    assert b"".join(parts) == (plain / "record/journal/grading.jsonl").read_bytes()
    assert all(part.endswith(b"\n") for part in parts)


def test_it_verifies_however_it_was_packed(sites, tmp_path, monkeypatch):
    bundle = shutil.copytree(sites[1], tmp_path / "copy")
    part = bundle / "data/samples-0002.csv.gz"
    part.write_bytes(gzip.compress(gzip.decompress(part.read_bytes()), 1))
    for kind in ("csv.gz", "parquet"):
        (bundle / f"data/samples-0001.{kind}").rename(bundle / f"data/samples-0000.{kind}")
        (bundle / f"data/samples-0002.{kind}").rename(bundle / f"data/samples-0001.{kind}")
        (bundle / f"data/samples-0000.{kind}").rename(bundle / f"data/samples-0002.{kind}")
    reseal(bundle)
    monkeypatch.setattr("panelist.tasks.publish.packing._LEVEL", 9)
    assert verify(bundle).checked.pages
    monkeypatch.chdir(bundle)
    report = frictionless.validate("datapackage.json")
    assert report.flatten(["type", "message"]) == []
    rows = [task.stats.get("rows") or 0 for task in report.tasks if task.name.startswith("samples")]
    assert sum(rows) == 8


def test_edited_missing_and_unread_parts_are_named(sites, tmp_path):
    bundle = shutil.copytree(sites[1], tmp_path / "copy")
    part = bundle / "data/samples-0002.csv.gz"
    part.write_bytes(gzip.compress(gzip.decompress(part.read_bytes()).replace(b"tax", b"fee", 1)))
    (bundle / "data/samples-0001.parquet").write_bytes(part.read_bytes()[:99])
    (bundle / "data/attempts-0002.parquet").unlink()
    (bundle / "browse/replies-0.js").write_bytes(
        b'received("replies-0 0",\n%s);\n' % packed_json(b"[]")
    )
    unread = ["record/journal/panel.jsonl", "record/journal/panel-0009.jsonl.gz"]
    for path in unread:
        (bundle / path).touch()
    reseal(bundle)
    with pytest.raises(CheckError) as raised:
        verify(bundle)
    found = {problem.file: problem.place for problem in raised.value.problems}
    assert found["data/samples-0002.csv.gz"].endswith("column text")
    named = {"data/samples-0001.parquet", "data/attempts-0002.parquet", "browse/replies-0.js"}
    assert found.keys() >= {*named, *unread}


def test_a_long_line_is_cut_and_an_overlong_part_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "BUNDLE_FILE_BYTES", 10)
    (path := tmp_path / "panel.jsonl").write_bytes(content := b"ab\n" + b"c" * 20 + b"\nd\n")
    pack_lines(path)
    with (tmp_path / "joined").open("wb", buffering=0) as joined:
        unpack_lines(path, joined)
        assert (len(parts_of(path)), (tmp_path / "joined").read_bytes()) == (4, content)
        parts_of(path)[1].write_bytes(gzip.compress(b"x" * 11))
        with pytest.raises(ValueError, match=r"panel-0002\.jsonl\.gz cannot be unpacked"):
            unpack_lines(path, joined)


def test_its_pages_read_the_packed_data_and_link_the_parts(page, sites):
    site = sites[1]
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(f"{site.as_uri()}/transcripts.html#q=<b>b-q3")
    expect(page.locator("#found")).to_have_text("1 of 8 samples")
    page.get_by_text("as on the wire").click()
    expect(page.locator("details:not(.prompt) pre")).to_have_count(6)
    assert 'href="data.html#samples"' in (site / "transcripts.html").read_text("utf-8")
    page.goto(f"{site.as_uri()}/data.html")
    links = page.eval_on_selector_all("#samples a", "all => all.map(a => a.getAttribute('href'))")
    assert sorted(site / link for link in links) == sorted(site.glob("data/samples*"))
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
