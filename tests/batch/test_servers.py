"""The loopback batch APIs, with each provider's own SDK as the client."""

import io
import json

import pytest

from support.batch_provider import KEY
from support.provider import ANSWER


def messages(prompt):
    return {"model": "a", "max_tokens": 5, "messages": [{"role": "user", "content": prompt}]}


def json_lines(rows):
    return io.BytesIO("".join(json.dumps(row) + "\n" for row in rows).encode())


@pytest.fixture(autouse=True)
def one_bad_prompt(provider):
    provider.script = lambda line: 400 if line.prompt == "bad" else ANSWER


def test_openai(provider):
    import openai

    client = openai.OpenAI(
        api_key=KEY, base_url=f"{provider.address}/v1", _strict_response_validation=True
    )

    def create():
        line = {"method": "POST", "url": "/v1/chat/completions"}
        rows = [{"custom_id": p, "body": messages(p), **line} for p in ("good", "bad")]
        file = client.files.create(file=("in.jsonl", json_lines(rows)), purpose="batch")
        return client.batches.create(
            input_file_id=file.id,
            endpoint=line["url"],
            completion_window="24h",
            metadata={"k": "v"},
        )

    job = client.batches.retrieve(create().id)
    assert (job.status, job.request_counts.completed, job.metadata) == ("completed", 1, {"k": "v"})
    good, bad = (client.files.content(f).json() for f in (job.output_file_id, job.error_file_id))
    reply = openai.types.chat.ChatCompletion.model_construct(**good["response"]["body"])
    assert (reply.choices[0].message.content, bad["response"]["status_code"]) == (ANSWER, 400)
    assert client.batches.cancel(create().id).status == "cancelled"
    provider.most_queued = 1
    assert client.batches.retrieve(create().id).errors.data[0].code == "token_limit_exceeded"
    assert [job.id for job in client.batches.list()] == ["job3", "job2", "job1"]


def test_anthropic(provider):
    import anthropic

    client = anthropic.Anthropic(
        api_key=KEY, base_url=provider.address, _strict_response_validation=True
    )
    batches = client.messages.batches
    requests = [{"custom_id": prompt, "params": messages(prompt)} for prompt in ("good", "bad")]
    first, second, _ = (batches.create(requests=requests) for _ in range(3))
    assert (first.processing_status, first.request_counts.processing) == ("in_progress", 2)
    results = {line.custom_id: line.result for line in batches.results(first.id)}
    assert results["good"].message.content[0].text == ANSWER
    assert results["bad"].error.error.type == "invalid_request_error"
    assert batches.cancel(second.id).request_counts.canceled == 1
    assert {line.result.type for line in batches.results(second.id)} == {"succeeded", "canceled"}
    assert [job.id for job in batches.list()] == ["job3", "job2", "job1"]


def test_gemini(provider):
    from google import genai

    options = {"base_url": provider.address, "api_version": "v1beta"}
    client = genai.Client(api_key=KEY, vertexai=False, http_options=options)

    def create():
        rows = [
            {"key": prompt, "request": {"contents": [{"parts": [{"text": prompt}]}]}}
            for prompt in ("good", "bad")
        ]
        file = client.files.upload(file=json_lines(rows), config={"mime_type": "jsonl"})
        return client.batches.create(model="a", src=file.name, config={"display_name": "mine"})

    first, second, _ = (create() for _ in range(3))
    job = client.batches.get(name=first.name)
    assert (job.state.name, job.display_name) == ("JOB_STATE_SUCCEEDED", "mine")
    good, bad = map(json.loads, client.files.download(file=job.dest.file_name).splitlines())
    assert genai.types.GenerateContentResponse.model_validate(good["response"]).text == ANSWER
    assert genai.types.JobError.model_validate(bad["error"]).code == 3
    client.batches.cancel(name=second.name)
    assert client.batches.get(name=second.name).state.name == "JOB_STATE_CANCELLED"
    assert [job.name for job in client.batches.list()] == [f"batches/job{n}" for n in (3, 2, 1)]
