"""Implements `status`, `report`, `rebuild` and `diff`, which read stored runs and make no calls."""

from typing import Annotated

import typer

from .options import AmendOption, HomeOption, JsonOption, RunArgument, opened_home
from .output import say, say_if_watched, show
from .tables import as_table, dollars

CompareOption = Annotated[
    str | None,
    typer.Option("--compare", metavar="RUN", help="Default: the study's previous complete run."),
]
ReclassifyOption = Annotated[
    bool,
    typer.Option(
        "--reclassify", help="Read older runs by this release's method; list what changes."
    ),
]


def status(
    run_id: Annotated[str | None, typer.Argument(metavar="[RUN]", help="Default: all.")] = None,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the runs, or show one run's progress."""
    from ..api.status import overview_of, status_of
    from ..tasks.classify.rereading import rereading_notice

    found = opened_home(home)
    if run_id is None:
        stored = [(run, run.damage()) for run in found.runs()]
        runs = [overview_of(run) for run, damage in stored if not damage]
        columns = ["run_id", "study_id", "study_version", "origin", "pilot", "state", "started_at"]
        rows = [[getattr(run, name) or "" for name in columns] for run in runs]
        text = as_table(columns, rows) if runs else f"No runs in {found.path}."
        show({"runs": [run.model_dump(mode="json") for run in runs]}, as_json=as_json, text=text)
        if damaged := [damage for _, damage in stored if damage]:
            say("\n".join(damaged))
            raise typer.Exit(2)
        return
    result = status_of(found.run(run_id)).model_dump(mode="json")
    if as_json:
        show(result, as_json=True)
        return
    models = [{**model, "cost_usd": dollars(model["cost_usd"])} for model in result.pop("models")]
    jobs = [
        {**job, "job_id": job["job_id"] or "unconfirmed"} for job in result.pop("batch_jobs", ())
    ]
    notice = rereading_notice(result.pop("read_otherwise", None))
    show(result, as_json=False)
    if notice:
        say(notice)
    for title, table in (("", models), ("Open batch jobs:\n", jobs)):
        if table:
            rows = [[*row.values()] for row in table]
            show({}, as_json=False, text=f"\n{title}{as_table(list(table[0]), rows)}")


def report(
    run_id: RunArgument,
    study: AmendOption = None,
    compare: CompareOption = None,
    no_compare: Annotated[
        bool, typer.Option("--no-compare", help="Leave out the comparison and the trend.")
    ] = False,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Render a run's report again."""
    from ..flows.closing import stored_findings
    from ..flows.rebuild import render_again
    from ..schemas.errors import InputError
    from ..tasks.classify.rereading import count_read_otherwise, rereading_notice

    if compare and no_compare:
        raise InputError.at("", "--no-compare", "does not go with --compare")
    run = opened_home(home).run(run_id)
    path = render_again(run, study, compare, no_compare)
    result: dict[str, object] = {"run_id": run.id, "state": run.record.state, "report": str(path)}
    result["findings"] = [finding.model_dump() for finding in stored_findings(run)]
    if notice := rereading_notice(count := count_read_otherwise(run)):
        say(notice)
    show(
        result | ({"read_otherwise": count} if as_json and count is not None else {}),
        as_json=as_json,
    )


def rebuild(
    reclassify: ReclassifyOption = False, home: HomeOption = None, as_json: JsonOption = False
) -> None:
    """Derive the warehouse and the reports again from the journals."""
    say_if_watched("Rebuilding...")
    from ..flows.rebuild import rebuild as rebuild_run
    from ..schemas.errors import InputError
    from ..warehouse.queries.views_file import refresh_warehouse

    found = opened_home(home)
    if not found.exists:
        raise InputError.at(found.path, "", "is not a panelist home. Name one with --home")
    results = [rebuild_run(run, reclassify=reclassify) for run in found.runs()]
    refresh_warehouse(found)
    lines = []
    for result in results:
        moved = f", {result.changed:,} figures changed" if reclassify else ""
        verdict = f"rebuilt, {result.state}{moved}" if result.rebuilt else "left as it is"
        lines += [f"{result.run_id}: {verdict}"]
        lines += [f"  {line}" for line in (*result.problems, *result.changes)]
    summary = {"runs": [r.model_dump() for r in results], "warehouse": str(found.warehouse_path)}
    show(summary, as_json=as_json, text="\n".join(lines) or f"No runs in {found.path}.")
    raise typer.Exit(max((result.exit_code for result in results), default=0))


def diff(
    run_a: Annotated[str, typer.Argument(metavar="RUN_A", help="The earlier run.")],
    run_b: Annotated[str, typer.Argument(metavar="RUN_B", help="The later run.")],
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Compare two runs cell by cell, over the models, items and framings that they share."""
    from ..tasks.report.compare.diff import compare_runs
    from ..tasks.report.render import render_diff
    from ..tasks.report.text.language import in_language
    from ..warehouse.files import write_durably

    found = opened_home(home)
    earlier, later = found.run(run_a), found.run(run_b)
    comparison = compare_runs(earlier, later)
    path = later.path / f"diff-{earlier.id}.html"
    with in_language(later.study.report):
        write_durably(path, render_diff(comparison, earlier, later))
    result = {**comparison.model_dump(mode="json", exclude={"labels"}), "report": str(path)}
    if not as_json:
        counts = ["compared", "identical", "status_changed", "score_changed", "recovered"]
        counts += ["reused"] * bool(comparison.reused)
        result = {name: result[name] for name in counts} | {
            "reworded": [item.item_id for item in comparison.reworded],
            "beyond_noise": [
                f"{s.model_id} {s.axis_id or s.framing or s.measure}: "
                f"{s.value_a:.2f} -> {s.value_b:.2f}"
                for s in comparison.shifts
                if s.separated
            ],
            "report": str(path),
        }
        first, second = comparison.a.method_version, comparison.b.method_version
        if first != second:
            result["note"] = f"The runs were read by different methods ({first} and {second})."
    show(result, as_json=as_json)
