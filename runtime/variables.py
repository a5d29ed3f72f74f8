"""Finding out which environment variables a library reads."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from .shared import Shared
from .shortcuts import replaced

_read: set[str] = set()


def variables_read() -> list[str]:
    """The names that were looked up inside `noting_variables`, whether or not they were set."""
    return sorted(_read.copy())


@Shared
@contextmanager
def noting_variables() -> Iterator[None]:
    # Every look-up in `os.environ` encodes its name with this function.
    encode = os.environ.encodekey

    def noted(name: str) -> Any:
        # A walk through all variables says nothing of which one matters.
        if sys._getframe(2).f_code.co_name != "__iter__":
            _read.add(name)
        return encode(name)

    with replaced(os.environ, "encodekey", noted):
        yield
