"""A pytest plugin: with `--strict-skips`, a skip that is not listed here is a failure."""

import pytest

NO_SHARED_DATA = "the third-party test data is not beside this checkout"
NO_LOCAL_MODEL = "set PANELIST_TEST_API_BASE and _MODEL"
EXPECTED = (NO_SHARED_DATA, NO_LOCAL_MODEL)


def pytest_addoption(parser):
    parser.addoption(
        "--strict-skips", action="store_true", help="fail on a skip that CI does not expect"
    )


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return _checked((yield), item.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _checked((yield), collector.config)


def _checked(report, config):
    # pytest also reports an expected failure as a skip, without the tuple.
    if config.getoption("strict_skips") and report.skipped and isinstance(report.longrepr, tuple):
        reason = report.longrepr[2].removeprefix("Skipped: ")
        if reason not in EXPECTED:
            report.outcome, report.longrepr = "failed", f"Unexpected skip: {reason}"
    return report
