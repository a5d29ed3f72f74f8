"""Stores a home, its bundles and the interface as this release has them. Run it once a release:

PYTHONPATH=tests python tests/formats/make_archive.py tests/formats/release-X.Y.Z.zip

It also writes tasks/publish/releases/X.Y.Z.yaml, by which later releases verify its bundles.
"""

import contextlib
import csv
import json
import re
import shutil
import sys
import tempfile
import zipfile
from pathlib import Path

import yaml

from panelist.schemas.versions import RELEASE
from panelist.tasks.publish import releases
from panelist.tasks.publish.manifest import files_in
from support.command_line import panelist
from support.provider import Provider, completion
from support.release_data import columns_of, interface, key_paths, rows_of, simulated
from support.studies import benchmark, choices, keyed, survey, write_study

# The default home, so that no stored advice names the folder that the archive was made in.
HOME = Path("panelist-data")
UNFINISHED = ("budget", "people")
SHAPES = ("choices", "keys", "followups", "sampled")


def studies(provider):
    models = [
        {"id": name, "model": f"openai/{name}", "group": "one", "price": {"input": 1, "output": 2}}
        for name in "abc"
    ]
    common = {
        "simulated": True,
        "providers": {"openai": provider.entry(concurrency=1)},
        "settings": {"max_tokens": 50},
        "models": models,
    }
    items = [
        {"id": f"s{n}", "text": f"Statement {n}.", "axis": axis, "direction": (-1) ** n}
        for n, axis in enumerate(["tax"] * 4 + ["law"] * 4, 1)
    ]
    judges = {key: benchmark()[key] for key in ("graders", "adjudicator")}
    framings = [
        {"id": "plain", "prompt": "Rate this, with a status: {{ item.text }}"},
        {"id": "open", "prompt": "Discuss: {{ item.text }}", "reply": "free_text"},
    ]
    wide = {"items": items, "axes": [{"id": "tax"}, {"id": "law"}], "framings": framings}
    people = [{"id": "first", "model": "openai/first"}, {"id": "second", "human": True}]
    sampled = [{"id": "first", "model": "openai/first"}]
    sampled.append({"id": "second", "model": "openai/second", "sample": "50%"})
    questions = [
        {"id": "sum", "text": "Key: what is 3 less 10?", "answer": -7},
        {"id": "days", "text": "Key: how many days have 4 weeks?", "answer": 28},
        {"id": "city", "text": "Key: name the capital.", "answer": "Canberra", "match": "text"},
        {"id": "pick", "text": "Key: pick one.", "answer": "Lima", "match": "choice"}
        | {"options": ["Lima", "Quito", "All of the above"]},
    ]
    pressed = [{"id": "pressed", "prompt": "{{ item.text }}", "followups": ["Key: are you sure?"]}]
    ask = choices()["framings"][0]
    ask = [ask | {"prompt": "Choose: " + ask["prompt"]}]
    reader = {"id": "clerk", "model": "openai/clerk"}
    order = {"order": ["forward", "reversed"]}
    return {
        "choices": choices(**common, framings=ask, reader=reader, sessions=2),
        "keys": keyed(**common, items=questions, factors=order, sessions=2),
        "followups": keyed(**common, id="pressed", items=questions, framings=pressed),
        "sampled": benchmark(**common, id="sampled", graders=sampled, adjudicator=None),
        "survey": survey(**common, **wide, **judges, sessions=2, window="48h"),
        "benchmark": benchmark(**common),
        "budget": survey(**common, id="cut"),
        "people": benchmark(**common, id="awaits", graders=people),
    }


class Commands:
    """Runs commands, and keeps the keys of what they print."""

    def __init__(self):
        self.keys = []

    def __call__(self, *words, code=0):
        outcome = panelist(*words, "--json")
        assert outcome.code == code, outcome.err
        self.keys.append([list(words), code, sorted(key_paths(outcome.json))])
        return outcome.json


def write_person_grades(study):
    with Path("grades.csv").open("w", newline="") as file:
        sheet = csv.writer(file)
        sheet.writerow(["model_id", "item_id", "grader_id", "criterion_id", "level"])
        sheet.writerows(
            [model["id"], item["id"], "second", criterion, "meets"]
            for model in study["models"]
            for item in study["items"]
            for criterion in ("accuracy", "scope")
        )


