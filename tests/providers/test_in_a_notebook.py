"""Calls from a process that panelist does not own. The `notebook` fixture checks what is left."""

import asyncio

import httpx
import pytest

import panelist
from support.calling import collected, survey_on
from support.studies import write_study


@pytest.mark.parametrize("prefix", ["openai", "azure"], ids=["from a template", "through LiteLLM"])
def test_calls_are_recorded_and_the_callers_own_requests_go_out(
    tmp_path, provider, notebook, prefix
):
    assert collected(tmp_path, survey_on(provider, prefix)).statuses == {"answered": 4}
    httpx.post(provider.address, json={}, trust_env=False)
    assert provider.requests == 5


def test_a_whole_run_works_inside_a_running_event_loop(tmp_path, home, provider, prefect, notebook):
    async def cell():
        return panelist.run(write_study(tmp_path, survey_on(provider, items=1)), home)

    assert asyncio.run(cell()).state == "complete"
