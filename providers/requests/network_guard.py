"""Blocks LiteLLM's own network access, so that only journalled requests are sent.

The guard is an audit hook, so it covers every HTTP library. It applies only to code inside
`network_blocked` and to the tasks that this code starts. `sign_in.py` makes the one exception.
"""

import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

_OUTBOUND_EVENTS = frozenset(
    {"socket.connect", "socket.sendto", "socket.sendmsg", "socket.getaddrinfo"}
    | {"socket.gethostbyname", "socket.gethostbyaddr", "http.client.send"}
)
# A cloud's command-line tool would fetch a token on LiteLLM's behalf.
_PROCESS_EVENTS = frozenset({"subprocess.Popen", "os.system", "os.posix_spawn"})
_GUARDED_EVENTS = _OUTBOUND_EVENTS | _PROCESS_EVENTS
_refused: ContextVar[list[str] | None] = ContextVar("refused", default=None)


@contextmanager
def network_blocked() -> Iterator[list[str]]:
    """Blocks all network traffic. Yields a list that records each blocked attempt."""
    _install_hook()
    attempts: list[str] = []
    token = _refused.set(attempts)
    try:
        yield attempts
    finally:
        _refused.reset(token)


@contextmanager
def network_allowed() -> Iterator[None]:
    token = _refused.set(None)
    try:
        yield
    finally:
        _refused.reset(token)


def blocked_threads() -> ThreadPoolExecutor:
    """Returns an executor whose threads are blocked, as `run_in_executor` drops the context."""
    return ThreadPoolExecutor(initializer=_block_thread)


def refuse_if_blocked(what: str) -> None:
    if (attempts := _refused.get()) is not None:
        if what not in _PROCESS_EVENTS:
            attempts.append(what)
        raise PermissionError("panelist allows only the requests that it records")


def _block_thread() -> None:
    _install_hook()
    _refused.set([])


@cache
def _install_hook() -> None:
    """Installs the audit hook on first use, because it slows imports and cannot be removed."""
    sys.addaudithook(_audit)


def _audit(event: str, _arguments: object) -> None:
    if event in _GUARDED_EVENTS:
        refuse_if_blocked(event)
