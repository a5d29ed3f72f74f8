"""One model's jobs at its provider: creating one exactly once, and finding it after a crash."""

import hashlib
import secrets
import time
from collections.abc import Sequence

import aiohttp

from ...schemas.journal import BatchPlanned
from ...warehouse.batch_jobs import BatchJob
from ..requests.route import Route
from ..requests.sender import request_of
from ..requests.template import placeholders
from .api import BatchApi, UndecidedError
from .apis import api_for
from .client import BatchError, Client
from .store import JobStore, Line, line_id

# How long to look for an unconfirmed job before the user is asked.
_LONGEST_LISTING_SECONDS = 60


class OtherAccountError(Exception):
    """A job is not in the provider's list, but the key or the address has changed since."""


class NotListedError(Exception):
    """A job is not in the provider's list. It may exist all the same, as lists can lag."""


def new_label() -> str:
    return f"panelist-{secrets.token_hex(8)}"


class Remote:
    api: BatchApi

    def __init__(self, session: aiohttp.ClientSession, route: Route, store: JobStore) -> None:
        self._session, self._route, self._store = session, route, store

    async def connect(self) -> None:
        """Takes the protocol, the address and the key from an ordinary request. Sends nothing."""
        call = await request_of(self._route, placeholders(("user",)))
        if not (api := api_for(call.url)):
            raise BatchError("its address has no batch API that panelist knows", sent=False)
        self.api = api(
            Client(self._session, self._route.with_own_headers(call), self._route.provider)
        )

    async def prepare(
        self, lines: Sequence[Line], usd: float
    ) -> tuple[BatchPlanned, Sequence[bytes]]:
        """Does all that is free. Nothing is journalled yet."""
        label, route = new_label(), self._route
        encoded = [
            self.api.line(line_id(label, number), line.request.encode())
            for number, line in enumerate(lines)
        ]
        prepared = await self.api.prepare(label, encoded)
        planned: BatchPlanned = {
            "kind": "batch_planned",
            "label": label,
            "role": route.endpoint.role,
            "endpoint_id": route.endpoint.id,
            "provider": route.provider_name,
            "account": self._account(label),
            "prepared": prepared,
            "lines": len(lines),
            "usd": usd,
            "at": time.time(),
        }
        return planned, encoded

    async def create(self, job: BatchJob, encoded: Sequence[bytes]) -> None:
        """The job is in the journal by now. If this raises, it may exist all the same."""
        try:
            self._store.created(job, await self.api.create(job.planned, encoded))
        finally:
            job.sent_at = time.time()

    async def find(self, job: BatchJob, *, patiently: bool) -> str:
        """Finds the id of an unconfirmed job. Nothing can prove that it was never created."""
        asked_at = time.time()
        others = {other.job_id for other in self._store.jobs.values() if other.job_id}
        if job_id := await self.api.find(job.planned, others):
            self._store.created(job, job_id)
            return job_id
        if job.planned["account"] != self._account(job.label):
            raise OtherAccountError
        patience = min(self._route.provider.timeout, _LONGEST_LISTING_SECONDS)
        if patiently and abs(asked_at - max(job.planned["at"], job.sent_at)) < patience:
            raise UndecidedError
        raise NotListedError

    async def cancel(self, job_id: str) -> None:
        try:
            await self.api.cancel(job_id)
        except BatchError:
            if not (await self.api.state(job_id)).ending:  # it may have ended meanwhile
                raise

    def _account(self, label: str) -> str:
        """Tells whether the address and the key are the same, and is too short to tell more."""
        parts = [label, self.api.client.url("/"), *sorted(self._route.keys)]
        return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:6]
