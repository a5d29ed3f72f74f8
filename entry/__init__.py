"""Put a frozen question set to a panel of AI models, and publish results that others can check.

This file installs as `panelist/__init__.py`, with the repository's other folders beside it.
"""

import importlib
from typing import TYPE_CHECKING, Any

from .schemas.errors import CheckError, InputError, PanelistError, StorageError
from .schemas.versions import RELEASE

if TYPE_CHECKING:
    from .api.planning import plan
    from .api.publishing import publish, verify
    from .api.querying import connect
    from .api.running import cancel, import_replies, resume, run
    from .api.stored import correct, export

__version__ = RELEASE
__all__ = [
    "CheckError",
    "InputError",
    "PanelistError",
    "StorageError",
    "cancel",
    "connect",
    "correct",
    "export",
    "import_replies",
    "plan",
    "publish",
    "resume",
    "run",
    "verify",
]
# Loaded on first use, so that every command need not pay for the pipeline's imports.
_LAZY = {
    **dict.fromkeys(("cancel", "import_replies", "resume", "run"), "running"),
    **dict.fromkeys(("correct", "export"), "stored"),
    **dict.fromkeys(("publish", "verify"), "publishing"),
    "connect": "querying",
    "plan": "planning",
}


def __getattr__(name: str) -> Any:
    if name in _LAZY:
        return getattr(importlib.import_module(f".api.{_LAZY[name]}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


def _command_line() -> None:
    from .cli.main import main

    main()
