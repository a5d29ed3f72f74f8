"""Names this process, so that another on the same machine can tell when it has ended."""

import os
import socket

import psutil

# The label of a Prefect flow run that holds the name.
PROCESS_LABEL = "panelist.process"


def this_process() -> str:
    return f"{os.getpid()}@{socket.gethostname()}"


def has_ended(name: str) -> bool:
    """Returns False for a process on another machine, of which nothing is known."""
    number, _, machine = name.partition("@")
    if machine != socket.gethostname() or not number.isdecimal():
        return False
    try:
        return bool(psutil.Process(int(number)).status() == psutil.STATUS_ZOMBIE)
    except psutil.NoSuchProcess:
        return True
