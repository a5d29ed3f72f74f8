"""The baseline client, which only posts the calls of ./calls.json and saves each reply."""

import asyncio
import json
from itertools import product
from pathlib import Path

import aiohttp


async def main() -> None:
    plan = json.loads(Path("calls.json").read_bytes())
    calls = product(plan["prompts"], range(plan["sessions"]), plan["models"])
    url = plan["api_base"] + "/chat/completions"

    async def work() -> None:
        for prompt, _, model in calls:
            messages = [{"role": "user", "content": prompt}]
            body = {"model": model, "messages": messages, **plan["settings"]}
            async with session.post(url, json=body) as response:
                file.write(json.dumps({"request": body, "response": await response.text()}) + "\n")

    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        with Path("out.jsonl").open("w") as file:
            await asyncio.gather(*(work() for _ in range(plan["in_flight"])))


asyncio.run(main())
