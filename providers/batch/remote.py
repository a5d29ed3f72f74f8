"""Creates a job at the provider exactly once, and finds it again after a crash."""

import hashlib
import secrets
import time
from collections.abc import Sequence

import aiohttp

from ...schemas.journal import BatchPlanned
from ...warehouse.records.batch_jobs import BatchJob
from ..requests.route import Route
from ..requests.sender import request_of
from ..requests.template import placeholders
from .api import BatchApi, UndecidedError
from .apis import api_for
from .client import BatchError, Client
from .store import BatchLine, JobStore, line_id

# How long to look for an unconfirmed job before the user is asked.
_MAX_LISTING_SECONDS = 60


class OtherAccountError(Exception):
    """A job is not in the provider's list, but the key or the address has changed since."""


class NotListedError(Exception):
    """A job is not in the provider's list. It may still exist, because lists can lag."""


def new_label() -> str:
    return f"panelist-{secrets.token_hex(8)}"


class Remote:
    api: BatchApi

    def __init__(self, session: aiohttp.ClientSession, route: Route, store: JobStore) -> None:
        self._session, self._route, self._store = session, route, store

    async def connect(self) -> None:
        """Sets up the client from an ordinary request's URL and key. It sends nothing."""
        call = await request_of(self._route, placeholders(("user",)))
        if not (api := api_for(call.url)):
            raise BatchError("its address has no batch API that panelist knows", sent=False)
        self.api = api(
            Client(self._session, self._route.with_own_headers(call), self._route.provider)
        )

    async def prepare(
        self, lines: Sequence[BatchLine], usd: float
    ) -> tuple[BatchPlanned, Sequence[bytes]]:
        """Does the free steps, such as the upload. It writes nothing to the journal."""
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
        """Creates a job that is already journalled. If this raises, the job may still exist."""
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
        patience = min(self._route.provider.timeout, _MAX_LISTING_SECONDS)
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
        """Returns a digest of the address and the key, which is too short to reveal the key."""
        parts = [label, self.api.client.url("/"), *sorted(self._route.keys)]
        return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:6]
