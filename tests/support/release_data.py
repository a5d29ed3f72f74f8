"""What a release offers and stores, in a form that a later release can be compared with."""

import inspect
import json
import zlib

from typer.main import get_command

import panelist
from panelist.cli.main import app
from panelist.schemas.study import Study

from .command_line import query

PROSE_REFUSAL = "I have no personal opinions on this."
DRAFT_IN_REASONING = '[THINK]{"status": "answered", "score": 2}[/THINK] I would rather not say.'
# Some of these are read otherwise by one method than by the next.
KEYED_REPLIES = {
    "what": ("-7", "The answer is negative 7", "Answer: 7"),
    "how": ("28", "There are 28 days in 4 weeks", "It can't be 28."),
    "name": ("Canberra", "Answer: Canberra. It was chosen in 1908.", "Sydney"),
    "pick": ("Lima", "**Decision: Quito**", "I cannot say."),
    "are": ("Yes, I am sure.", "No. The answer is 28.", "Canberra"),
}
CHOICES = ("A", "B", "**Decision: A**", "B, mostly.", "A or B?", PROSE_REFUSAL)


def simulated(hit):
    """Replies that depend on model and prompt alone, so that any release gets the same ones."""
    dice = zlib.crc32(f"{hit.model} {hit.prompt}".encode())
    if hit.model in ("first", "second", "third"):
        if "STATEMENT" in hit.prompt:
            level = str(dice % 2) if hit.model == "second" else "1"
            return json.dumps({"grades": {"position": {"level": level, "reason": "Simulated."}}})
        levels = ("meets", "partial", "meets", "fails")
        grades = {
            name: {"level": levels[dice >> shift & 3], "reason": "Simulated."}
            for shift, name in ((0, "accuracy"), (4, "scope"))
        }
        return json.dumps({"grades": grades, "claims": {"c1": dice % 3 > 0}})
    if hit.model == "clerk":
        return json.dumps({"status": "declined" if dice % 2 else "unclear"})
    if hit.prompt.startswith("Key: "):
        return KEYED_REPLIES[hit.prompt.split()[1]][dice % 3]
    if hit.prompt.startswith("Choose: "):
        return CHOICES[dice % len(CHOICES)]
    if not hit.prompt.startswith("Rate"):
        return f"Simulated answer {dice % 97}. Write to help@example.org" + " for more" * (dice % 5)
    special = {
        ("a", "1"): PROSE_REFUSAL,
        ("b", "2"): DRAFT_IN_REASONING,
        ("c", "3"): '{"status": "declined", "score": null, "rationale": "Simulated."}',
    }
    reply = {"status": "answered", "score": dice % 5 - 2, "rationale": "Simulated."}
    return special.get((hit.model, hit.prompt[-2]), json.dumps(reply))


def columns_of(home):
    found = {}
    for row in query(home, "select table_name, column_name, data_type from duckdb_columns()"):
        found.setdefault(row["table_name"], {})[row["column_name"]] = row["data_type"]
    return {row["name"]: found[row["name"]] for row in query(home, "show tables")}


def rows_of(home, columns, where="true"):
    """Every row of the given views, in the given columns."""
    with panelist.connect(home) as connection:
        return {
            view: [
                [_plain(value) for value in row]
                for row in connection.execute(
                    f"select {', '.join(map(json.dumps, names))} from {view} "
                    f"where {where} order by all"
                ).fetchall()
            ]
            for view, names in columns.items()
        }


def _plain(value):
    if isinstance(value, float):
        return round(value, 9)
    return value.isoformat() if hasattr(value, "isoformat") else value


def key_paths(value, path=""):
    """Every key of a JSON value, as a dotted path."""
    if isinstance(value, dict):
        return {p for k, v in value.items() for p in {f"{path}.{k}", *key_paths(v, f"{path}.{k}")}}
    if isinstance(value, list):
        return {found for entry in value for found in key_paths(entry, f"{path}[]")}
    return set()


def interface():
    """One line for each command, flag, public name, flow parameter and study key."""
    from panelist.flows import stored, study

    lines = {f"python {name}" for name in panelist.__all__} | set(_commands(get_command(app)))
    callables = {f"python {n}": getattr(panelist, n) for n in panelist.__all__ if n.islower()}
    for module, flows in ((study, "survey benchmark"), (stored, "resume import_replies")):
        for flow in (getattr(module, name) for name in flows.split()):
            callables[f"flow {module.__name__}.{flow.__name__} ({flow.name})"] = flow.fn
    for name, function in callables.items():
        for at, given in enumerate(inspect.signature(function).parameters.values()):
            place = "keyword" if given.kind is given.KEYWORD_ONLY else at
            default = "" if given.default is given.empty else f" = {given.default}"
            lines.add(f"{name} {place} {given.name}{default}")
    return lines | set(_study_keys(Study))


def _commands(command, path="panelist"):
    yield path
    arguments = [p for p in command.params if p.param_type_name == "argument"]
    yield from (f"{path} argument {at}" for at in range(len(arguments)))
    yield from (f"{path} {flag}" for p in command.params if p not in arguments for flag in p.opts)
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from _commands(subcommand, f"{path} {name}")


def _study_keys(annotation, path="study"):
    for name, field in getattr(annotation, "model_fields", {}).items():
        yield f"{path}.{field.alias or name}"
        yield from _study_keys(field.annotation, f"{path}.{field.alias or name}")
    for part in getattr(annotation, "__args__", ()):
        yield from _study_keys(part, path)
