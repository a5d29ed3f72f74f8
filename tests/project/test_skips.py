import os
import subprocess
import sys
from pathlib import Path

CASES = """
import pytest
from support.skips import NO_SHARED_DATA

def test_expected():
    pytest.skip(NO_SHARED_DATA)

def test_in_the_body():
    pytest.skip("no browser")

@pytest.mark.skipif(True, reason="no LaTeX")
def test_by_a_mark():
    pass
"""


def test_ci_fails_on_a_skip_that_it_does_not_expect(tmp_path):
    (tmp_path / "test_cases.py").write_text(CASES)
    (tmp_path / "test_module.py").write_text("import pytest\npytest.importorskip('absent')")
    command = [sys.executable, "-m", "pytest", "-p", "support.skips", "--strict-skips"]
    variables = {
        "PYTHONPATH": str(Path(__file__).parents[1]),
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    }
    done = subprocess.run(
        [*command, "--continue-on-collection-errors"],
        cwd=tmp_path,
        env=os.environ | variables,
        capture_output=True,
        text=True,
    )
    assert (done.returncode, "1 failed, 1 skipped, 2 errors" in done.stdout) == (1, True)
    for reason in ("no browser", "no LaTeX", "could not import 'absent'"):
        assert f"Unexpected skip: {reason}" in done.stdout
