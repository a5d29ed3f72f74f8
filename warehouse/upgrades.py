"""Numbered steps that bring a home of an earlier format up to date.

A new column or view needs none, since readers take what is missing as null. Any other change to
what is stored adds a step here, and raises `HOME_FORMAT`.
"""

import json
from collections.abc import Callable

from ..schemas.versions import HOME_FORMAT
from .files import write_durably
from .home import Home

# By the format that each one reaches. A step that was cut short runs again from its start.
STEPS: dict[int, Callable[[Home], None]] = {}


def upgrade(home: Home) -> None:
    """Takes the steps that the home lacks, and records each. Writes nothing if it lacks none."""
    marker = home.path / "home.json"

    def lacking() -> range:
        return range(int(json.loads(marker.read_bytes())["format"]) + 1, HOME_FORMAT + 1)

    if home.exists and lacking():
        with home.lock("upgrade"):
            for number in lacking():
                STEPS[number](home)
                write_durably(marker, json.dumps({"format": number}))
