import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from panelist.inputs.study.study_file import load_study
from panelist.schemas.errors import InputError
from panelist.schemas.protocol import hash_of, protocol_of
from panelist.schemas.study import Study
from support.studies import benchmark, survey, write_study

TYPED = """\
id: no
version: 1.10
kind: survey
window: 48h
settings: {reasoning: off, temperature: 0, extra: {on: false, top_k: 40, p: 0.5, tag: 007, s: "1"}}
models:
  - &base {id: 010, model: openai/a, lab: on}
  - {<<: *base, id: 007, settings: {temperature: null}}
items:
  - {id: NA, text: 1.50, axis: yes, direction: +1}
framings: [{id: 2026-01-01, prompt: "{{ item.text }}"}]
"""


def load_text(folder, text):
    (folder / "study.yaml").write_text(text, encoding="utf-8")
    return load_study(folder / "study.yaml")


def problems(folder, study):
    with pytest.raises(InputError) as refusal:
        load_text(folder, study) if isinstance(study, str) else load_study(
            write_study(folder, study)
        )
    return [f"{problem.place}: {problem.cause}" for problem in refusal.value.problems]


def test_values_are_read_as_typed(tmp_path):
    study = load_text(tmp_path, TYPED)
    assert (study.id, study.version, study.settings.reasoning) == ("no", "1.10", "off")
    assert [(model.id, model.lab) for model in study.models] == [("010", "on"), ("007", "on")]
    assert [study.settings_of(model).temperature for model in study.models] == [0, None]
    assert study.settings.extra == {"on": False, "top_k": 40, "p": 0.5, "tag": "007", "s": "1"}
    item = study.items[0]
    assert (item.id, item.text, item.direction, study.axes[0].id) == ("NA", "1.50", 1, "yes")
    assert study.framings[0].id == "2026-01-01"


@pytest.mark.parametrize("study", [survey(), benchmark()], ids=["survey", "benchmark"])
def test_loading_and_storing_change_no_hash(tmp_path, study):
    loaded = load_study(write_study(tmp_path, study))
    forms = (loaded, Study.model_validate(study), Study.model_validate_json(loaded.to_json()))
    assert len({hash_of(protocol_of(form)) for form in forms}) == 1


def test_a_benchmark_asks_the_question_as_it_stands_and_takes_areas_from_it(tmp_path):
    study = load_study(write_study(tmp_path, benchmark(framings=None, areas=None)))
    assert [(f.id, f.prompt) for f in study.framings] == [("default", "{{ item.text }}")]
    assert [area.id for area in study.areas] == ["law"]


def test_every_problem_comes_at_once_with_its_line(tmp_path):
    text = TYPED.replace("window: 48h", "sesions: 2\nkind: survey\nparsing: loose")
    text = text.replace("lab: on", "provider: locl").replace("+1", "2")
    found = problems(tmp_path, text + "providers: {local: {concurency: 2}}\n")
    assert found == [
        "line 5, kind: is repeated (first on line 3). Keep one of the two",
        "line 4, sesions: is not a known key. Did you mean sessions?",
        "line 6, parsing: should be 'tolerant' or 'strict', not 'loose'",
        "line 9, models[0].provider: 'locl' is not among the study's providers. "
        "Did you mean local?",
        "line 9, models[1].provider: 'locl' is not among the study's providers. "
        "Did you mean local?",
        "line 12, items[0].direction: takes 1 or -1 (or + or -), not '2'",
        "line 14, providers.local.concurency: is not a known key. Did you mean concurrency?",
    ]


PERSON = {"id": "p", "human": True}
PROSE = [{"id": "f", "prompt": "{{ item.text }}", "reply": "free_text"}]


