import gzip
import json
import re
import shutil
import subprocess
import sys
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from panelist.flows.publishing import publish_run
from panelist.flows.verify import verify
from panelist.schemas import limits
from panelist.schemas.errors import CheckError, InputError
from panelist.schemas.protocol import hash_of, protocol_of
from panelist.schemas.study import Study
from panelist.schemas.versions import RELEASE
from panelist.tasks.publish.manifest import digest_of
from panelist.tasks.publish.verification.download import download_bundle
from panelist.warehouse.records.journal import JournalWriter
from support.graded_runs import attempt, calls_of
from support.publishable import collected_run, edit, files_holding, reseal
from support.studies import benchmark


@pytest.fixture
def bundle(small_bundle, tmp_path):
    return shutil.copytree(small_bundle, tmp_path / "copy")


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
    reseal(bundle)
    found = problems_of(bundle)
    assert found.pop("data/axis_scores.csv").startswith(
        "row 1 (model a, axis tax, framing plain), column score: has '1.2501', but"
    )
    assert found.pop("data/cells.parquet").startswith(
        "row 1 (model a, item s1, framing plain), col"
    )
    assert found.pop("data/samples.parquet").startswith("row 24 (model b, item s4,")
    assert "+9.3" in found.pop("report.html")
    assert found.keys() >= {
        *("browse/replies-0.js", "data/cells.jsonl", "data/items.jsonl"),
        "data/contrasts.csv",
    }
    (bundle / "record" / "offer.html").write_text("<p>")
    (bundle / "record" / "offer.json").write_text("{}")
    reseal(bundle)
    assert problems_of(bundle).keys() >= {"record/offer.html", "record/offer.json"}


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
    for path in (*bundle.glob("data/*"), *bundle.glob("excel/*")):
        change_rows(path, lambda rows: rows[::-1])
    reseal(bundle)
    assert verify(bundle).warnings == []


def change_rows(path, change):
    """The survey's texts have no line breaks, so each line is a row."""
    if path.suffix == ".parquet":
        rewrite(path, lambda t: pa.Table.from_pylist(change(t.to_pylist()), t.schema))
    else:
        lines, header = path.read_bytes().splitlines(keepends=True), path.suffix == ".csv"
        path.write_bytes(b"".join([*lines[:header], *change(lines[header:])]))


def test_each_row_must_be_there_as_often_as_the_record_gives_it(bundle):
    changes = {
        "samples": lambda rows: [rows[1], *rows[1:]],
        "cells": lambda rows: [*rows, rows[0]],
        "items": lambda rows: rows[:0:-1],
    }
    paths = {path: how for name, how in changes.items() for path in bundle.glob(f"data/{name}.*")}
    for path, change in paths.items():
        change_rows(path, change)
    reseal(bundle)
    assert problems_of(bundle).keys() == {f"data/{path.name}" for path in paths}


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"release": "0.0.9"}, "there is no release"),
        ({"release": "0.1.1"}, "there is no release"),
        ({"release": f"{RELEASE}+"}, "there is no release"),
        ({"release": None}, "there is no release"),
        ({"release": "0.1.0", "method_version": 1}, "record/run.json"),
        ({"method_version": 0}, "does not know"),
        ({"method_version": True}, "does not know"),
        ({"bundle_format": 0}, "does not write"),
        ({"bundle_format": 99, "signature": "x"}, "Upgrade panelist"),
        ({"release": "99.0.0", "signature": "x", "files": []}, "Upgrade panelist"),
    ],
)
def test_the_manifest_cannot_switch_a_check_off(bundle, fields, cause):
    edit(bundle / "report.html", "+1.3", "+9.3")
    reseal(bundle, **fields)
    assert cause in problems_of(bundle)["manifest.json"]


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [("method_version", 99, "Upgrade"), ("release", "99.0.0", "Upgrade"), ("release", "0", "no")],
)
def test_the_records_versions_are_read_before_its_other_keys(bundle, key, value, cause):
    (bundle / "record/run.json").write_text(
        json.dumps({"release": RELEASE, "method_version": 1, key: value})
    )
    reseal(bundle)
    assert cause in problems_of(bundle)["record/run.json"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Statement 1.", "Statement 1. Agree.", "other messages"),
        ('"model\\": \\"a', '"model\\": \\"z', "another model"),
        ('"model\\"', '"seed\\": 1, \\"model\\"', "other settings"),
    ],
)
def test_a_request_that_is_not_the_protocols_fails_whatever_the_gate_said(bundle, old, new, cause):
    edit(bundle / "record/journal/panel.jsonl", old, new)
    reseal(bundle)
    found = problems_of(bundle)["record/journal/panel.jsonl"]
    assert found.startswith("line 1 (model a, item s1, framing plain, session 1): the request")
    assert cause in found


def test_everything_of_this_release_is_checked_with_no_large_library(bundle):
    script = f"""import sys, pathlib
from panelist.flows.verify import verify
print(verify(pathlib.Path({str(bundle)!r})).checked)
print([name for name in ("great_expectations", "prefect", "litellm") if name in sys.modules])"""
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed.splitlines() == ["hashes=True figures=True pages=True", "[]"]


def test_a_bundle_of_this_release_is_rendered_to_the_same_digest(bundle, tmp_path):
    result = verify(bundle, tmp_path / "fresh")
    assert digest_of(tmp_path / "fresh") == result.digest


@pytest.mark.parametrize("place", [".", "fresh", ".."])
def test_rendering_never_touches_the_bundle_that_is_checked(bundle, place):
    with pytest.raises(InputError, match="Name a folder outside it"):
        verify(bundle, bundle / place)


