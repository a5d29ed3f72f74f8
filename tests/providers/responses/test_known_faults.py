"""Each provider's own way of saying that it blocked, ran dry, or is busy."""

import json

import pytest
from aiohttp import web
from hypothesis import given
from hypothesis import strategies as st

from panelist.providers.exchange import Exchange
from panelist.providers.responses.completion import completion_of
from panelist.providers.responses.faults import Action, assess
from panelist.schemas.errors import InputError
from panelist.tasks.classify.reading import Asked
from panelist.tasks.classify.released.prose import read_prose
from support.calling import collected, survey_on
from support.provider import ANSWER, completion, error


def said(**fields):
    return {"error": fields}


def chat(text, finish_reason, **choice):
    return {"choices": [{"message": {"content": text}, "finish_reason": finish_reason, **choice}]}


def gemini(text, finish_reason):
    return {"candidates": [{"content": {"parts": [{"text": text}]}, "finishReason": finish_reason}]}


def converse(parts, stop_reason):
    return {
        "output": {"message": {"role": "assistant", "content": parts}},
        "stopReason": stop_reason,
        "usage": {"inputTokens": 9, "outputTokens": 3, "totalTokens": 12},
    }


def minimax(code):
    return {"choices": None, "base_resp": {"status_code": code, "status_msg": "Scripted."}}


def proxied(status, **own):
    """As LiteLLM's proxy passes a provider's error on."""
    return said(message="litellm.BadRequestError", code=str(status), provider_specific_fields=own)


def responses(status, *messages, reason=None):
    output = [
        {"type": "message", "phase": phase, "content": [{"type": "output_text", "text": text}]}
        for phase, text in messages
    ]
    return {"output": output, "status": status, "incomplete_details": {"reason": reason}}


def verdict_on(status, body):
    return assess(Exchange(b"", status, {}, json.dumps(body).encode()))


def by_item(replies):
    """Item sN gets the Nth status and body, and later items an answer."""

    def script(hit):
        if (at := int(hit.prompt[1:]) - 1) >= len(replies):
            return ANSWER
        return web.json_response(replies[at][1], status=replies[at][0])

    return script


XAI_BLOCK = "Content violates usage guidelines. Failed check: SAFETY_CHECK_TYPE_BIO"
MID_REPLY = {"code": 400, "metadata": {"error_type": "content_policy_violation"}}
BLOCKS = [
    *[(403, {"code": "permission-denied", "error": XAI_BLOCK})] * 4,
    (400, said(message="Content Exists Risk (request_id: abc)")),
    (400, {"contentFilter": [{"level": 1}], **said(code="1301")}),
    (400, said(code=1301)),
    (400, said(message="Output blocked by content filtering policy")),
    (400, {"message": "Output blocked by content filtering policy"}),
    (400, said(code="cyber_policy")),
    (400, said(code="bio_policy")),
    (400, said(code="invalid_prompt")),
    (400, {"code": "DataInspectionFailed", "message": "Inappropriate."}),
    (400, said(code="BadRequest", innererror={"code": "ResponsibleAIPolicyViolation"})),
    (403, said(code=403, metadata={"patterns": ["ignore all"]})),
    (200, chat("The answer is that", "error", error=MID_REPLY)),
    (200, minimax(1027)),
    (500, said(message="output new_sensitive (1027)")),
    *((400, proxied(400, code=c)) for c in ("content_filter", "cyber_policy", "invalid_prompt")),
    (400, proxied(400, innererror={"code": "ResponsibleAIPolicyViolation"})),
    (403, proxied(403, metadata={"reasons": ["violence"]})),
]


def test_a_block_is_stored_as_one_and_never_asked_again(tmp_path, provider):
    provider.script, count = by_item(BLOCKS), len(BLOCKS)
    done = collected(tmp_path, survey_on(provider, items=count + 2))
    assert [done.verdict(f"s{n + 1}") for n in range(count)] == [("empty", "blocked")] * count
    assert (done.statuses["answered"], done.stop_reasons) == (2, "")
    collected(tmp_path, retry_transport=True)
    assert len(provider.hits) == count + 2


