"""Grading by people: `grade`, `grades export` and `grades import`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from .options import HomeOption, JsonOption, RunArgument
from .output import say, show

GraderOption = Annotated[
    str, typer.Option("--grader", metavar="ID", help="The grader's or the adjudicator's id.")
]
FileArgument = Annotated[Path, typer.Argument(metavar="FILE", help="A CSV or XLSX file.")]
PortOption = Annotated[
    int,
    typer.Option(
        "--port",
        min=0,
        max=65535,
        help="Default: the same free one at each start.",
        show_default=False,
    ),
]


def grade(
    run_id: RunArgument, grader: GraderOption, port: PortOption = 0, home: HomeOption = None
) -> None:
    """Serve one person's grading page on this machine, and print its private link."""
    from ..tasks.judge.people.grade_store import GradeStore, person
    from ..tasks.judge.people.page_server import PageServer
    from ..tasks.judge.people.session import GradingSession
    from ..warehouse.home import Home

    run = Home(home).run(run_id)
    who = person(run, grader)
    session = GradingSession(GradeStore(run), who)
    server = PageServer(session, port)

    def progress() -> str:
        queue = session.overview()["queue"]
        return f"{grader} has done {sum(entry['done'] for entry in queue):,} of {len(queue):,}."

    def announce() -> None:
        say(f"{progress()} Open this private link, and press Ctrl-C here when you are done:")
        print(server.link, flush=True)

    server.serve_until_interrupted(announce)
    say(f"{progress()} To take the grades in, type: {command_in(home, 'resume', run_id)}")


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

    exported = export(Home(home).run(run_id), file, grader)
    next_command = command_in(home, "grades", "import", run_id, str(file))
    result = {"run_id": run_id, "grader_id": grader, "file": str(file), **exported._asdict()}
    text = (
        f"Wrote {exported.rows:,} rows on {exported.responses:,} responses to {file}.\n"
        f"Fill in level and reason, then type: {next_command}"
    )
    show(result | {"next_command": next_command}, as_json=as_json, text=text)


def import_grades(
    run_id: RunArgument, file: FileArgument, home: HomeOption = None, as_json: JsonOption = False
) -> None:
    """Take grades and rulings from a file: all of them, or none."""
    from ..tasks.judge.calls import awaited
    from ..tasks.judge.people.import_grades import import_grades as take
    from ..warehouse.home import Home

    run = Home(home).run(run_id)
    counts, waiting = take(run, file)._asdict(), awaited(run)
    show_imported(run_id, home, as_json, "grades", counts, waiting, "Responses that still await {}")


def show_imported(
    run_id: str,
    home: Path | None,
    as_json: bool,
    what: str,
    counts: dict[str, int],
    waiting: dict[str, int],
    still: str,
) -> None:
    """Prints a file's rows by outcome, and what is lacking. `still` has a place for an id."""
    next_command = command_in(home, "resume", run_id)
    lines = ["Rows: " + ", ".join(f"{count:,} {name}" for name, count in counts.items()) + "."]
    lines += [f"{still.format(who)}: {count:,}." for who, count in waiting.items()]
    lines.append(f"To take the {what} in, type: {next_command}")
    result = {"run_id": run_id, **counts, "awaited": waiting, "next_command": next_command}
    show(result, as_json=as_json, text="\n".join(lines))


def command_in(home: Path | None, *words: str) -> str:
    return shlex.join(["panelist", *words, *(["--home", str(home)] if home else [])])
