"""The corrections in a run's journal, and the readings that they give."""

from collections.abc import Iterator, Sequence

from ...prompts.masking import without_private_names
from ...schemas.journal import Correction, key_of
from ...schemas.samples import SampleKey
from ...schemas.study import Study
from ...schemas.text import dump_json
from ...warehouse.files import write_durably
from ...warehouse.parquet import Row
from ...warehouse.run_folder import RunFolder
from .formats.choice import choosing
from .formats.key import scored_choice
from .methods import rules_of
from .reading import Asked, Reading

# The `reason` of a sample that a correction gives no answer.
CORRECTED = "corrected"


def corrections_of(run: RunFolder) -> dict[SampleKey, list[Correction]]:
    """Each sample's corrections in order. The last one stands."""
    found: dict[SampleKey, list[Correction]] = {}
    for record in run.journal("corrections*"):
        if record["kind"] == "correction":
            found.setdefault(key_of(record), []).append(record)
    return found


def store(run: RunFolder, corrections: Sequence[Correction]) -> None:
    """Adds a whole file to the journal, so that a kill leaves all of them or none."""
    stored = run.journal_dir.glob("corrections-[0-9][0-9][0-9][0-9][0-9][0-9].jsonl")
    number = max((int(path.stem[-6:]) for path in stored), default=0) + 1
    lines = b"".join(dump_json(correction) + b"\n" for correction in corrections)
    write_durably(run.journal_dir / f"corrections-{number:06}.jsonl", lines)


def given_reading(asked: Asked, option_id: str | None, answer: str | None) -> Reading | None:
    """The reading of a reply that gives this option or answer; None if it can give neither."""
    if option := next((one for one in asked.options if one.id == option_id), None):
        return scored_choice(choosing(option), asked.key) if asked.key else choosing(option)
    return None if answer is None else rules_of(asked.method).reading_of_answer(answer, asked)


def reading_in(correction: Correction, asked: Asked) -> Reading:
    given = given_reading(asked, correction["option_id"], correction["answer"])
    status = correction["status"]
    return given or Reading(status, None if status == "answered" else CORRECTED)


def history_rows(
    study: Study, corrections: Sequence[Correction], asked: Asked, before: Reading, read_by: str
) -> Iterator[Row]:
    """One sample's corrections, each with the reading that it replaced."""
    for number, correction in enumerate(corrections, 1):
        after = reading_in(correction, asked)
        yield {
            **key_of(correction)._asdict(),
            **{f"{name}_before": value for name, value in before._asdict().items()},
            **{f"{name}_after": value for name, value in after._asdict().items()},
            "number": number,
            "stands": number == len(corrections),
            "read_by_before": None if before.status == "pending" else read_by,
            "reason": without_private_names(study, correction["reason"]),
            "corrected_at": correction["saved_at"],
        }
        before, read_by = after, "correction"