def test_bedrock_is_not_asked_again_after_a_block_or_a_cut(tmp_path, provider, monkeypatch):
    monkeypatch.setenv("AWS_REGION_NAME", "us-east-1")
    monkeypatch.setenv("BEDROCK_KEY", "a-key-for-the-mock")
    thinking = [{"reasoningContent": {"reasoningText": {"text": "Hm."}}}]
    bodies = [
        converse([], "content_filtered"),
        converse([{"text": "Sorry, I cannot answer that."}], "guardrail_intervened"),
        converse(thinking, "max_tokens"),
        converse([*thinking, {"text": ANSWER}], "end_turn"),
    ]
    provider.script = by_item([(200, body) for body in bodies])
    study = survey_on(provider, "bedrock", limits={"api_key_env": "BEDROCK_KEY"})
    study["models"][0]["model"] = "bedrock/amazon.nova-pro-v1:0"
    done = collected(tmp_path, study)
    reasons = [done.verdict(f"s{n}")[1] for n in (1, 2, 3)]
    assert (reasons, len(provider.hits)) == (["blocked", "blocked", "length"], 4)
    assert done.sample("s4")["score"] == 1
    assert done.sample("s4")["cost_usd"] == pytest.approx((9 * 0.8 + 3 * 3.2) / 1e6)


BALANCE, KEY = (Action.SUSPEND_PROVIDER, "no_balance"), (Action.SUSPEND_PROVIDER, "bad_key")
WAIT = (Action.WAIT, "http_429")
XAI_DRY = {"code": "Exhausted", "error": "Your team has used all available credits."}
ERRORS = {
    "dashscope rate": (
        429,
        said(code="insufficient_quota", message="Allocated quota exceeded"),
        WAIT,
    ),
    "openai balance": (429, said(code="insufficient_quota"), BALANCE),
    "proxied balance": (429, proxied(429, code="insufficient_quota"), BALANCE),
    "gemini cap": (429, said(message="Project has exceeded its monthly spending cap."), BALANCE),
    "gemini credits": (429, said(message="Your prepayment credits are depleted."), BALANCE),
    "groq limit": (400, said(code="blocked_api_access"), BALANCE),
    "dashscope balance": (400, said(code="Arrearage"), BALANCE),
    "xai balance 429": (429, XAI_DRY, BALANCE),
    "xai balance 403": (403, XAI_DRY, BALANCE),
    "xai key": (400, {"error": "Incorrect API key provided: xa***"}, KEY),
    "zai balance": (429, said(code="1113"), BALANCE),
    "minimax balance": (200, minimax(1008), BALANCE),
    "minimax key": (200, minimax(1004), KEY),
    "minimax rate": (200, minimax(1002), (Action.WAIT, "error_in_200")),
    "router cap": (403, said(code=403, message="Key limit exceeded (total limit)"), BALANCE),
    "router rate": (200, chat("Half", "error", error={"code": 429}), WAIT),
    "router host": (
        200,
        chat("Half", "error", error={"code": 502}),
        (Action.RETRY, "error_in_200"),
    ),
    "router malformed": (
        *(400, said(code=400, metadata={"error_type": "invalid_prompt"})),
        (Action.SKIP, "http_400"),
    ),
    "groq busy": (498, said(message="Capacity exceeded"), (Action.RETRY, "http_498")),
    "zai gave up": (200, chat("Half", "network_error"), (Action.RETRY, "aborted")),
    "words of a model": (200, chat("Content Exists Risk", "stop"), (Action.KEEP, None)),
}


@pytest.mark.parametrize(("status", "body", "expected"), ERRORS.values(), ids=ERRORS)
def test_balance_limit_and_key_are_told_apart(status, body, expected):
    verdict = verdict_on(status, body)
    assert (verdict.action, verdict.reason) == expected
    assert not (verdict.completion and verdict.completion.blocked)


