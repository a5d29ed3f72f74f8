"""A provider whose replies depend only on the request: python shape_server.py HOST DELAY_SECONDS

It prints its port. GET gives the number of calls so far.
"""

import asyncio
import json
import sys

from aiohttp import web
from shape_studies import reply


async def serve(host: str, delay: float) -> None:
    calls = 0

    async def handle(request: web.BaseRequest) -> web.Response:
        nonlocal calls
        if request.method == "GET":
            return web.json_response(calls)
        calls += 1
        asked = await request.json()
        await asyncio.sleep(delay)
        text = reply(asked["model"], "\n".join(turn["content"] for turn in asked["messages"]))
        message = {"role": "assistant", "content": text}
        completion = {
            **{"id": "simulated", "object": "chat.completion", "created": 0, "model": "simulated"},
            "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
            "usage": {"prompt_tokens": 150, "completion_tokens": 40, "total_tokens": 190},
        }
        return web.Response(text=json.dumps(completion), content_type="application/json")

    runner = web.ServerRunner(web.Server(handle, access_log=None))
    await runner.setup()
    await web.TCPSite(runner, host, 0, backlog=1024).start()
    print(runner.addresses[0][1], flush=True)
    await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(serve(sys.argv[1], float(sys.argv[2])))
