"""Prints the commands' output. Results go to stdout; progress, warnings and errors to stderr.

Commands let a PanelistError rise: `main` prints it and exits with its code.
"""

import json
import re
import sys
from collections.abc import Mapping
from typing import Any

from ..runtime.streams import SafeStream, discard
from ..schemas.text import storable

# Text from models and providers must not be able to steer the terminal.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    return _CONTROL.sub(lambda match: f"\\x{ord(match[0]):02x}", storable(text))


def show(result: Mapping[str, Any], *, as_json: bool, text: str | None = None) -> None:
    """Prints the result as JSON, or else `text`, or else a `key: value` line for each key."""
    if as_json:
        text = json.dumps(result, default=str)
    else:
        text = printable(_as_lines(result) if text is None else text)
    try:
        print(text, flush=True)
    except BrokenPipeError:  # the exit code still says how the work went
        discard(sys.stdout)


def say(message: str) -> None:
    SafeStream(sys.stderr).write(printable(message) + "\n")


def say_if_watched(message: str) -> None:
    """Prints a notice during a slow start, but only on a terminal."""
    if SafeStream(sys.stderr).isatty():
        say(message)


def _as_lines(result: Mapping[str, Any]) -> str:
    shown = {key: value for key, value in result.items() if value not in (None, [], {})}
    if "findings" in shown:
        shown["findings"] = [finding["text"] for finding in shown["findings"]]
    return "\n".join(f"{key}: {_as_words(value)}" for key, value in shown.items())


def _as_words(value: Any) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{key} {_as_words(entry)}" for key, entry in value.items())
    if isinstance(value, list):
        return "".join(f"\n  {_as_words(entry)}" for entry in value)
    return f"{value:.6g}" if isinstance(value, float) else str(value)