@pytest.mark.parametrize("prompt", ["{{ item.text * 9 }}", "{{ cycler.__init__() }}"])
def test_a_template_that_no_study_file_may_have_is_not_rendered(bundle, prompt):
    edit(bundle / "record/study.json", "{{ item.text }}", prompt)
    study = Study.model_validate_json((bundle / "record/study.json").read_bytes())
    reseal(bundle, protocol_hash=hash_of(protocol_of(study)))
    assert problems_of(bundle)["record/study.json"].startswith("framings[plain]: ")


def test_a_blind_pass_that_broke_off_is_withheld_too(home, tmp_path):
    def break_off(run):
        broken = attempt("first", calls_of(run, "first")[0], None)
        with JournalWriter(run.journal_dir / "grading-first.jsonl") as journal:
            journal.append(broken | {"http_status": 200, "response": '{"content": "HALF-A-PASS'})

    run = collected_run(home, benchmark(), lambda key: "An answer.", break_off)
    published = publish_run(run, tmp_path / "site")
    assert files_holding(run.journal_dir, "HALF-A-PASS")
    assert files_holding(tmp_path / "site", "HALF-A-PASS") == []
    assert published.redactions == {"blind": 1}
    assert verify(tmp_path / "site").checked.pages


@pytest.fixture
def host(bundle):
    """Serves the bundle at `address`. `moved` maps paths to where they redirect."""

    class Handler(SimpleHTTPRequestHandler):
        def __init__(self, *args):
            super().__init__(*args, directory=bundle.parent)

        def do_GET(self):
            server.asked.append(self.path)
            if self.path not in server.moved:
                return super().do_GET()
            self.send_response(302)
            self.send_header("Location", server.moved[self.path])
            return self.end_headers()

        def end_headers(self):
            if self.path.endswith(".gz"):
                self.send_header("Content-Encoding", "gzip")
            super().end_headers()

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.moved = [], {}
        server.address = f"http://127.0.0.1:{server.server_port}/{bundle.name}/"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_a_served_bundle_verifies_by_its_address(bundle, host):
    assert f"panelist {RELEASE} made this site" in (bundle / "index.html").read_text("utf-8")
    host.moved["/copy/index.html"] = "/copy/"
    result = verify(f"{host.address}report.html#method")
    assert (result.digest, result.unchecked) == (digest_of(bundle), [])
    edit(bundle / "report.html", "A small survey", "A big survey")
    (bundle / "data" / "cells.csv").unlink()
    assert "report.html" in problems_of(f"{host.address}report".removeprefix("http://"))
    assert problems_of(host.address.rstrip("/")).keys() == {"report.html", "data/cells.csv"}


@pytest.mark.skipif(not shutil.which("wget"), reason="needs wget on the PATH")
def test_following_the_links_copies_every_file(bundle, host, tmp_path):
    (bundle.parent / "robots.txt").write_text("User-agent: *\nDisallow: /\n")
    recipe = re.search("(wget .*) ADDRESS", (bundle / "index.html").read_text("utf-8"))[1].split()
    options = ["-q", "--no-proxy", "-nH", "-P", tmp_path / "got"]
    subprocess.run([*recipe, *options, f"{host.address}?utm_source=x"], check=True)
    copy = tmp_path / "got" / "copy"
    assert contents_of(copy).items() > contents_of(bundle).items()
    shutil.copy(bundle.parent / "robots.txt", copy)
    assert verify(copy).digest == digest_of(bundle)
    edit(copy / "index.html?utm_source=x", "A small survey", "A big survey")
    assert problems_of(copy).keys() == {"index.html?utm_source=x"}


def test_a_part_stays_packed_if_its_host_calls_that_an_encoding(bundle, host, tmp_path):
    (bundle / "part.gz").write_bytes(gzip.compress(b"rows"))
    reseal(bundle)
    download_bundle(host.address, tmp_path / "got")
    assert contents_of(tmp_path / "got") == contents_of(bundle)


def contents_of(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.mark.parametrize("to", ["/other/x", "/copy2/x", "/copy/%2e%2e/x", "//localhost:{}/copy/x"])
def test_a_redirect_to_another_place_is_not_followed(host, to):
    host.moved["/copy/manifest.json"] = to.format(host.server_port)
    with pytest.raises(InputError, match="outside the address"):
        verify(host.address)
    assert host.asked == ["/copy/manifest.json"]


@pytest.mark.parametrize("path", ["../x", "/x", "a/../../x", "x?y", "%2e%2e/x", "manifest.json/x"])
def test_only_a_path_inside_the_bundle_is_fetched(bundle, host, path):
    reseal(bundle, files={path: "0"})
    assert "is not a path in a bundle" in problems_of(host.address)["manifest.json"]
    assert host.asked == ["/copy/manifest.json"]


@pytest.mark.parametrize("limit", ["MANIFEST_BYTES", "BUNDLE_BYTES", "BUNDLE_FILES"])
def test_a_download_stops_at_its_limits(host, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 10)
    with pytest.raises(InputError, match="Download the bundle yourself"):
        verify(host.address)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"DOWNLOAD_BYTES_PER_SECOND": -1}, "too slowly"),
        ({"UNPACKED_BYTES": 0, "UNPACKED_RATIO": 0}, "unpacks to more"),
    ],
)
def test_a_download_stops_if_it_drips_or_inflates(host, monkeypatch, changes, cause):
    for name, value in changes.items():
        monkeypatch.setattr(limits, name, value)
    with pytest.raises(InputError, match=cause):
        verify(host.address)


def test_an_address_without_a_bundle_is_bad_input(host):
    causes = {f"{host.address}browse/": "is not a bundle", "http://": "not a web address"}
    for address, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            verify(address)
