"""Implements `replies export` and `replies import`, for assistants that have no API."""

from ..warehouse.next_command import command
from .grading import FileArgument, show_imported
from .options import HomeOption, JsonOption, RunArgument
from .output import show


def export_prompts(
    run_id: RunArgument, file: FileArgument, home: HomeOption = None, as_json: JsonOption = False
) -> None:
    """Write the prompts that manual models have yet to answer, with an empty text column."""
    from ..tasks.collect.pasting import export_prompts as export
    from ..warehouse.home import Home

    run = Home(home).run(run_id)
    rows = export(run, file)
    next_command = command(run, "replies import", str(file))
    text = (
        f"Wrote {rows:,} prompts to {file}.\n"
        f"Ask each sample in a new chat, paste the reply under text, then type: {next_command}"
    )
    result = {"run_id": run_id, "file": str(file), "rows": rows, "next_command": next_command}
    show(result, as_json=as_json, text=text)


def import_pasted(
    run_id: RunArgument, file: FileArgument, home: HomeOption = None, as_json: JsonOption = False
) -> None:
    """Import pasted replies from a file. If any row is invalid, none is stored."""
    from ..flows.closing import locked_run
    from ..tasks.collect.pasting import awaited_pastes
    from ..tasks.collect.pasting import import_pasted as take
    from ..warehouse.home import Home

    run = Home(home).run(run_id)
    with locked_run(run):
        counts, waiting = take(run, file)._asdict(), dict(awaited_pastes(run))
    still = "Samples of {} that still lack a reply"
    show_imported(run, as_json, "replies", counts, waiting, still)
