"""Derives links, response ids and orders from a secret that is kept with the run.

A plain hash would not do: whoever knows the protocol could try each model's id.
"""

import hmac
import json
import secrets

from filelock import FileLock

from ....schemas.samples import SampleKey
from ....warehouse.files import write_durably
from ....warehouse.run_folder import RunFolder


def people_lock(run: RunFolder) -> FileLock:
    """Returns the lock for a save. It is not the run's, so grading never waits for calls."""
    return FileLock(run.path / "people.lock")


class Blinding:
    def __init__(self, run: RunFolder) -> None:
        path = run.path / "people.secret"
        with people_lock(run):
            if not path.exists():
                write_durably(path, secrets.token_hex(32), private=True)
        self._secret = path.read_bytes()

    def token(self, grader_id: str) -> str:
        return self._digest("link", grader_id)[:32]

    def response_id(self, key: SampleKey) -> str:
        # The letter stops a spreadsheet from reading an id such as 12e4 as a number.
        return "r" + self._digest("response", *key)[:14]

    def sort_key(self, grader_id: str, key: SampleKey) -> str:
        """Returns a key for this grader's own order, which later arrivals do not change."""
        return self._digest("order", grader_id, *key)

    def _digest(self, *parts: str | int) -> str:
        return hmac.new(self._secret, json.dumps(parts).encode(), "sha256").hexdigest()
