"""Runs users' regular expressions under a bound on processor time.

Python's `re` cannot be interrupted from a thread, so it runs in a child process, which the system
ends when the time is up. This file is also that child's program.
"""

import atexit
import json
import re
import signal
import subprocess
import sys
import threading
import time

# One search may take this long. What it uses is earned back by later searches, so that a pattern
# cannot be slow on every text either.
MOST_SECONDS = 2.0
_EARNED_PER_SEARCH = 0.01
_EARNED_PER_CHARACTER = 5e-6

_lock = threading.Lock()
_child: "subprocess.Popen[bytes] | None" = None


def spans(pattern: str, text: str, flags: int = 0) -> list[tuple[int, int]]:
    """Returns where each match's last group is, or the match itself if the pattern has no group.

    Raises TimeoutError if the search takes too long.
    """
    global _child
    with _lock:
        if _child is None:
            command = [sys.executable, "-I", "-S", __file__]
            pipe = subprocess.PIPE
            _child = subprocess.Popen(command, stdin=pipe, stdout=pipe, start_new_session=True)
        assert _child.stdin and _child.stdout
        answer = b""
        try:
            _child.stdin.write(json.dumps([pattern, text, flags]).encode() + b"\n")
            _child.stdin.flush()
            answer = _child.stdout.readline()
        finally:
            if not answer:
                _stop_child()
    if not answer:
        raise TimeoutError(pattern)
    return [(start, end) for start, end in json.loads(answer)]


@atexit.register
def _stop_child() -> None:
    global _child
    if _child:
        _child.kill()
        _child.communicate()
        _child = None


def _serve() -> None:
    allowed = MOST_SECONDS
    for line in sys.stdin.buffer:
        pattern, text, flags = json.loads(line)
        allowed = min(allowed, MOST_SECONDS) + _EARNED_PER_CHARACTER * len(text)
        allowed = max(allowed, 0) + _EARNED_PER_SEARCH
        began = time.process_time()
        signal.setitimer(signal.ITIMER_PROF, allowed)
        found = [match.span(match.re.groups) for match in re.finditer(pattern, text, flags)]
        signal.setitimer(signal.ITIMER_PROF, 0)
        allowed -= time.process_time() - began
        print(json.dumps([span for span in found if span[0] < span[1]]), flush=True)


if __name__ == "__main__":
    _serve()
