"""Shows progress in a notebook. IPython is there already, so panelist does not depend on it."""

import sys
from functools import cache
from typing import Any


def show_in_notebook(content: object) -> None:
    """Shows the content in the running cell, in place of what this function showed there before."""
    _display_of(sys.modules["IPython"].get_ipython().execution_count).update(content)


@cache
def _display_of(cell: int) -> Any:
    return sys.modules["IPython.display"].display({"text/plain": ""}, raw=True, display_id=True)
