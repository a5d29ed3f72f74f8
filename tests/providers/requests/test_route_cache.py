"""The home keeps what LiteLLM built for a model, holds no secret, and is never believed blindly."""

import json
from contextlib import contextmanager

import pytest

from panelist.providers.endpoint import panel_endpoints
from panelist.providers.requests import building, route_cache
from panelist.providers.requests.routing import prepare_routes
from panelist.providers.requests.template import TEMPLATED
from panelist.schemas.study import Study
from panelist.warehouse.home import Home
from support.calling import collected, survey_on
from support.studies import survey

KEY = 'sk-one/"secret"-0123456789'


@pytest.fixture
def route_of(home, provider):
    """Gives the route of a study of one model, and whether LiteLLM had to build it."""

    def prepared(prefix="openai", **changes):
        study = Study.model_validate(survey_on(provider, prefix, **changes))
        with counting_builds() as builds:
            (route,) = prepare_routes(study, panel_endpoints(study), "study.yaml", Home(home))
        return route, bool(builds)

    return prepared


@contextmanager
def counting_builds():
    builds, build = [], building.build_route
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(building, "build_route", lambda *given: builds.append(1) or build(*given))
        yield builds


def kept_text(home):
    return "".join(path.read_text() for path in home.glob("cache/routes/*"))


@pytest.mark.parametrize("prefix", sorted(TEMPLATED))
def test_a_kept_route_is_the_one_that_was_built_and_holds_no_key(
    route_of, home, monkeypatch, prefix
):
    monkeypatch.setenv("MINE", f" {KEY}\n")
    changes = {"limits": {"api_key_env": "MINE"}, "system_prompt": "Be brief."}
    changes["settings"] = {"temperature": 0, "max_tokens": 9, "reasoning": "off"}
    built, _ = route_of(prefix, **changes)
    assert route_of(prefix, **changes) == (built, False)
    assert KEY in built.keys
    assert "0123456789" not in kept_text(home)


def route_without_provider(home, model):
    study = Study.model_validate(survey(models=[{"id": "a", "model": model}]))
    with counting_builds() as builds:
        (route,) = prepare_routes(study, panel_endpoints(study), "study.yaml", Home(home))
    return route, bool(builds)


@pytest.mark.parametrize(
    ("model", "variable", "value"),
    [
        ("openai/gpt-4o", "OPENAI_API_KEY", KEY),
        ("openai/gpt-4o", "OPENAI_API_KEY", "q7z"),
        ("openai/gpt-4o", "OPENAI_BASE_URL", "http://127.0.0.1:9/0123456789/v1/"),
        ("gemini/gemini-2.5-flash", "GEMINI_API_KEY", KEY),
        ("claude-sonnet-4-5", "ANTHROPIC_API_KEY", "sk-ant-oat-0123456789"),
        ("openrouter/a/b", "OR_APP_NAME", "mine"),
    ],
)
def test_a_variable_that_litellm_reads_is_part_of_the_key(
    home, monkeypatch, model, variable, value
):
    monkeypatch.delenv(variable, raising=False)
    before, _ = route_without_provider(home, model)
    monkeypatch.setenv(variable, value)
    after, was_built = route_without_provider(home, model)
    assert was_built and after.templates != before.templates
    monkeypatch.setenv("OLDPWD", "/changes/nothing")
    assert route_without_provider(home, model) == (after, False)
    assert "0123456789" not in kept_text(home) and "q7z" not in kept_text(home)


@pytest.mark.parametrize(
    "change",
    [
        {"prefix": "anthropic"},
        {"settings": {"temperature": 1}},
        {"settings": {"extra": {"top_k": 3}}},
        {"system_prompt": "Be brief."},
        {"limits": {"api_base": "http://127.0.0.1:9/v1"}},
        {"limits": {"api_key_env": "UNSET_KEY"}},
        {"framings": [{"id": "plain", "prompt": "{{ item.text }}", "followups": ["Sure?"]}]},
    ],
)
def test_a_change_to_the_model_or_its_provider_builds_it_again(route_of, home, change):
    before, _ = route_of()
    after, was_built = route_of(**change)
    assert was_built and after != before
    assert len(list(home.glob("cache/routes/*"))) == 1


def test_limits_are_the_studys_and_another_installation_builds_again(route_of, monkeypatch):
    route_of()
    route, was_built = route_of(limits={"concurrency": 3})
    assert (route.provider.concurrency, was_built) == (3, False)
    monkeypatch.setattr(route_cache, "_installation", lambda: "a later LiteLLM")
    assert route_of()[1]


@pytest.mark.parametrize("address", ["me:pw@127.0.0.1:9/v1", "127.0.0.1:9/v1?code=pw"])
def test_an_address_with_a_password_is_not_kept(route_of, home, address):
    route_of(limits={"api_base": f"http://{address}"})
    assert kept_text(home) == ""


def test_a_route_that_calls_through_litellm_is_not_kept(route_of, home):
    route_of("ollama")
    assert kept_text(home) == ""


def test_a_damaged_entry_is_built_again(route_of, home):
    built, _ = route_of()
    (path,) = home.glob("cache/routes/*")
    whole = path.read_text()
    entry = json.loads(whole)
    edits = [whole[:-9], "", "[]", "\0", "[" * 9999, whole.replace("completions", "elsewhere")]
    edits += [
        json.dumps(entry | {name: odd}) for name in entry for odd in (None, 3, [[]], "\ud800")
    ]
    for damaged in edits:
        path.write_text(damaged)
        assert route_of() == (built, True), damaged[:50]
    assert route_of() == (built, False)


def test_a_cache_that_cannot_be_written_stops_nothing(tmp_path, home, provider):
    home.mkdir()
    (home / "cache").write_text("A file in its place, since modes do not bind root.")
    assert collected(tmp_path, survey_on(provider)).statuses == {"answered": 4}


def test_a_new_key_is_the_one_that_is_sent(route_of, tmp_path, provider, monkeypatch):
    monkeypatch.setenv("MINE", "sk-the-old-key-0000")
    route_of(limits={"api_key_env": "MINE"})
    monkeypatch.setenv("MINE", KEY)
    collected(tmp_path, survey_on(provider, limits={"api_key_env": "MINE"}))
    assert {hit.headers["authorization"] for hit in provider.hits} == {f"Bearer {KEY}"}
