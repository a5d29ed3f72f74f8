"""The manual's worked study, typed as it stands."""

import re
import shlex
from pathlib import Path

from support.command_line import panelist

PAGE = (Path(__file__).parents[2] / "docs/tutorial.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


def test_every_command_works_and_makes_the_calls_that_the_page_says(
    tmp_path, monkeypatch, provider, prefect
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PANELIST_HOME", raising=False)
    provider.script = lambda hit: "A"
    first, *rest = [shlex.split(line)[1:] for block in blocks("sh") for line in block.splitlines()]
    assert panelist(*first).code == 0
    (own_server,) = blocks("yaml")
    own_server = own_server.replace("http://127.0.0.1:8080", provider.address)
    study = Path("town/study.yaml")
    study.write_text(re.sub(r"\nmodels:\n(  .*\n)+", "\n" + own_server, study.read_text()))
    for command in rest:
        outcome = panelist(*command)
        assert outcome.code == 0, (command, outcome.err)
        assert command[0] != "sql" or len(outcome.out.splitlines()) > 2, command
    assert f"It takes {len(provider.hits)} calls." in PAGE
