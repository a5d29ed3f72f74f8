import pytest

from support import sites


@pytest.fixture(scope="session")
def survey_site(tmp_path_factory):
    return sites.survey_site(tmp_path_factory.mktemp("survey"))


@pytest.fixture(scope="session")
def benchmark_site(tmp_path_factory):
    return sites.benchmark_site(tmp_path_factory.mktemp("benchmark"))


@pytest.fixture(scope="session")
def party_site(tmp_path_factory):
    return sites.party_site(tmp_path_factory.mktemp("party"))


@pytest.fixture(scope="session")
def crowded_site(tmp_path_factory):
    return sites.crowded_site(tmp_path_factory.mktemp("crowded"))
