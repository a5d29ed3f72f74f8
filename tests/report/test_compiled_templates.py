"""Compiled templates are kept between processes, and never outlive what they were made from."""

import sys

import pytest
from jinja2 import DictLoader, Environment

from panelist.tasks.report.compiled import CompiledTemplates


@pytest.fixture(autouse=True)
def bytecode_apart(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "pycache_prefix", str(tmp_path / "bytecode"))


def rendered(source="{{ text }}", *, escaping=True):
    """The page of a new environment, and whether that had to compile it."""
    compiled = []

    class Watched(Environment):
        def compile(self, *given, **named):
            compiled.append(given)
            return super().compile(*given, **named)

    cache = CompiledTemplates(f"escaping {escaping}")
    pages = Watched(loader=DictLoader({"page": source}), bytecode_cache=cache, autoescape=escaping)
    return pages.get_template("page").render(text="<"), bool(compiled)


def test_a_template_is_compiled_again_only_if_it_or_the_settings_change():
    assert [rendered(), rendered()] == [("&lt;", True), ("&lt;", False)]
    assert rendered(escaping=False) == ("<", True)
    assert rendered("{{ text }}!", escaping=False) == ("<!", True)


@pytest.mark.parametrize("kept", [0, 20, -9])
def test_a_damaged_file_is_written_again(tmp_path, kept):
    rendered()
    [path] = tmp_path.rglob("*.pyc")
    path.write_bytes(path.read_bytes()[:kept])
    assert [rendered(), rendered()] == [("&lt;", True), ("&lt;", False)]


def test_pages_render_where_nothing_can_be_kept(tmp_path):
    (tmp_path / "bytecode").write_text("a file in the folder's place")
    assert [rendered(), rendered()] == [("&lt;", True)] * 2
