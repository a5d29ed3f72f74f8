"""Every library that the package imports is declared, pinned, and imported with telemetry off."""

import ast
import os
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from panelist.runtime.libraries import SWITCHES

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
LARGE = {"prefect", "prefect_dask", "litellm", "great_expectations"}
# Each module is imported in a process of its own, which ends as a large library is asked for.
PROBE = f"""
import importlib, os, sys

class Probe:
    def find_spec(self, name, path, target=None):
        if name in {LARGE!r}:
            os._exit(any(os.environ.get(k) != v for k, v in {SWITCHES!r}.items()))

import duckdb, pyarrow.parquet, pydantic, panelist
sys.meta_path.insert(0, Probe())
for module in sys.argv[1:]:
    if not (child := os.fork()):
        importlib.import_module(module)
        os._exit(0)
    if os.waitpid(child, 0)[1]:
        print(module)
"""


def names_in(requirements):
    return {re.sub(r"[-_.]+", "-", re.match(r"[\w.-]+", line)[0]).lower() for line in requirements}


def libraries_by_module():
    found = {}
    for package, folder in PROJECT["tool"]["setuptools"]["package-dir"].items():
        for path in (ROOT / folder).rglob("*.py"):
            nodes = list(ast.walk(ast.parse(path.read_bytes())))
            names = [a.name for node in nodes if isinstance(node, ast.Import) for a in node.names]
            names += [n.module for n in nodes if isinstance(n, ast.ImportFrom) and not n.level]
            module = ".".join([package, *path.relative_to(ROOT / folder).with_suffix("").parts])
            found[module] = {name.partition(".")[0] for name in names} - sys.stdlib_module_names
    return found


def test_every_imported_library_is_declared_and_pinned():
    project, distributions = PROJECT["project"], packages_distributions()
    core, dask = (
        names_in(project["dependencies"]),
        names_in(project["optional-dependencies"]["dask"]),
    )
    undeclared = {
        (module, library)
        for module, libraries in libraries_by_module().items()
        for library in libraries
        if not names_in(distributions[library]) & (core | dask if "cluster" in module else core)
    }
    assert undeclared == set()
    pins = [line for line in (ROOT / "constraints.txt").read_text().splitlines() if "==" in line]
    assert (core | dask) - names_in(pins) == set()


def test_no_module_imports_a_large_library_before_the_switches_are_set():
    modules = [module for module, found in libraries_by_module().items() if found & LARGE]
    assert "panelist.flows.study" in modules
    environment = {name: value for name, value in os.environ.items() if name not in SWITCHES}
    command = [sys.executable, "-c", PROBE, *modules]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    assert done.stdout.split() == [], done.stderr


def test_a_checkout_that_hides_the_installed_package_does_its_work(tmp_path):
    (tmp_path / "panelist").symlink_to(ROOT)
    code = "import panelist; print(panelist.__file__, panelist.InputError.__name__)"
    found = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert found.split() == [str(tmp_path / "panelist/__init__.py"), "InputError"]
