"""Sends the calls of ./calls.json through Inspect AI, tuned for speed, without a scorer."""

import gc
import json
import os
from pathlib import Path

from inspect_ai import Task, eval_set
from inspect_ai.dataset import Sample

gc.freeze()
gc.set_threshold(50_000, 20, 100)
plan = json.loads(Path("calls.json").read_bytes())
os.environ |= {"BENCH_BASE_URL": plan["api_base"], "BENCH_API_KEY": "none"}
succeeded, _ = eval_set(
    Task(dataset=[Sample(input=prompt) for prompt in plan["prompts"]], name="survey"),
    model=[f"openai-api/bench/{name}" for name in plan["models"]],
    log_dir="out",
    epochs=plan["sessions"],
    max_tasks=len(plan["models"]),
    max_connections=plan["in_flight"] // len(plan["models"]),
    log_realtime=False,
    log_buffer=100_000,
    display="none",
    **plan["settings"],
)
raise SystemExit(not succeeded)
