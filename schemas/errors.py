"""Defines errors that reach users as a message and an exit code, without a traceback."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from os import PathLike
from typing import Any, Self

MOST_PROBLEMS_SHOWN = 50


class PanelistError(Exception):
    exit_code = 1


@dataclass(frozen=True)
class Problem:
    file: str
    place: str
    cause: str
    # The number of a table's row, for sorting.
    row: int = field(default=0, compare=False)

    def __str__(self) -> str:
        return ": ".join(part for part in (self.file, self.place, self.cause) if part)


class _ProblemList(PanelistError):
    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = list(problems)
        lines = [str(problem) for problem in self.problems[:MOST_PROBLEMS_SHOWN]]
        if len(self.problems) > MOST_PROBLEMS_SHOWN:
            lines.append(f"... and {len(self.problems) - MOST_PROBLEMS_SHOWN} more")
        super().__init__("\n".join(lines))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.problems,)

    @classmethod
    def at(cls, file: str | PathLike[str], place: str, cause: str) -> Self:
        return cls([Problem(str(file), place, cause)])


class InputError(_ProblemList):
    """Something that the user gave is wrong. Nothing was spent."""

    exit_code = 2


class CheckError(_ProblemList):
    """A quality gate, or the check of a bundle, failed."""

    exit_code = 4


class StorageError(PanelistError):
    """A disk cannot be written to, or memory ran out. What the home already holds is intact."""

    exit_code = 3


class StoppedError(PanelistError):
    """A command was cut short by something other than its input. What it stored is intact."""

    exit_code = 3
