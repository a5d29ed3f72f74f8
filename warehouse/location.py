"""Where the home is, if a command names none."""

import os
from pathlib import Path

from ..schemas.errors import InputError

DEFAULT_HOME = "panelist-data"


def home_location(path: str | os.PathLike[str] | None = None) -> Path:
    chosen = path or os.environ.get("PANELIST_HOME") or DEFAULT_HOME
    try:
        found = Path(chosen).expanduser().resolve()
        found.exists()  # fails on a name that is too long, or in a folder that is closed to us
    except (OSError, RuntimeError) as error:
        cause = f"cannot be a home: {getattr(error, 'strerror', error)}"
        raise InputError.at(chosen, "", cause) from None
    return found
