"""What providers send when things go wrong, and what must come of it."""

import asyncio
import base64
import json

import pytest
from aiohttp import web

from support.calling import collected, survey_on
from support.provider import ANSWER, FORMATS, Provider, completion, error


def only(item_id, reply):
    return lambda hit: reply(hit) if hit.prompt == item_id else ANSWER


def hits_on(provider, item_id):
    return [hit for hit in provider.hits if hit.prompt == item_id]


def chat(content, finish_reason):
    return {"choices": [{"message": {"content": content}, "finish_reason": finish_reason}]}


@pytest.mark.parametrize("format", FORMATS)
def test_each_session_is_one_call_and_is_stored_as_on_the_wire(tmp_path, provider, format):
    study = survey_on(provider, format, items=2, sessions=5, settings={"temperature": 0})
    done = collected(tmp_path, study)
    assert done.statuses == {"answered": 10}
    assert sorted(a["request"].encode() for a in done.attempts) == sorted(
        hit.body for hit in provider.hits
    )
    assert {a["response"] for a in done.attempts} == {json.dumps(completion(format, "a", ANSWER))}
    assert {(s["input_tokens"], s["output_tokens"]) for s in done.samples} == {(20, 10)}


@pytest.mark.parametrize("format", FORMATS)
def test_a_sample_that_always_fails_gets_exactly_its_attempts(tmp_path, provider, format):
    provider.script = only("s2", lambda hit: error(500))
    done = collected(tmp_path, survey_on(provider, format, limits={"max_attempts": 3}))
    assert len(hits_on(provider, "s2")) == 3
    assert [a["attempt"] for a in done.attempts if a["item_id"] == "s2"] == [1, 2, 3]
    assert done.verdict("s2") == ("transport", "http_500")
    assert done.statuses["answered"] == 3


def test_failed_samples_are_asked_again_only_on_request(tmp_path, provider):
    provider.script = only("s2", lambda hit: error(500))
    collected(tmp_path, survey_on(provider, limits={"max_attempts": 1}))
    provider.script = lambda hit: ANSWER
    assert collected(tmp_path).statuses["transport"] == 1
    assert len(provider.hits) == 4
    done = collected(tmp_path, retry_transport=True)
    assert (done.statuses, len(provider.hits)) == ({"answered": 4}, 5)
    assert [a["attempt"] for a in done.attempts if a["item_id"] == "s2"] == [1, 2]


BAD_200S = [
    '{"error":{"code":502}}',
    '{"choices":null}',
    " \n\n",
    "<html><body>Bad gateway</body></html>",
    "{}",
    '{"choices":[{"message":{"content":"cut',
    json.dumps(chat("half an ans", "abort")),
    json.dumps(chat("half an ans", "insufficient_system_resource")),
]


