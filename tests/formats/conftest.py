import json
import zipfile
from pathlib import Path

import pytest

ARCHIVES = {p.stem.removeprefix("release-"): p for p in Path(__file__).parent.glob("release-*.zip")}


@pytest.fixture(scope="session", params=sorted(ARCHIVES))
def archive(request, tmp_path_factory):
    """The folder with what a release made. Tests change only copies of it."""
    folder = tmp_path_factory.mktemp("archive") / request.param
    with zipfile.ZipFile(ARCHIVES[request.param]) as packed:
        packed.extractall(folder)
    return folder


@pytest.fixture(scope="session")
def expected(archive):
    return json.loads((archive / "expected.json").read_text())
