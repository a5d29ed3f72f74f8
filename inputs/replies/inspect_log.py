"""Reads the replies in a log of Inspect AI, as `.eval` or as JSON."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

from ...schemas import limits
from ...schemas.errors import InputError
from .logged_replies import BLOCKED, Log, LoggedReply, text_in

if sys.version_info >= (3, 14):
    import zipfile
else:  # Inspect compresses with Zstandard
    from backports.zstd import zipfile

_HEADERS = ("header.json", "_journal/start.json")
# Inspect's words for why a reply ended, where providers have another.
_FINISH_REASONS = {"max_tokens": "length", "model_length": "length", "unknown": None}
# Inspect writes this itself, in place of a reply that Anthropic blocked.
_BLOCK_NOTICE = "Sorry, but I am unable to help with that request."


def is_eval_archive(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return not set(_HEADERS).isdisjoint(archive.namelist())
    except zipfile.BadZipFile:
        return path.suffix == ".eval"


def is_inspect_log(document: dict[str, Any]) -> bool:
    return isinstance(document.get("eval"), dict) and "model" in document["eval"]


def archive_log(path: Path) -> Log:
    with _opened(path) as (_, header):
        return _log(header, _archive_replies(path))


def inspect_log(document: dict[str, Any]) -> Log:
    model, samples = document["eval"]["model"], document.get("samples") or ()
    return _log(document, (reply for sample in samples for reply in _replies(model, sample)))


def _log(header: dict[str, Any], replies: Iterator[LoggedReply]) -> Log:
    """Builds a log from its header. A retry has the task id of the log that it replaces."""
    task = header["eval"]
    created = datetime.fromisoformat(task["created"]).timestamp() if task.get("created") else 0
    task_key = (str(task["task_id"]), str(task["model"])) if task.get("task_id") else None
    return Log(replies, task_key, (created, header.get("status") == "success"))


@contextmanager
def _opened(path: Path) -> Iterator[tuple[zipfile.ZipFile, dict[str, Any]]]:
    """Yields the archive and its header."""
    try:
        with zipfile.ZipFile(path) as archive:
            if any(entry.file_size > limits.LOG_BYTES for entry in archive.infolist()):
                raise InputError.at(path, "", "has an entry that is too large to read")
            names = archive.namelist()
            yield archive, json.loads(archive.read(next(n for n in _HEADERS if n in names)))
    except (InputError, MemoryError):
        raise
    except Exception as error:  # each decompressor has errors of its own
        raise InputError.at(path, "", f"is a damaged Inspect log ({error!r})") from None


def _archive_replies(path: Path) -> Iterator[LoggedReply]:
    """Yields the replies, one sample at a time. An interrupted log has the finished ones."""
    with _opened(path) as (archive, header):
        # A sample that was run again is stored again, and reading its name gives the last one.
        for name in sorted({name for name in archive.namelist() if name.startswith("samples/")}):
            yield from _replies(header["eval"]["model"], json.loads(archive.read(name)))


def _replies(model: str, sample: dict[str, Any]) -> Iterator[LoggedReply]:
    """Yields each turn's reply. A failed call has none, so its sample is not imported."""
    if sample.get("invalidation"):
        return
    messages, attachments = sample["messages"], sample.get("attachments") or {}
    system, turns, unanswered = list[str](), list[str](), list[str]()
    for message, following in zip(messages, [*messages[1:], {"role": "user"}], strict=False):
        role, text = message["role"], text_in(message["content"], attachments)
        if role in ("system", "user"):
            (system if role == "system" else unanswered).append(text)
        elif role == "assistant" and message.get("source") == "input":
            unanswered = []  # a worked example, which the model did not write
        elif role == "assistant" and following["role"] in ("user", "system") and unanswered:
            turns.append("\n\n".join(unanswered))
            unanswered = []
            output = _output_of(sample, message)
            reason = (output.get("choices") or [{}])[0].get("stop_reason")
            if reason == BLOCKED or (reason is None and text == _BLOCK_NOTICE):
                text, reason = "", BLOCKED
            elif output.get("error") or (reason == "model_length" and not output.get("usage")):
                return  # the text is the provider's error message
            yield LoggedReply(
                place=f"sample {sample['id']}, epoch {sample['epoch']}",
                model_names=(model,),
                id=str(sample["id"]),
                fields=sample.get("metadata") or {},
                system_prompt="\n".join(system),
                prompts=tuple(turns),
                session=sample["epoch"],
                text=text,
                finish_reason=_FINISH_REASONS.get(reason or "", reason),
                disclosed_model=message.get("model") or output.get("model"),
                collected_at=sample.get("completed_at"),
                choices=tuple(text_in(one, attachments) for one in sample.get("choices") or ()),
            )


def _output_of(sample: dict[str, Any], message: dict[str, Any]) -> dict[str, Any]:
    """Returns the output of the call that gave this message. Earlier turns' are in `events`."""
    if message is sample["messages"][-1]:
        return sample.get("output") or {}
    for event in sample.get("events") or () if message.get("id") else ():
        output: dict[str, Any] = event["output"] if event.get("event") == "model" else {}
        if any(one["message"].get("id") == message["id"] for one in output.get("choices") or ()):
            return output
    return {}