NAMES = st.sampled_from(
    [
        "error",
        "code",
        "message",
        "metadata",
        "details",
        "violations",
        "choices",
        "base_resp",
        "status_code",
        "output",
        "stopReason",
        "candidates",
        "stop_reason",
        "content",
        "usage",
    ]
)
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-5, 2000) | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(NAMES, inner, max_size=3),
)


@given(st.sampled_from([200, 400, 403, 429, 500]), ANY_JSON)
def test_any_body_gets_a_verdict(status, body):
    verdict = verdict_on(status, body)
    assert (verdict.action is Action.KEEP) == (verdict.reason is None)


HALF = "The answer is that"
HALVES = [
    *(
        gemini(HALF, r)
        for r in ["OTHER", "LANGUAGE", "ESCALATION", "CONTINUATION", "MALFORMED_RESPONSE"]
    ),
    chat(HALF, "network_error"),
]


@pytest.mark.parametrize("body", HALVES)
@pytest.mark.parametrize(("method", "status"), [(1, "answered"), (2, "malformed")])
def test_half_an_answer_is_not_whole_from_method_2(body, method, status):
    stored = {"kind": "attempt", "response": json.dumps(body)}
    assert read_prose(completion_of(stored, method), Asked(method)).status == status


UNFINISHED = [
    *(gemini(HALF, r) for r in ["MODEL_ARMOR", "PUP_LIMITED_DISABLED", "MALFORMED_FUNCTION_CALL"]),
    gemini(HALF, "A_REASON_OF_NEXT_YEAR"),
    *(
        responses("incomplete", (None, HALF), reason=reason)
        for reason in ("reasoning_deadline_exceeded", "max_messages", "steered", None)
    ),
    completion("anthropic", "a", HALF) | {"stop_reason": "schema_enforcement_failed"},
]


def stored_reply(body, method):
    return completion_of({"kind": "attempt", "response": json.dumps(body)}, method)


@pytest.mark.parametrize("body", UNFINISHED)
def test_an_unfinished_answer_is_not_whole_from_method_3(body):
    old, new = stored_reply(body, 2), stored_reply(body, 3)
    assert (old.truncated or old.blocked, new.truncated or new.blocked) == (False, True)
    assert verdict_on(200, body).completion.ending is None  # or it would bind method 2 as well


def test_commentary_is_no_part_of_an_answer_from_method_3():
    body = responses("completed", ("commentary", "I will weigh it."), ("final_answer", "B"))
    assert [stored_reply(body, method).text for method in (2, 3)] == ["I will weigh it.B", "B"]
    only = stored_reply(responses("completed", ("commentary", "B")), 3)
    assert (only.text, only.truncated) == ("B", False)


def test_a_block_behind_the_proxy_keeps_the_providers_name_for_it():
    assert stored_reply(proxied(400, code="cyber_policy"), 3).finish_reason == "cyber_policy"


def test_a_disabled_account_suspends_the_provider(tmp_path, provider):
    provider.script = lambda hit: gemini("", "PUP_LIMITED_DISABLED")
    done = collected(tmp_path, survey_on(provider, "gemini"))
    assert (done.statuses, "disabled the account" in done.stop_reasons) == ({"pending": 4}, True)


def test_a_rejected_reasoning_setting_is_named_with_its_cure(tmp_path, provider):
    words = "litellm.UnsupportedParamsError: openai does not support parameters: "
    provider.script = lambda hit: error(400, message=words + "['reasoning_effort']")
    done = collected(tmp_path, survey_on(provider, settings={"reasoning": "off"}))
    assert "`reasoning: null`" in done.stop_reasons


@pytest.mark.parametrize(("method", "reason"), [(1, "no_text"), (2, "reasoning_only")])
def test_an_answer_in_the_reasoning_field_is_no_answer(method, reason):
    body = completion("openai", "a", "")
    body["choices"][0]["message"]["reasoning_content"] = ANSWER
    stored = {"kind": "attempt", "response": json.dumps(body)}
    assert read_prose(completion_of(stored, method), Asked(method))[:2] == ("empty", reason)