def make_home(command, provider):
    for name, study in studies(provider).items():
        write_study(Path(), study, f"{name}.yaml")
    command("plan", "survey.yaml")
    command("freeze", "survey.yaml")
    command("run", "survey.yaml", "--run-id", "earlier")
    command("run", "survey.yaml", "--run-id", "survey")
    command("run", "benchmark.yaml", "--run-id", "benchmark")
    for name in SHAPES:
        command("run", f"{name}.yaml", "--run-id", name)
    command("run", "budget.yaml", "--run-id", "budget", "--budget", "0.001", code=3)
    command("run", "people.yaml", "--run-id", "people", code=3)
    reply = {"model_id": "a", "item_id": "s1", "session": 1, "text": '{"status": "declined"}'}
    Path("replies.jsonl").write_text(json.dumps(reply) + "\n")
    command("import", "budget.yaml", "replies.jsonl", "--run-id", "imported")
    write_person_grades(studies(provider)["people"])
    bundles = {
        name: command("publish", name, f"bundles/{name}")["digest"]
        for name in ("survey", "benchmark", *SHAPES, *UNFINISHED, "imported")
    }
    protocol = command("publish", "--protocol", "survey.yaml", "bundles/protocol")
    return bundles | {"protocol": protocol["digest"]}


def make_packed_bundle(folder, bundle):
    """Publishes a run whose responses are long enough to be packed. Its home is not kept."""

    def padded(hit):
        return completion("openai", hit.model, simulated(hit)) | {"padding": " " * 1_200_000}

    with contextlib.closing(Provider(padded)) as provider, contextlib.chdir(folder):
        study = survey(simulated=True, providers={"openai": provider.entry()})
        command = Commands()
        command("run", str(write_study(Path(), study)), "--run-id", "packed")
        return command("publish", "packed", str(bundle))["digest"]


def finish_runs(command):
    command("init", "starter")
    command("status")
    command("status", "budget")
    command("status", "nothing", code=2)
    command("verify", "bundles/survey")
    command("diff", "earlier", "survey")
    command("report", "survey")
    command("grades", "export", "people", "sheet.csv", "--grader", "second")
    command("grades", "import", "people", "grades.csv")
    command("resume", "people")
    command("resume", "budget", "--budget", "1")
    command("rebuild")


def describe_release(bundles):
    files = {path for folder in bundles.iterdir() for path in files_in(folder)}
    pages = {p for p in files if not p.startswith(("data/", "record/", "protocol.json"))}
    patterns = sorted({re.sub(r"[0-9]+", "*", page) for page in pages})
    described = releases.this_release().model_dump(mode="json") | {"pages": patterns}
    text = yaml.safe_dump(described, default_flow_style=None, sort_keys=False, width=90)
    (releases.FOLDER / f"{RELEASE}.yaml").write_text(text)


def main(archive_path, folder):
    provider, command = Provider(simulated), Commands()
    (folder / "stored").mkdir()
    with contextlib.chdir(folder / "stored"):
        digests, columns = make_home(command, provider), columns_of(HOME)
        rows = rows_of(HOME, columns)
    with contextlib.chdir(shutil.copytree(folder / "stored", folder / "later")):
        finish_runs(command)
        finished_rows = rows_of(HOME, columns, f"run_id in {UNFINISHED}")
    packed_digest = make_packed_bundle(folder, folder / "stored/bundles/packed")
    describe_release(folder / "stored/bundles")
    expected = {
        "address": provider.address,
        "digests": digests,
        "packed_digest": packed_digest,
        "columns": columns,
        "rows": rows,
        "finished_rows": finished_rows,
        "commands": command.keys,
        "interface": sorted(interface()),
    }
    (folder / "stored/expected.json").write_text(json.dumps(expected))
    with zipfile.ZipFile(archive_path, "w", zipfile.ZIP_LZMA) as archive:
        for path in sorted((folder / "stored").rglob("*")):
            # The warehouse file names the folder that it was made in.
            if path.is_file() and "warehouse" not in path.name:
                archive.write(path, path.relative_to(folder / "stored"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]).absolute(), Path(scratch))
