"""Implements `grade`, `grades export` and `grades import`, for human graders."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..warehouse.next_command import command
from .options import HomeOption, JsonOption, RunArgument, port_option
from .output import say, show

if TYPE_CHECKING:
    from ..warehouse.run_folder import RunFolder

GraderOption = Annotated[
    str, typer.Option("--grader", metavar="ID", help="The grader's or the adjudicator's id.")
]
FileArgument = Annotated[Path, typer.Argument(metavar="FILE", help="A CSV or XLSX file.")]
PortOption = Annotated[int, port_option("Default: the same free one at each start.")]
HostOption = Annotated[
    str,
    typer.Option(
        "--host",
        metavar="ADDRESS",
        help="Listen on this address of the machine, so that another device can reach the page.",
    ),
]
PublicUrlOption = Annotated[
    str | None,
    typer.Option(
        "--public-url", metavar="URL", help="The address of a proxy or tunnel in front of the page."
    ),
]

_PLAIN_HTTP = (
    "Warning: this page is served over plain HTTP. Whoever can watch the network can read the "
    "answers and the link, and grade with it. Use a network that you trust, or an HTTPS proxy "
    "on this machine with --public-url."
)


def grade(
    run_id: RunArgument,
    grader: GraderOption,
    port: PortOption = 0,
    host: HostOption = "127.0.0.1",
    public_url: PublicUrlOption = None,
    home: HomeOption = None,
) -> None:
    """Serve one person's grading page, and print its private link."""
    from ..tasks.judge.people.grade_store import GradeStore, person
    from ..tasks.judge.people.page_server import PageServer
    from ..tasks.judge.people.session import GradingSession
    from ..warehouse.home import Home

    run = Home(home).run(run_id)
    who = person(run, grader)
    session = GradingSession(GradeStore(run), who)
    server = PageServer(session, port, host, public_url)

    def progress() -> str:
        queue = session.overview()["queue"]
        return f"{grader} has done {sum(entry['done'] for entry in queue):,} of {len(queue):,}."

    def announce() -> None:
        if server.address.is_unencrypted:
            say(_PLAIN_HTTP)
        if public_url:
            say(f"{server.address.base} must lead to {server.address.direct}.")
        say(f"{progress()} Open this private link, and press Ctrl-C here when you are done:")
        print(server.link, flush=True)

    server.serve_until_interrupted(announce)
    say(f"{progress()} To include the grades, type: {command(run, 'resume')}")


def export_grades(
    run_id: RunArgument,
    file: FileArgument,
    grader: GraderOption,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write one person's blind grading sheet."""
    from ..tasks.judge.people.export_grades import export_grades as export
    from ..warehouse.home import Home

    run = Home(home).run(run_id)
    exported = export(run, file, grader)
    next_command = command(run, "grades import", str(file))
    result = {"run_id": run_id, "grader_id": grader, "file": str(file), **exported._asdict()}
    text = (
        f"Wrote {exported.rows:,} rows on {exported.responses:,} responses to {file}.\n"
        f"Fill in level and reason, then type: {next_command}"
    )
    show(result | {"next_command": next_command}, as_json=as_json, text=text)


def import_grades(
    run_id: RunArgument, file: FileArgument, home: HomeOption = None, as_json: JsonOption = False
) -> None:
    """Import grades and rulings from a file. If any row is invalid, none is stored."""
    from ..tasks.judge.calls import awaited
    from ..tasks.judge.people.import_grades import import_grades as take
    from ..warehouse.home import Home

    run = Home(home).run(run_id)
    counts, waiting = take(run, file)._asdict(), awaited(run)
    show_imported(run, as_json, "grades", counts, waiting, "Responses that still await {}")


def show_imported(
    run: "RunFolder",
    as_json: bool,
    what: str,
    counts: dict[str, int],
    waiting: dict[str, int],
    still: str,
) -> None:
    """Prints a file's row counts and what is missing. `still` is a template that takes an id."""
    next_command = command(run, "resume")
    lines = ["Rows: " + ", ".join(f"{count:,} {name}" for name, count in counts.items()) + "."]
    lines += [f"{still.format(who)}: {count:,}." for who, count in waiting.items()]
    lines.append(f"To take the {what} in, type: {next_command}")
    result = {"run_id": run.id, **counts, "awaited": waiting, "next_command": next_command}
    show(result, as_json=as_json, text="\n".join(lines))
