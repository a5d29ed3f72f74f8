"""Prefect cancels a scheduled firing that cannot renew its lease."""

import asyncio
from uuid import uuid4

import pytest
from prefect._internal.concurrency.cancellation import CancelledError
from prefect.concurrency._leases import maintain_concurrency_lease

from support.calling import collected, survey_on
from support.provider import ANSWER

pytestmark = pytest.mark.slow


def test_a_resume_finishes_it_and_repeats_only_the_call_in_flight(tmp_path, provider, prefect):
    study = survey_on(provider, items=200, limits={"concurrency": 1})
    collected(tmp_path, study | {"id": "warm-up", "items": study["items"][:1]})
    (folder := tmp_path / "firing").mkdir()

    async def slowly(hit):
        await asyncio.sleep(0.3)
        return ANSWER

    provider.script = slowly
    provider.hits.clear()
    # The server knows no such lease. Prefect's engine holds a real one in the same way.
    lease = maintain_concurrency_lease(uuid4(), 4, raise_on_lease_renewal_failure=True)
    with pytest.raises(CancelledError), lease:
        collected(folder, study)
    assert len(provider.hits) < 200
    provider.script = lambda hit: ANSWER
    assert collected(folder, study).statuses == {"answered": 200}
    assert len(provider.hits) <= 201