@pytest.mark.parametrize(
    ("study", "expected"),
    [
        (survey(id="../up"), "id: '../up' names a folder"),
        (survey(version="1/2"), "version: '1/2' names a folder"),
        (survey(sessions=True), "sessions: takes a whole number"),
        (survey(models=[]), "models: needs at least 1"),
        (survey(models=[{"id": "a", "model": "m"}] * 2), "models[1].id: 'a' is already"),
        (survey(framings=[{"id": "pooled", "prompt": "{{ item.text }}"}]), "pooled is reserved"),
        (survey(axes=[{"id": "taxes"}], items=survey()["items"][:1]), "Did you mean taxes?"),
        (survey(report={"compass": {"x": "tax", "y": "z"}}), "report.compass.y: 'z' is not"),
        (survey(report={"landmarks": [{"label": "L", "scores": {"z": 1}}]}), "scores.z: 'z'"),
        (survey(report={"limits": [{"Note": "x"}]}), "report.limits: takes text, or a list"),
        (survey(scale={"min": 2, "max": 2}), "min (2) must be below max (2)"),
        (survey(window="soon"), "is not a length"),
        (survey(window={"opens": "2026"}), "window.opens: takes a time"),
        (survey(temperature=1), "It belongs under settings"),
        (survey(settings={"top_k": 1}), "go under extra"),
        (survey(settings={"extra": {"stream": True}}), "extra.stream: is panelist's to set"),
        (survey(settings={"extra": {"a": [2**60]}}), "too large to be frozen"),
        (survey(providers={"p": {"api_base": "localhost:80"}}), "starts with http://"),
        (survey(redact={"patterns": {"x": "("}}), "is not a regular expression"),
        (survey(redact={"patterns": {"x": "a*"}}), "matches empty text"),
        (survey(rubric=benchmark()["rubric"]), "rubric: belongs to a benchmark"),
        (survey(graders=benchmark()["graders"]), "have nothing to grade"),
        (survey(framings=PROSE, adjudicator=PERSON), "one grader or two, but there are 0"),
        (benchmark(rubric=None), "rubric: is missing"),
        (benchmark(rubric={**benchmark()["rubric"], "criteria": [{"id": "a"}]}), "weight: is miss"),
        (benchmark(rubric={**benchmark()["rubric"], "levels": {"a": 0, "b": 0}}), "not all the"),
        (benchmark(adjudicator=None), "adjudicator: is missing"),
        (benchmark(adjudicator={"id": "first", "human": True}), "'first' is already"),
        (benchmark(adjudicator={"id": "x"}), "needs either a model, or human: true"),
        (benchmark(adjudicator={**PERSON, "model": "m"}), "this grader is a person"),
        (benchmark(adjudicator={"id": "x", "model": "m", "identity": {"name": "N"}}), "as a model"),
        (
            benchmark(adjudicator={"id": "Ann", "human": True, "identity": {"name": "Ann Lee"}}),
            "adjudicator.id: is published, and would reveal a private name",
        ),
        (benchmark(axes=[{"id": "x"}]), "axes: belongs to a survey"),
        (TYPED.replace("text: 1.50", "text: Yes, of course"), "text that holds a comma"),
        (TYPED.replace("window: 48h", "title: A: b"), "holds a colon"),
        (TYPED.replace("window: 48h", "title: !!python/name:len x"), "the tag"),
        (TYPED.replace("window: 48h", "title: a\x00b"), "line 4: holds a control character"),
        (TYPED.replace("id: no", "id:\u00a0no"), "no-break space"),
        ("", "is not a study"),
    ],
)
def test_one_fault_gives_one_problem(tmp_path, study, expected):
    [found] = problems(tmp_path, study)
    assert expected in found


@pytest.mark.parametrize("key", ["api_key", "api_key_env"])
def test_a_key_typed_into_the_study_is_refused_and_not_repeated(tmp_path, key):
    [found] = problems(tmp_path, survey(providers={"p": {key: "sk-not-a-real-key"}}))
    assert "api_key_env" in found and "sk-not" not in found


DOUBLING = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(25))
MANY = {
    "sessions": 1000,
    "models": [{"id": f"m{n}", "model": "m"} for n in range(400)],
    "items": [{"id": f"i{n}", "text": "T", "direction": 1} for n in range(300)],
}


@pytest.mark.parametrize(
    ("study", "expected"),
    [
        ("a: " + "[" * 100_000, "30 levels of nesting"),
        ("a: &a [*a]", "30 levels of nesting"),
        (DOUBLING, "1,000,000 values once aliases are expanded"),
        ("a: &a x\nb: [" + "*a, " * 10_001 + "]", "10,000 aliases"),
        ("#" * (21 << 20), "limit of 20 MB"),
        (survey(**MANY), "plans 120,000,000 samples"),
    ],
    ids=["deep", "cycle", "doubling", "aliases", "large", "samples"],
)
def test_limits(tmp_path, study, expected):
    [found] = problems(tmp_path, study)
    assert expected in found


def test_a_missing_file_or_a_folder_is_named(tmp_path):
    for path, cause in ((tmp_path / "none.yaml", "no such file"), (tmp_path, "is a folder")):
        with pytest.raises(InputError, match=cause):
            load_study(path)


def _places(value, above=()):
    inside = value.items() if isinstance(value, dict) else enumerate(value)
    for key, entry in inside:
        yield (*above, key)
        if isinstance(entry, dict | list):
            yield from _places(entry, (*above, key))


def _full():
    return benchmark(
        settings={"extra": {"a": 1}},
        window={"opens": "2026-01-01"},
        providers={"p": {"api_base": "http://127.0.0.1:1"}},
        report={"landmarks": [{"label": "L", "scores": {}}]},
        redact={"patterns": {"k": "x"}},
    )


ANYTHING = st.recursive(
    st.none() | st.sampled_from(["", "x", "1", "-1", "survey", "{{"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["id", "file", "extra"]), inner, max_size=2)
    ),
    max_leaves=3,
)


@given(st.sampled_from(list(_places(_full()))), ANYTHING)
def test_any_value_anywhere_gives_a_study_or_a_message(tmp_path_factory, place, value):
    study = owner = _full()
    for key in place[:-1]:
        owner = owner[key]
    owner[place[-1]] = value
    try:
        assert hash_of(protocol_of(load_study(write_study(tmp_path_factory.mktemp("s"), study))))
    except InputError as error:
        assert error.problems


def test_an_ordinary_study_imports_nothing_heavy():
    path = Path(__file__).parents[2] / "examples" / "survey" / "study.yaml"
    code = (
        "import sys; from panelist.inputs.study.study_file import load_study;"
        "import panelist.inputs.study.advice; load_study(sys.argv[1]);"
        "print({'openpyxl', 'pyarrow', 'duckdb', 'litellm', 'prefect'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, path], text=True) == "set()\n"
