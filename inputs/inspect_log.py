"""The replies in a log of Inspect AI, as `.eval` or as JSON."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..schemas import limits
from ..schemas.errors import InputError
from .logged_replies import LoggedReply, text_in

if sys.version_info >= (3, 14):
    import zipfile
else:  # Inspect compresses with Zstandard
    from backports.zstd import zipfile

_HEADERS = ("header.json", "_journal/start.json")
# Inspect's words for why a reply ended, where providers have another.
_FINISH_REASONS = {"max_tokens": "length", "model_length": "length", "unknown": None}


def is_eval_archive(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return not set(_HEADERS).isdisjoint(archive.namelist())
    except zipfile.BadZipFile:
        return path.suffix == ".eval"


def is_inspect_log(document: dict[str, Any]) -> bool:
    return isinstance(document.get("eval"), dict) and "model" in document["eval"]


def archive_replies(path: Path) -> Iterator[LoggedReply]:
    """One sample is in memory at a time. A log that was cut short has those that ended."""
    try:
        with zipfile.ZipFile(path) as archive:
            # A sample that was run again is stored again, and the last one stands.
            entries = {entry.filename: entry for entry in archive.infolist()}
            if any(entry.file_size > limits.LOG_BYTES for entry in entries.values()):
                raise InputError.at(path, "", "has an entry that is too large to read")
            header = json.loads(archive.read(next(filter(entries.get, _HEADERS))))
            for name in sorted(name for name in entries if name.startswith("samples/")):
                yield from _replies(header["eval"]["model"], json.loads(archive.read(name)))
    except InputError:
        raise
    except MemoryError:
        raise
    except Exception as error:  # each decompressor has errors of its own
        raise InputError.at(path, "", f"is a damaged Inspect log ({error!r})") from None


def inspect_replies(document: dict[str, Any]) -> Iterator[LoggedReply]:
    for sample in document.get("samples") or ():
        yield from _replies(document["eval"]["model"], sample)


def _replies(model: str, sample: dict[str, Any]) -> Iterator[LoggedReply]:
    """Each turn's reply. A call that failed left none, and its sample counts as not imported."""
    attachments, output = sample.get("attachments") or {}, sample.get("output") or {}
    said: dict[str, list[str]] = {"system": [], "user": []}
    messages = sample["messages"]
    for message, following in zip(messages, [*messages[1:], {"role": "user"}], strict=True):
        text = text_in(message["content"])
        if text.startswith("attachment://"):
            text = attachments[text.removeprefix("attachment://")]
        if message["role"] in said:
            said[message["role"]].append(text)
        elif message["role"] == "assistant" and message.get("source") == "input":
            said["user"] = said["user"][:-1]  # a worked example, which the model did not write
        elif message["role"] == "assistant" and following["role"] == "user" and said["user"]:
            choices = output.get("choices") if message is messages[-1] else None
            reason = choices[0].get("stop_reason") if choices else None
            yield LoggedReply(
                place=f"sample {sample['id']}, epoch {sample['epoch']}",
                model_names=(model,),
                id=str(sample["id"]),
                fields=sample.get("metadata") or {},
                system_prompt="\n".join(said["system"]),
                prompts=tuple(said["user"]),
                session=sample["epoch"],
                text=text,
                finish_reason=_FINISH_REASONS.get(reason or "", reason),
                disclosed_model=message.get("model") or output.get("model"),
                collected_at=sample.get("completed_at"),
            )
