"""Starts the flows from Python, after the checks that need no Prefect server."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..inputs.study.study_file import load_study
from ..runtime.libraries import large_imports
from ..schemas.errors import InputError, StoppedError
from ..schemas.options import Options
from ..schemas.study import Study
from ..tasks.freeze.plan import Estimate, estimate
from ..tasks.freeze.stage import new_run_id, refuse_early
from ..tasks.freeze.unfinished import only_unfinished_run
from ..warehouse.failures import is_interrupted_query
from ..warehouse.home import Home
from ..warehouse.next_command import command
from ..warehouse.queries.database import open_workspaces
from ..warehouse.queries.views_file import rebind_if_moved
from ..warehouse.run_folder import RunFolder
from .as_files import GivenRows, GivenStudy, PathLike, temporary_files
from .logs import quiet_libraries, quiet_prefect
from .orchestration import prefect_server, server_fault
from .routes_ahead import cache_routes

if TYPE_CHECKING:
    from ..flows.closing import StoredResult


def run(
    study: GivenStudy,
    home: PathLike | None = None,
    *,
    run_id: str | None = None,
    budget: float | None = None,
    pilot: int | None = None,
    dask: str | int | None = None,
    reuse: str | None = None,
    wait: bool = True,
    confirm: Callable[[Estimate], object] | None = None,
) -> "StoredResult":
    """Runs a study, from its file or a dict, to its report. A known `run_id` resumes.

    Without a `run_id`, it is refused while the home has an unfinished run of the same protocol.
    `confirm` gets a new run's estimate before the first call, and stops the run by raising.
    `reuse` names a run whose replies and grades are kept where nothing has changed.
    Without `wait`, batch jobs are sent and left for `resume` to take up.
    Bad input raises InputError. An incomplete run or a failed gate is the result's `state`.
    """
    options = Options(budget, pilot, None if dask is None else str(dask), reuse=reuse)
    given = {"budget": budget, "pilot": pilot, "dask": options.dask, "reuse": reuse, "wait": wait}
    with temporary_files() as files:
        path = files.study(study)
        loaded, folder = _planned(path, home, run_id, options, imports=False)
        about = Home.of(folder), loaded, path, options
        with only_unfinished_run(*about) if run_id is None else nullcontext():
            if confirm and not folder.exists:
                load = partial(load_libraries, loaded.kind)
                cache_routes(loaded, path, Home.of(folder), meanwhile=load)
                confirm(estimate(*about))
            return _in_flow(loaded.kind, folder, given | {"study": _absolute(path)})


def resume(
    run_id: str,
    home: PathLike | None = None,
    *,
    budget: float | None = None,
    study: GivenStudy | None = None,
    dask: str | int | None = None,
    retry_transport: bool = False,
    give_up: bool = False,
    wait: bool = True,
) -> "StoredResult":
    """Continues a stored run. `study` can update its titles, prices and providers."""
    options = Options(budget, None, None if dask is None else str(dask), retry_transport, give_up)
    folder = Home(home).run(run_id)
    given = {"budget": budget, "dask": options.dask, "wait": wait}
    given |= {"retry_transport": retry_transport, "give_up": give_up}
    with temporary_files() as files:
        path = files.study(study) if study else None
        refuse_early(folder, load_study(path) if path else None, path or "", options, imports=False)
        return _in_flow("resume", folder, given | {"study": path and _absolute(path)})


def cancel(run_id: str, home: PathLike | None = None, *, abandon: bool = False) -> "StoredResult":
    """Cancels a run's batch jobs, and keeps their finished results. It makes no new calls.

    With `abandon`, it gives up on a job that cannot be found or read.
    """
    folder = Home(home).run(run_id)
    refuse_early(folder, None, "", Options(batches="cancel"), imports=False)
    return _in_flow("cancel", folder, {"abandon": abandon})


def import_replies(
    study: GivenStudy,
    replies: GivenRows,
    home: PathLike | None = None,
    *,
    run_id: str | None = None,
    budget: float | None = None,
    columns: dict[str, str] | None = None,
) -> "StoredResult":
    """Makes a run from replies that were collected elsewhere. `columns` maps the file's columns."""
    with temporary_files() as files:
        path, rows = files.study(study), files.rows(replies, "replies")
        _, folder = _planned(path, home, run_id, Options(budget), imports=True)
        given = {"study": _absolute(path), "replies": _absolute(rows), "budget": budget}
        return _in_flow("import_replies", folder, given | {"columns": columns})


def flow_named(name: str) -> Any:
    module = "study" if name in ("survey", "benchmark") else "stored"
    return getattr(import_module(f"..flows.{module}", __package__), name)


def load_libraries(flow: str) -> None:
    """Imports a flow and its gates ahead of time, while the Prefect server starts."""
    with ThreadPoolExecutor(1) as thread, large_imports():
        thread.submit(open_workspaces)
        flow_named(flow)
        from ..providers.scheduling import queues  # noqa: F401
        from ..suites import gate  # noqa: F401


def _planned(
    path: Path, home: PathLike | None, run_id: str | None, options: Options, *, imports: bool
) -> tuple[Study, RunFolder]:
    study = load_study(path)
    folder = Home(home).run_folder(new_run_id(study.id) if run_id is None else run_id)
    refuse_early(folder, study, path, options, imports=imports)
    return study, folder


@quiet_libraries()
def _in_flow(name: str, folder: RunFolder, given: dict[str, Any]) -> "StoredResult":
    home = Home.of(folder)
    rebind_if_moved(home)
    if folder.exists:
        with folder.locked():  # fails at once if another process has the run
            pass
    with _with_resume_advice(folder), prefect_server(home, meanwhile=partial(load_libraries, name)):
        from ..flows.closing import result_of

        flow = flow_named(name)
        with quiet_prefect():
            state = flow(**given, home=str(home.path), run_id=folder.id, return_state=True)
        if state.name not in ("Completed", "Incomplete", "GateFailed"):
            state.result(_sync=True)
        return result_of(RunFolder(folder.path))


@contextmanager
def _with_resume_advice(folder: RunFolder) -> Iterator[None]:
    """Adds advice on resuming to an interruption or to a failure of the Prefect server."""
    try:
        yield
    except BaseException as error:
        advice = f"To continue, type: {command(folder, 'resume')}" if folder.exists else None
        if fault := server_fault(error):
            if not advice:
                raise InputError.at("", "PREFECT_API_URL", fault) from None
            raise StoppedError(f"{fault}. No stored reply is lost. {advice}") from None
        if advice and (isinstance(error, KeyboardInterrupt) or is_interrupted_query(error)):
            error.add_note(advice)
        raise


def _absolute(path: Path) -> str:
    return str(path.absolute())
