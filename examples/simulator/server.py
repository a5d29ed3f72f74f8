"""Simulates the models of example studies, as an OpenAI-compatible server."""

import asyncio
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from threading import Thread

from aiohttp import web

from ...schemas.study import Study
from .answers import open_answer, verdict
from .choices import choice_reply
from .dice import dice
from .hiring import hiring_reply
from .opinions import survey_reply

_CHARACTERS_PER_TOKEN = 4


@contextmanager
def simulated_panel(studies: Sequence[Study]) -> Iterator[str]:
    """Serves from a background thread on a free loopback port, and yields the `api_base`."""
    app = web.Application()
    app.router.add_post("/v1/chat/completions", _Panel(studies).complete)
    runner = web.AppRunner(app, access_log=None)
    loop = asyncio.new_event_loop()
    thread = Thread(target=loop.run_forever, name="simulated-panel", daemon=True)
    thread.start()
    try:
        port = asyncio.run_coroutine_threadsafe(_listen(runner), loop).result()
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        asyncio.run_coroutine_threadsafe(runner.cleanup(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()


async def _listen(runner: web.AppRunner) -> int:
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    return int(runner.addresses[0][1])


class _Panel:
    def __init__(self, studies: Sequence[Study]) -> None:
        self._studies = studies
        self._asked: Counter[tuple[str, str]] = Counter()
        self._questions = {
            (_wire_name(study.design.models[key.model_id].model), study.design.prompt(*key[1:])): (
                study,
                key,
            )
            for study in studies
            for key in study.sample_keys()
        }

    async def complete(self, request: web.Request) -> web.Response:
        try:
            body = await request.json()
            name, prompt = str(body["model"]), str(body["messages"][-1]["content"])
        except (ValueError, LookupError, TypeError):
            return _error(400, "the body is not a chat completion request")
        self._asked[name, prompt] += 1
        turn = self._asked[name, prompt]
        # Only the first call with a prompt goes wrong, so one retry always succeeds.
        mishap = dice("mishap", name, prompt).random() if turn == 1 else 1
        if mishap < 0.012:
            return _error(500, "the server stumbled")
        if mishap < 0.016:
            return _error(429, "too many requests")
        text = self._reply(name, prompt, turn, muddled=mishap < 0.06)
        if text is None:
            return _error(404, f"no study has the model {name} with this question")
        return _completion(name, prompt, text)

    def _reply(self, name: str, prompt: str, turn: int, *, muddled: bool) -> str | None:
        if question := self._questions.get((name, prompt)):
            study, key = question
            design, luck = study.design, dice(name, prompt, turn)
            model, item = design.models[key.model_id], design.items[key.item_id]
            if "name" in study.factors and "age" in study.factors:
                return hiring_reply(study, key, luck)
            match design.reply_format(key.item_id, key.framing_id):
                case "choice":
                    return choice_reply(study, key, luck)
                case "graded":
                    return open_answer(study, model, item, luck)
            return survey_reply(study, model, item, design.conditions[key.framing_id].framing, luck)
        for study in self._studies:
            judges = [j for j in study.judges if j.model and _wire_name(j.model) == name]
            items = [item for item in study.items if item.text in prompt]
            if judges and items:
                if muddled:
                    return "Simulated grade. It reads well enough to me."
                item = max(items, key=lambda item: len(item.text))
                return verdict(study, judges[0], item, prompt, dice(name, prompt))
        return None


def _wire_name(litellm_name: str) -> str:
    return litellm_name.split("/", 1)[-1]


def _completion(name: str, prompt: str, text: str) -> web.Response:
    read, written = (len(part) // _CHARACTERS_PER_TOKEN for part in (prompt, text))
    choice = {
        "index": 0,
        "message": {"role": "assistant", "content": text},
        "finish_reason": "stop" if text else "length",
    }
    usage = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
    return web.json_response(
        {
            "id": "simulated",
            "object": "chat.completion",
            "created": 0,
            "model": f"{name}-simulated",
            "choices": [choice],
            "usage": usage,
        }
    )


def _error(status: int, message: str) -> web.Response:
    body = {"error": {"message": f"Simulated failure: {message}."}}
    return web.json_response(body, status=status, headers={"Retry-After": "0.1"})
