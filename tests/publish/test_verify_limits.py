"""A stranger's small bundle cannot make `verify` hang, or take much memory or disk."""

import gzip
import json
import os
import shutil

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from panelist.flows.verify import verify_within_limits
from panelist.schemas import limits
from panelist.schemas.errors import CheckError, InputError
from panelist.schemas.protocol import hash_of, protocol_of
from panelist.schemas.study import WITHOUT_RULES, Study
from panelist.tasks.publish.verification.verify import check_bundle
from support.publishable import edit, reseal


@pytest.fixture
def bundle(small_bundle, tmp_path):
    return shutil.copytree(small_bundle, tmp_path / "copy")


def refusal(bundle, kind):
    with pytest.raises(kind) as raised:
        verify_within_limits(bundle)
    return str(raised.value)


def change_study(bundle, **changes):
    path = bundle / "record/study.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | changes))
    study = Study.model_validate_json(path.read_bytes(), context=WITHOUT_RULES)
    old, new = json.loads((bundle / "manifest.json").read_bytes()), hash_of(protocol_of(study))
    edit(bundle / "record/run.json", old["protocol_hash"], new)
    reseal(bundle, protocol_hash=new)


def test_the_parts_are_limited_together(bundle):
    part = gzip.compress(b" " * 20_000_000)
    for number in range(1, 41):
        (bundle / f"record/redactions-{number:04}.jsonl.gz").write_bytes(part)
    reseal(bundle)
    assert "unpacks to more than" in refusal(bundle, InputError)


@pytest.mark.parametrize(
    ("name", "size"), [("manifest.json", limits.MANIFEST_BYTES), ("x", limits.BUNDLE_BYTES)]
)
def test_a_huge_file_is_not_read(bundle, name, size):
    with (bundle / name).open("wb") as sparse:
        sparse.truncate(size + 1)
    assert "is larger than" in refusal(bundle, InputError)


def test_the_number_of_files_is_limited(bundle, monkeypatch):
    monkeypatch.setattr(limits, "BUNDLE_FILES", 10)
    assert "more than 10 files" in refusal(bundle, InputError)


@pytest.mark.parametrize("name", ["manifest.json", "record/study.json"])
def test_a_named_pipe_is_not_opened(bundle, name):
    (bundle / name).unlink()
    os.mkfifo(bundle / name)
    assert refusal(bundle, CheckError) == f"{name}: is not a plain file"


def test_deep_folders_are_not_entered(bundle):
    folders = [bundle / ("d/" * depth) for depth in range(1, 1201)]
    for folder in folders:
        folder.mkdir()
    try:
        assert refusal(bundle, CheckError).startswith("d/d/d/d/d: was added")
    finally:
        for folder in reversed(folders):  # pytest cannot remove them
            folder.rmdir()


def test_a_huge_design_in_a_small_study_is_not_laid_out(bundle):
    levels = [f"level{n}" for n in range(100)]
    change_study(bundle, sessions=1000, factors={"one": levels, "two": levels})
    assert "plans 80,000,000 samples, more than" in refusal(bundle, CheckError)


def test_a_table_is_not_read_past_the_rows_that_the_record_gives(bundle):
    table = pq.read_table(path := bundle / "data/axes.parquet")
    many = table.take(pa.repeat(0, 1_000_000))
    with pq.ParquetWriter(path, table.schema) as writer:
        for rows in (table, *[many] * 10):
            writer.write_table(rows)
    reseal(bundle)
    assert refusal(bundle, CheckError).startswith(f"data/axes.parquet: row {len(table) + 1} ")


def parquet_bomb(bundle):
    """256 rows share one entry of a dictionary, which has 20 MB."""
    table = pq.read_table(path := bundle / "data/axes.parquet").take(pa.repeat(0, 256))
    long = pa.DictionaryArray.from_arrays(pa.repeat(0, 256), ["x" * 20_000_000])
    table = table.set_column(table.schema.get_field_index("label"), "label", long)
    pq.write_table(
        table, path, compression="zstd", store_schema=False, dictionary_pagesize_limit=2**30
    )


def json_bomb(bundle):
    (bundle / "record/redactions.jsonl").unlink()
    for number, text in enumerate([b"[", *[b"{}," * 8_000_000] * 3, b"0]\n"], 1):
        (bundle / f"record/redactions-{number:04}.jsonl.gz").write_bytes(gzip.compress(text))


@pytest.mark.slow
@pytest.mark.parametrize("plant", [parquet_bomb, json_bomb])
def test_a_file_that_would_fill_the_memory_is_stopped(bundle, plant):
    plant(bundle)
    reseal(bundle)
    assert "MB of memory, which is past a limit" in refusal(bundle, InputError)


def test_work_that_takes_too_long_is_stopped(bundle, monkeypatch):
    monkeypatch.setattr(limits, "VERIFY_SECONDS", 0)
    monkeypatch.setattr(limits, "VERIFY_SECONDS_PER_MEGABYTE", 0)
    assert "seconds of processor time" in refusal(bundle, InputError)


def test_a_study_that_cannot_be_applied_is_refused_in_its_own_words(bundle):
    def overrun(run):
        raise InputError.at("/scratch/study.json", "answer_key.pattern", "takes too long")

    with pytest.raises(CheckError, match=r"^record/: answer_key\.pattern: takes too long$"):
        check_bundle(bundle, overrun)
