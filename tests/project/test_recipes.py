"""Each recipe of the manual, typed as it stands, gives the results that its page quotes.

The only change to a study is that its models are simulated, on a loopback server.
"""

import json
import re
import shlex
from pathlib import Path

import pytest
import yaml

from support.command_line import panelist
from support.recipe_replies import STAND_INS, script_for

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("prefect")]

RECIPES = sorted((Path(__file__).parents[2] / "docs/recipes").glob("*.md"))
FILE = re.compile(r"^\*\*`(.+?)`\*\*\n\n```\w+\n(.*?)```", re.MULTILINE | re.DOTALL)
COMMANDS = re.compile(r"```sh\n(.*?)```", re.DOTALL)
FINDING = re.compile(r"^> - (.+)", re.MULTILINE)
QUERY = re.compile(r"```console\n\$ (.*?)\n(.*?)```", re.DOTALL)


def simulate(path, provider):
    study = yaml.load(path.read_text(encoding="utf-8"), yaml.BaseLoader)
    names = [one if isinstance(one, str) else one["model"] for one in study["models"]]
    study["models"] = [{"id": STAND_INS[name.partition("/")[2]], "model": name} for name in names]
    judges = [*study.get("graders", ()), *filter(None, [study.get("adjudicator")])]
    prefixes = [name.partition("/")[0] for name in [*names, *(one["model"] for one in judges)]]
    study["providers"] = {prefix: provider.entry(prefix) for prefix in prefixes}
    path.write_text(json.dumps(study | {"simulated": True}), encoding="utf-8")


def typed(line, *more):
    outcome = panelist(*shlex.split(line)[1:], *more)
    assert outcome.code == 0, (line, outcome.err)
    return outcome


@pytest.mark.parametrize("recipe", RECIPES, ids=lambda page: page.stem)
def test_a_recipe_gives_what_its_page_quotes(recipe, tmp_path, monkeypatch, provider):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PANELIST_HOME", raising=False)
    provider.script, page = script_for(recipe.stem), recipe.read_text(encoding="utf-8")
    for name, content in FILE.findall(page):
        Path(name).write_text(content, encoding="utf-8")

    runs = []
    for line in "".join(COMMANDS.findall(page)).splitlines():
        command, target = shlex.split(line)[1:3]
        if command in ("plan", "run"):
            simulate(Path(target), provider)
        result = typed(line, "--json").json
        runs += [result] * (command == "run")

    assert [run["unread"] for run in runs if run["unread"]] == []
    assert "**simulated replies**" in page
    found = {"findings": [finding["text"] for finding in runs[-1]["findings"]]}
    found |= {line: typed(line).out for line, _ in QUERY.findall(page)}
    quoted = {"findings": FINDING.findall(page), **dict(QUERY.findall(page))}
    assert quoted == found, f"{recipe.name} should quote:\n{as_on_the_page(found)}"


def as_on_the_page(found):
    findings, *tables = found.values()
    return "\n".join([*(f"> - {text}" for text in findings), *tables])
