import os
import shutil

import pytest
from filelock import FileLock

from panelist.flows.publishing import publish_stored_run
from support import sites
from support.publishable import collected_run, rated
from support.studies import survey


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


def compared_survey(folder):
    """The second of two small runs, whose home is then removed."""
    for run_id in ("earlier", "r1"):
        run = collected_run(
            folder / "home", survey(), lambda key: rated(int(key.item_id == "s2")), run_id=run_id
        )
    publish_stored_run(run, folder / "site", compare_with="earlier")
    shutil.rmtree(folder / "home")


small_bundle = _published_once(compared_survey)
survey_site = _published_once(sites.survey_site)
benchmark_site = _published_once(sites.benchmark_site)
party_site = _published_once(sites.party_site)
crowded_site = _published_once(sites.crowded_site)
