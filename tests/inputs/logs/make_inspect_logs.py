"""Writes the logs beside it with the real Inspect AI, against a loopback server.

    pip install inspect-ai openai aiohttp && cd tests/inputs/logs && python make_inspect_logs.py

The replies are simulated. Those to question 3 are cut off, and model b thinks aloud.
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.solver import generate, prompt_template

from support.provider import Provider, completion


def simulated(hit):
    text = "<think>Simulated.</think>" * (hit.model == "b") + f"Answer: {hit.prompt[4]}"
    body = completion("openai", hit.model, text)
    body["usage"]["total_tokens"] = 30
    body["choices"][0]["finish_reason"] = "length" if "Sum 3?" in hit.prompt else "stop"
    return body


here, provider = Path(__file__).resolve().parent, Provider(simulated)
os.environ |= {"OPENAI_API_KEY": "unused", "OPENAI_BASE_URL": provider.address + "/v1"}
with tempfile.TemporaryDirectory() as scratch:
    os.chdir(scratch)
    for model, format in (("a", "eval"), ("b", "json")):
        task = Task(
            [Sample(f"Sum {n}?", target=str(n)) for n in (1, 2, 3)],
            solver=[prompt_template("{prompt} Be brief."), generate()],
            name="sums",
        )
        (log,) = eval(
            task,
            model=f"openai/{model}",
            model_args={"responses_api": False},
            epochs=2,
            fail_on_error=False,
            log_format=format,
            log_dir="logs",
            display="none",
        )
        shutil.copyfile(log.location, here / f"inspect-{model}.{format}")
provider.close()