def test_prompts_that_can_never_fit_fail_alone(tmp_path, provider):
    large = said(code="rate_limit_exceeded", message="Request too large for a on tokens per min")
    provider.script = by_item([(429, large)] * 20)
    done = collected(tmp_path, survey_on(provider, items=40))
    assert (done.statuses, done.stop_reasons) == ({"transport": 20, "answered": 20}, "")
    assert (done.verdict("s1")[1], len(provider.hits)) == ("request_too_large", 40)


PER_MODEL = [{"violations": [{"quotaId": "GenerateRequestsPerMinutePerProjectPerModel"}]}]
QUOTAS = {
    "a long wait": ({"details": [{"retryDelay": "30000s"}]}, "is rate limited and asks"),
    "none at all": ({"message": "Quota exceeded, limit: 0, model: pro"}, "has no quota"),
    "as OpenAI says it": ({"message": "Rate limit reached for pro in org"}, "is rate limited"),
    "its own limit": ({"details": PER_MODEL}, "is rate limited"),
}


@pytest.mark.parametrize(("fields", "words"), QUOTAS.values(), ids=QUOTAS)
def test_one_models_quota_stops_no_other(tmp_path, provider, fields, words):
    provider.script = lambda hit: error(429, **fields) if hit.model == "pro" else ANSWER
    limits = {"patience": 0.02}
    study = survey_on(provider, "gemini", items=40, models=("pro", "flash"), limits=limits)
    done = collected(tmp_path, study)
    assert done.statuses == {"pending": 40, "answered": 40}
    assert done.stop_reasons.startswith(f"Model pro {words}")


def test_a_study_adds_rules_of_its_own(tmp_path, provider):
    rules = [
        {"means": "blocked", "status": 451},
        {"means": "blocked", "code": 77, "says": "not allowed"},
        {"means": "cut_off", "finish_reason": "tired"},
        {"means": "bad_request", "code": "content_filter"},
    ]
    replies = [(451, "No."), (400, said(code=77, message="Topic NOT allowed"))]
    replies += [(200, chat("{", "Tired")), (400, said(code="content_filter")), (400, said(code=77))]
    provider.script = by_item(replies)
    done = collected(tmp_path, survey_on(provider, items=6, limits={"faults": rules}))
    reasons = [done.verdict(f"s{n}")[1] for n in range(1, 6)]
    assert reasons == ["blocked", "blocked", "truncated", "http_400", "http_400"]
    # A bundle holds no `providers`, so the journal alone must say how a reply ended.
    stored = [one for one in done.run.journal() if one["item_id"] == "s1"]
    assert completion_of(stored[0], 2).blocked


@pytest.mark.parametrize(
    "rule",
    [{"means": "blocked"}, {"means": "bad_key", "finish_reason": "x"}, {"means": "dry", "code": 1}],
)
def test_a_rule_that_cannot_apply_is_refused(tmp_path, provider, rule):
    with pytest.raises(InputError, match=r"providers\.mock\.faults"):
        collected(tmp_path, survey_on(provider, limits={"faults": [rule]}))


def test_each_attempt_keeps_the_providers_id(tmp_path, provider):
    def script(hit):
        if hit.turn == 1:
            return error(500, {"Request-Id": "req_1"})
        body = completion("openai", "a", ANSWER)
        return web.json_response(
            body, headers={"X-Request-ID": "req_2"} if hit.prompt == "s1" else {}
        )

    provider.script = script
    done = collected(tmp_path, survey_on(provider, items=2))
    ids = {(a["item_id"], a["attempt"]): a["request_id"] for a in done.attempts}
    assert ids == {("s1", 1): "req_1", ("s1", 2): "req_2", ("s2", 1): "req_1", ("s2", 2): "c"}
