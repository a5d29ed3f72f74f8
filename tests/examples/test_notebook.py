"""The example notebook, run in a real kernel."""

from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

NOTEBOOK = Path(__file__).parents[2] / "examples/notebook.ipynb"


@pytest.mark.slow
def test_the_notebook_goes_from_frames_to_a_verified_site(tmp_path, monkeypatch, prefect):
    for name, value in (prefect | {"IPYTHONDIR": str(tmp_path / "ipython")}).items():
        monkeypatch.setenv(name, value)
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    # A notebook that logs everything should still see nothing of the libraries.
    notebook.cells[1].source += "\nimport logging\nlogging.basicConfig(level=logging.INFO)"
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()

    _, planned, ran, table, verified = (c.outputs for c in notebook.cells if "outputs" in c)
    assert [one.text for one in planned] == ["192 calls, for at most $0.00\n"]
    assert [one.output_type for one in ran] == ["display_data", "execute_result"], ran
    progress, findings = ran[0].data["text/plain"], ran[1].data["text/html"]
    assert progress.count("96/96") == 2
    assert "Simulated" in findings and "biased answered “Yes”" in findings
    assert table[0].data["text/plain"].count(" 48 ") == 4
    assert [one.data["text/plain"] for one in verified] == [
        "Checked(hashes=True, figures=True, pages=True)"
    ]
