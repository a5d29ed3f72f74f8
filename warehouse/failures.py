"""Recognises a full disk, a lack of memory and a Ctrl-C, whichever library reports them."""

import errno
import tempfile

from ..schemas.errors import PanelistError

_FAULTS = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EIO, errno.EACCES}
# DuckDB, Arrow and SQLite give the system's words or their own, but no number.
_WORDS = (
    *("No space left", "quota exceeded", "File too large", "Read-only file", "Could not write"),
    *("max_temp_directory_size", "disk is full"),
)
# An address space that is used up shows first in whatever next needs a stack or a library.
_MEMORY_WORDS = (
    *("Out of Memory Error", "bad_alloc", "Cannot allocate memory", "can't start new thread"),
    *("failed to map segment", "Unable to allocate", "alloc of size"),
)


def is_disk_fault(error: BaseException) -> bool:
    if isinstance(error, OSError) and error.errno is not None:
        return error.errno in _FAULTS
    from_storage = isinstance(error, OSError) or _is_of_a_database(error)
    return from_storage and any(words in str(error) for words in _WORDS)


def is_memory_fault(error: BaseException) -> bool:
    if isinstance(error, MemoryError) or getattr(error, "errno", None) == errno.ENOMEM:
        return True
    from_system = isinstance(error, OSError | RuntimeError | ImportError) or _is_of_a_database(
        error
    )
    has_words = from_system and names_lack_of_memory(str(error))
    return has_words and not is_disk_fault(error)


def names_lack_of_memory(message: str) -> bool:
    """Detects a lack of memory in a message, for libraries that keep only an error's text."""
    return any(words in message for words in _MEMORY_WORDS)


def is_shortage(error: BaseException) -> bool:
    """Returns whether memory or disk ran out, in which case the input is not at fault."""
    is_forbidden = getattr(error, "errno", None) in (errno.EACCES, errno.EROFS)
    return is_memory_fault(error) or (is_disk_fault(error) and not is_forbidden)


def shortage_of(error: BaseException, folder: object = None) -> tuple[str, str] | None:
    """Returns the cause and remedy, if an error or one that it wraps is about memory or disk."""
    if isinstance(error, PanelistError):  # it has been explained
        return None
    if is_memory_fault(error):
        detail = f" ({str(error).splitlines()[0]})" if str(error) else ""
        return f"Memory ran out{detail}", "Close other programs, or use a machine with more memory"
    if is_disk_fault(error):
        cause = f"{folder}: cannot be written to ({error})" if folder else str(error)
        if isinstance(error, PermissionError):
            return cause, "Allow writing to it"
        if getattr(error, "errno", None) == errno.EROFS or "Read-only file" in str(error):
            return cause, "Work on a copy that can be written to"
        scratch = tempfile.tempdir or "the system's temporary folder"
        return (
            f"{cause}. Scratch files go to {scratch}, unless TMPDIR names another",
            "Free some disk space",
        )
    inner = error.exceptions if isinstance(error, BaseExceptionGroup) else [error.__cause__]
    return next(filter(None, (shortage_of(one, folder) for one in inner if one)), None)


def is_interrupted_query(error: BaseException) -> bool:
    return isinstance(error, RuntimeError) and str(error) == "Query interrupted"


def _is_of_a_database(error: BaseException) -> bool:
    return any(name in type(error).__module__ for name in ("duckdb", "sqlite"))
