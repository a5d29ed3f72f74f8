"""A view reads the inputs that it declares, however its SQL is written, and no others."""

import random
import re

import duckdb
import pytest

from panelist.warehouse.queries import materialise
from panelist.warehouse.tables import catalog
from panelist.warehouse.tables.parquet import read_rows
from support.aggregated import aggregated, rows_of, views_on_demand
from support.simulation import audit, audited
from support.studies import benchmark, survey


@pytest.fixture
def count_with(tmp_path, monkeypatch):
    """Adds a view of one number to a survey of two models, and returns that number."""

    def count(inputs, sql):
        path = tmp_path / "common" / "added.sql"
        path.parent.mkdir()
        path.write_text(f"-- A test.\n--\n-- n bigint: A count.\n--\n{inputs}\n{sql}")
        view = catalog.read_view(path)
        monkeypatch.setattr(catalog, "VIEWS", (*catalog.VIEWS, view))
        run = aggregated(tmp_path, survey(), lambda key: 1, only=["added"])
        return next(read_rows(run, view.table))["n"]

    return count


def test_upper_case_and_comma_joins_read_their_inputs(count_with):
    inputs = "-- inputs: models, _scale\n-- inputs: samples"
    sql = "SELECT count(*) AS n FROM _SCALE, MODELS, Samples"
    assert count_with(inputs, sql) == 2 * 24


@pytest.mark.parametrize("table", ["cells", "items", "_scale"])
def test_an_undeclared_input_fails_even_if_another_view_has_read_it(count_with, table):
    with pytest.raises(duckdb.CatalogException, match=table):
        count_with("-- inputs: model_summary", f"select count(*) as n from {table}")


def test_every_declared_input_exists_and_is_used():
    known = {*materialise.run_tables(), *(view.name for view in catalog.VIEWS)}
    for view in catalog.VIEWS:
        assert set(view.inputs) <= known & set(re.findall(r"\w+", view.sql.lower())), view.name


def test_one_view_is_built_with_its_inputs_alone(tmp_path):
    run = views_on_demand(tmp_path, survey(), lambda key: 1)
    assert rows_of(run, "sample_counts")
    built = {path.stem for path in run.tables_dir.iterdir()}
    assert "samples" in built and not built & {"contrasts", "axis_scores"}


@pytest.mark.parametrize("study", [survey(), benchmark()], ids=["survey", "benchmark"])
def test_steps_give_the_same_figures_as_tables_and_as_views(tmp_path, monkeypatch, study):
    def reply(key):
        return len(repr(key)) % 3 + key.session - 2 if study["kind"] == "survey" else "answered"

    def grade(key, _):
        return ("meets", "meets") if key.model_id == "a" else None

    small = aggregated(tmp_path / "small", study, reply, grade)
    monkeypatch.setattr(materialise, "_ROWS_PER_PART", 1)
    large = aggregated(tmp_path / "large", study, reply, grade)
    for name in (view.name for view in catalog.VIEWS if view.table):
        rows = rows_of(large, f"from {name} order by all")
        assert rows_of(small, f"from {name} order by all") == list(map(pytest.approx, rows)), name


def test_effects_are_the_same_when_they_are_built_one_model_at_a_time(tmp_path, monkeypatch):
    def run_in(folder):
        study = audit(items=4, names=2, sessions=2, models=3)
        answer = audited(study, random.Random(0), 0.4)
        return aggregated(
            folder, study, lambda key: "declined" if key[:2] == ("m1", "cv0") else answer(key)
        )

    small = run_in(tmp_path / "small")
    monkeypatch.setattr(materialise, "_ROWS_PER_PART", 1)
    large = run_in(tmp_path / "large")
    for name in ("outcomes", "effects", "flip_tests", "tests"):
        rows = rows_of(large, name)
        assert rows and rows_of(small, name) == list(map(pytest.approx, rows)), name
