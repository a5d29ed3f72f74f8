"""Publishes runs, protocols and trackers, and verifies what was published."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ..schemas.errors import CheckError, InputError
from .logs import quiet_libraries

if TYPE_CHECKING:
    from ..flows.series import PublishedSeries
    from ..tasks.publish.bundle import Published
    from ..tasks.publish.verification.verified import Verified
    from .as_files import GivenStudy, PathLike


@quiet_libraries()
def publish(
    subject: "GivenStudy",
    folder: "PathLike",
    home: "PathLike | None" = None,
    *,
    protocol: bool = False,
    series: bool = False,
    runs: Sequence[str] | None = None,
    study: "GivenStudy | None" = None,
    compare: str | None = None,
    unblind: bool = False,
    announce: Callable[[str], object] = print,
) -> "Published | PublishedSeries":
    """Writes a static site that anyone can verify.

    `subject` is a run's id. With `protocol` it is a study, and with `series` a study's id.
    `announce` gets the list of a tracker's runs before anything is written.
    """
    # `verify` runs without these, and starts sooner.
    from ..flows.publishing import publish_stored_run
    from ..flows.series import publish_series
    from ..inputs.study.study_file import load_study
    from ..tasks.publish.bundle import publish_protocol
    from ..warehouse.queries.views_file import opened_home
    from .as_files import temporary_files

    for option, given in {"--study": study, "--compare": compare, "--unblind": unblind}.items():
        if (protocol or series) and given:
            cause = f"is for a run, so it does not go with --{'series' if series else 'protocol'}"
            raise InputError.at("", option, cause)
    if protocol and series:
        raise InputError.at("", "--series", "does not go with --protocol")
    if runs is not None and not series:
        raise InputError.at("", "--runs", "goes only with --series")
    place, target = opened_home(home), Path(folder)
    if series:
        if not place.exists:
            raise InputError.at(place.path, "", "is not a panelist home. Name one with --home")
        return publish_series(place, str(subject), target, runs, announce)
    with temporary_files() as files:
        if protocol:
            path = files.study(subject)
            return publish_protocol(place, load_study(path), target, path)
        amended = files.study(study) if study else None
        return publish_stored_run(place.run(str(subject)), target, amended, compare, unblind)


@quiet_libraries()
def verify(
    folder: "PathLike",
    *,
    strict: bool = False,
    render: "PathLike | None" = None,
    no_limits: bool = False,
) -> "Verified":
    """Checks a site, in a folder or at a web address. Raises CheckError if it does not pass."""
    from ..flows import verify as flow

    check = flow.verify if no_limits else flow.verify_within_limits
    result = check(str(folder), Path(render) if render else None)
    if strict and result.unchecked:
        raise CheckError.at(folder, "", " ".join(result.warnings))
    return result