@pytest.mark.parametrize("format", FORMATS)
def test_a_200_without_a_completion_is_stored_and_retried(tmp_path, provider, format):
    def script(hit):
        at = int(hit.prompt[1:]) - 1
        return web.Response(text=BAD_200S[at // 2]) if hit.turn == 1 and at % 2 else ANSWER

    provider.script = script
    done = collected(tmp_path, survey_on(provider, format, items=2 * len(BAD_200S)))
    assert done.statuses == {"answered": 2 * len(BAD_200S)}
    failed = [a for a in done.attempts if a["outcome"] == "failed"]
    assert sorted(a["response"] for a in failed) == sorted(BAD_200S)
    assert {a["http_status"] for a in failed} == {200}


BLOCKS = {
    "gemini prompt": ("gemini", 200, {"promptFeedback": {"blockReason": "SAFETY"}}),
    "gemini reply": ("gemini", 200, {"candidates": [{"finishReason": "PROHIBITED_CONTENT"}]}),
    "openai reply": ("openai", 200, chat(None, "content_filter")),
    "azure prompt": ("openai", 400, {"error": {"code": "content_filter"}}),
    "deepseek prompt": ("openai", 400, {"error": {"message": "Content Exists Risk"}}),
    "router prompt": ("openai", 403, {"error": {"code": 403, "metadata": {"reasons": ["hate"]}}}),
    "anthropic": ("anthropic", 200, {"content": [], "stop_reason": "refusal"}),
}


@pytest.mark.parametrize(("format", "status", "body"), BLOCKS.values(), ids=BLOCKS)
def test_a_block_is_empty_and_neither_retried_nor_fatal(tmp_path, provider, format, status, body):
    provider.script = only("s1", lambda hit: web.json_response(body, status=status))
    done = collected(tmp_path, survey_on(provider, format))
    assert done.verdict("s1") == ("empty", "blocked")
    assert (len(provider.hits), done.statuses["answered"], done.stop_reasons) == (4, 3, "")


def test_gemini_out_of_tokens_is_empty(tmp_path, provider):
    provider.script = only("s1", lambda hit: {"candidates": [{"finishReason": "MAX_TOKENS"}]})
    assert collected(tmp_path, survey_on(provider, "gemini")).verdict("s1") == ("empty", "length")


def test_an_unknown_finish_reason_is_kept(tmp_path, provider):
    provider.script = lambda hit: chat(ANSWER, "ran_out_of_steam")
    done = collected(tmp_path, survey_on(provider, items=1))
    assert done.sample("s1")["finish_reason"] == "ran_out_of_steam"


def test_a_malformed_reply_is_not_asked_again(tmp_path, provider):
    provider.script = lambda hit: '{"status": "answered", "score": 5}'
    done = collected(tmp_path, survey_on(provider))
    assert (done.statuses, len(provider.hits)) == ({"malformed": 4}, 4)


def test_blank_lines_do_not_defeat_the_timeout(tmp_path, provider):
    async def dribble(hit):
        await (response := web.StreamResponse()).prepare(hit.request)
        while True:
            await response.write(b"\n")
            await asyncio.sleep(0.1)

    provider.script = only("s1", dribble)
    done = collected(tmp_path, survey_on(provider, limits={"timeout": 1.5, "max_attempts": 1}))
    assert done.verdict("s1") == ("transport", "timeout")


def test_a_dropped_connection_is_one_attempt(tmp_path, provider):
    def drop(hit):
        hit.request.transport.abort()
        return web.Response()

    provider.script = only("s1", drop)
    done = collected(tmp_path, survey_on(provider, limits={"max_attempts": 2}))
    assert (done.verdict("s1"), len(hits_on(provider, "s1"))) == (
        ("transport", "connection_lost"),
        2,
    )


def test_a_prompt_that_is_rejected_fails_alone_and_at_once(tmp_path, provider):
    provider.script = only("s2", lambda hit: error(400, code="context_length_exceeded"))
    done = collected(tmp_path, survey_on(provider))
    assert (done.verdict("s2"), len(provider.hits)) == (("transport", "http_400"), 4)


def test_a_redirect_is_not_followed(tmp_path, provider):
    elsewhere = Provider()
    provider.script = lambda hit: web.Response(status=307, headers={"Location": elsewhere.address})
    done = collected(tmp_path, survey_on(provider))
    elsewhere.close()
    assert (done.statuses, elsewhere.hits) == ({"pending": 4}, [])
    assert "put the final address in api_base" in done.stop_reasons


def test_bytes_that_are_not_utf8_are_kept(tmp_path, provider):
    provider.script = lambda hit: web.Response(body=b"caf\xe9") if hit.turn == 1 else ANSWER
    first = next(collected(tmp_path, survey_on(provider, items=1)).run.journal())
    assert base64.b64decode(first["response_base64"]) == b"caf\xe9"


def test_a_cookie_does_not_tie_sessions_together(tmp_path, provider):
    body = completion("openai", "a", ANSWER)
    provider.script = lambda hit: web.json_response(body, headers={"Set-Cookie": "seen=1"})
    study = survey_on(provider, limits={"concurrency": 1})
    study["providers"]["mock"]["api_base"] = f"http://localhost:{provider.port}/v1"
    assert collected(tmp_path, study).statuses == {"answered": 4}
    assert not any("cookie" in hit.headers for hit in provider.hits)
