"""Servers that stream although nobody asked them to."""

import json

import pytest
from aiohttp import web
from hypothesis import given
from hypothesis import strategies as st

from panelist.providers.exchange import Exchange
from panelist.providers.responses.faults import assess
from panelist.providers.responses.streams import with_stream_joined
from panelist.tasks.publish.redaction.public_journal import PublicJournal
from support.calling import collected, survey_on
from support.provider import ANSWER


def events(text, size=7, end="\n\n"):
    pieces = [text[at : at + size] for at in range(0, len(text), size)]
    chunks = [{"model": "a", "choices": [{"delta": {"content": piece}}]} for piece in pieces]
    chunks.append({"choices": [{"delta": {}, "finish_reason": "stop"}]})
    chunks.append({"choices": [], "usage": {"prompt_tokens": 20, "completion_tokens": 10}})
    lines = [f"data: {json.dumps(chunk, ensure_ascii=False)}" for chunk in chunks]
    return [line + end for line in (": waiting", *lines, "data: [DONE]")]


def streamed(lines):
    return web.Response(text="".join(lines), content_type="text/event-stream")


@pytest.mark.parametrize("format", ["openai", "azure"])
def test_a_stream_is_read_and_stored_as_it_came(tmp_path, provider, format):
    provider.script = lambda hit: streamed(events(ANSWER))
    done = collected(tmp_path, survey_on(provider, format))
    assert (done.statuses, len(provider.hits)) == ({"answered": 4}, 4)
    assert (done.sample("s1")["score"], done.sample("s1")["output_tokens"]) == (1, 10)
    assert done.attempts[0]["response"] == "".join(events(ANSWER))


@given(st.text(), st.integers(1, 9), st.sampled_from(["\n\n", "\r\n\r\n", "\n"]))
def test_any_text_survives_any_cutting(text, size, end):
    exchange = Exchange(b"", 200, {}, "".join(events(text, size, end)).encode())
    assert assess(with_stream_joined(exchange)).completion.text == text


def test_a_stream_that_broke_off_is_no_reply(tmp_path, provider):
    provider.script = lambda hit: streamed(events(ANSWER)[: 4 if hit.turn == 1 else None])
    done = collected(tmp_path, survey_on(provider, items=1))
    assert [attempt["reason"] for attempt in done.attempts] == ["stream_cut", None]


def test_a_block_in_mid_stream_is_a_block(tmp_path, provider):
    block = 'data: {"error": {"code": "content_filter"}}\n\n'
    provider.script = lambda hit: streamed([*events(ANSWER)[:4], block])
    assert collected(tmp_path, survey_on(provider, items=1)).verdict("s1") == ("empty", "blocked")


def test_a_stream_of_another_format_suspends_the_model_and_says_why(tmp_path, provider):
    provider.script = lambda hit: streamed(['event: ping\ndata: {"type": "ping"}\n\n'])
    done = collected(tmp_path, survey_on(provider, "anthropic", limits={"max_attempts": 1}))
    assert done.statuses == {"pending": 4}
    assert "the server streams" in done.stop_reasons


def test_an_address_cut_into_pieces_is_not_published(tmp_path, provider):
    provider.script = lambda hit: streamed(events("Ask jane.roe@mail.example.org now", size=9))
    run = collected(tmp_path, survey_on(provider, items=1)).run
    (public,) = PublicJournal(run).records("panel")
    assert "jane" not in json.dumps(public)
    assert "Ask [REDACTED:email] now" in public["response"]
