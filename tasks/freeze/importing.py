"""Stores replies that were collected elsewhere as a run's journal."""

import filecmp
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from ...inputs.replies.replies_file import read_replies
from ...schemas.errors import InputError
from ...schemas.study import Study
from ...warehouse.files import replacing
from ...warehouse.records.journal import JournalWriter
from ...warehouse.run_folder import RunFolder

IMPORT_JOURNAL = "panel-imported.jsonl"
_BATCH = 100


@contextmanager
def importing(
    run: RunFolder, study: Study, replies_path: Path, columns: Mapping[str, str] | None
) -> Iterator[None]:
    """Reads the whole file first, and stores it only if the block raises nothing."""
    path = run.journal_dir / IMPORT_JOURNAL
    for left_by_a_kill in run.journal_dir.glob(f".{IMPORT_JOURNAL}.*.draft"):
        left_by_a_kill.unlink()
    with replacing(path) as draft:
        replies = read_replies(replies_path, study, columns=columns)
        with JournalWriter(draft) as journal:
            while batch := list(islice(replies, _BATCH)):
                journal.append(*batch)
        if run.exists and not (path.exists() and filecmp.cmp(draft, path, shallow=False)):
            cause = f"differs from what run {run.id} holds. Import it under another --run-id"
            raise InputError.at(replies_path, "", cause)
        yield
