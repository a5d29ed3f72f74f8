"""Generates the command reference from the commands' definitions.

After changing one: python -m panelist.cli.reference docs/reference/commands.md
"""

import sys
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import Any

from typer.main import get_command

from .main import app

_START = "<!-- Below: python -m panelist.cli.reference docs/reference/commands.md -->"
# The page describes these once, above the generated part.
_COMMON = ("--home", "--json")


def with_reference(page: str) -> str:
    return "\n\n".join([page.partition(_START)[0] + _START, *_entries(get_command(app))]) + "\n"


def _entries(command: Any, *path: str) -> Iterator[str]:
    if subcommands := getattr(command, "commands", None):
        for name, subcommand in subcommands.items():
            yield from _entries(subcommand, *path, name)
        return
    given = [p for p in command.params if p.param_type_name == "argument"]
    arguments = [p.metavar if p.required else f"[{p.metavar}]" for p in given]
    options = [p for p in command.params if p.param_type_name == "option"]
    usage = [_flag(option) if option.required else f"[{_flag(option)}]" for option in options]
    lines = [f"## {' '.join(path)}", "", f"    {' '.join(['panelist', *path, *arguments, *usage])}"]
    lines += ["", " ".join(command.help.split())]
    if own := [option for option in options if option.opts[0] not in _COMMON]:
        lines += ["", *(f"- `{option.opts[0]}`: {option.help}" for option in own)]
    yield "\n".join(lines)


def _flag(option: Any) -> str:
    if option.is_flag:
        return str(option.opts[0])
    choices = "|".join(type(option.default)) if isinstance(option.default, StrEnum) else None
    return f"{option.opts[0]} {option.metavar or choices or option.name.upper()}"


if __name__ == "__main__":
    page_path = Path(sys.argv[1])
    page_path.write_text(with_reference(page_path.read_text(encoding="utf-8")), encoding="utf-8")
