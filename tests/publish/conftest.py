import os

import pytest
from filelock import FileLock

from support import sites


def _published_once(publish):
    """A fixture for the site, which all of xdist's workers share."""

    @pytest.fixture(scope="session")
    def site(tmp_path_factory):
        own = tmp_path_factory.getbasetemp()
        folder = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / publish.__name__
        with FileLock(folder.with_suffix(".lock")):
            if not (folder / "site").exists():
                folder.mkdir(exist_ok=True)
                publish(folder)
        return folder / "site"

    return site


survey_site = _published_once(sites.survey_site)
benchmark_site = _published_once(sites.benchmark_site)
party_site = _published_once(sites.party_site)
crowded_site = _published_once(sites.crowded_site)
