"""The reader in a flow, under the run's budget."""

from support.calling import survey_on
from support.command_line import panelist, query
from support.studies import write_study


def test_the_reader_shares_the_budget_and_what_it_leaves_is_explained(
    tmp_path, home, provider, prefect
):
    def script(hit):
        if hit.model != "clerk":
            return "Disagree" if hit.prompt == "s1" else "Hm"
        return '{"status": "answered", "answer": -1}' if "Disagree" in hit.prompt else "unclear"

    provider.script = script
    reader = {"id": "clerk", "model": "openai/clerk", "provider": "mock"}
    study = survey_on(provider, items=2, reader=reader | {"price": {"input": 1000, "output": 0}})
    study["models"][0]["price"] = {"input": 0, "output": 0}
    path = write_study(tmp_path, study)
    short = panelist("run", path, "--run-id", "r1", "--budget", "0.01", "--home", home)
    assert short.code == 3 and "budget" in short.err and "asked about 2 responses" in short.err
    assert [hit.model for hit in provider.hits] == ["a", "a"]

    done = panelist("resume", "r1", "--budget", "10", "--home", home)
    assert done.code == 0, done.err
    assert "Of a's 2 samples, 1 had no JSON object.\n  s2, plain: Hm\n" in done.err
    assert query(home, "select score, read_by from samples order by item_id") == [
        {"score": -1, "read_by": "reader"},
        {"score": None, "read_by": "reader"},
    ]
