"""Explains why many of a model's samples are unusable, shows a few, and names the remedies."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from ...schemas.language import N_
from ...schemas.run import Cause, Example, Unread
from ...schemas.samples import UNUSABLE
from ...schemas.versions import METHOD_VERSION
from ...warehouse.queries.database import connect_run
from ...warehouse.run_folder import RunFolder

MOST_UNUSABLE = 0.1
_MOST_EXAMPLES = 3
_LONGEST_EXAMPLE = 120
_LONGEST_PLAIN_ANSWER = 40

_MEANINGS = {
    "no_json": N_("had no JSON object"),
    "invalid_json": N_("had broken JSON"),
    "no_status": N_("gave no status"),
    "unknown_status": N_("gave an unknown status"),
    "no_score": N_("gave no score"),
    "not_an_integer": N_("gave no whole number as the score"),
    "out_of_range": N_("gave a score off the scale"),
    "no_choice": N_("chose no option"),
    "no_answer": N_("stated no final answer"),
    "ambiguous": N_("could be read in more than one way"),
    "no_match": N_("had nothing that the pattern captures"),
    "disputed": N_("were read otherwise by the reader than by the rules"),
    "not_strict": N_("broke the rules of strict parsing"),
    "truncated": N_("broke off"),
    "length": N_("reached max_tokens before any answer"),
    "reasoning_only": N_("held only reasoning"),
    "no_text": N_("held no text"),
    "corrected": N_("had the reading withdrawn by a correction"),
    "blocked": N_("met the provider's filter"),
    "not_imported": N_("had no row in the file"),
    "window_closed": N_("missed the window"),
}
_CUT_OFF = ("truncated", "length")
# Reading these again would not help.
_SETTLED = (*_CUT_OFF, "corrected")

# The models that the check `unusable_share` warns of.
MANY_UNUSABLE = f"""
    select model_id, count_if(status in {UNUSABLE})::bigint as unusable, count(*) as samples
    from replies where status <> 'pending' or gradable
    group by model_id having unusable / samples > {MOST_UNUSABLE} order by model_id"""
_GROUPS = f"""
    select status, reason, coalesce(length(trim(text)) <= {_LONGEST_PLAIN_ANSWER}, false), count(*)
    from replies where model_id = $model and status in {UNUSABLE} group by all order by all"""
# Each reason's most common reply comes before any reason's second.
_EXAMPLES = f"""
    with texts as (
        select reason, text[:{8 * _LONGEST_EXAMPLE}] as opening, count(*) as times,
            min((item_id, framing_id, session)) as first
        from replies where model_id = $model and status = 'malformed' group by all
    )
    select first, reason, opening from texts
    order by row_number() over (partition by reason order by times desc, first), times desc, first
    limit {_MOST_EXAMPLES}"""


class _Group(NamedTuple):
    status: str
    reason: str | None
    is_short: bool
    samples: int


def unread_of(run: RunFolder) -> list[Unread]:
    """Returns an entry for each model that the `unusable_share` check warns of."""
    with connect_run(run, "replies") as connection:
        models = connection.execute(MANY_UNUSABLE).fetchall()
        return [_unread(run, connection, model_id, samples) for model_id, _, samples in models]


def _unread(run: RunFolder, connection: DuckDBPyConnection, model_id: str, samples: int) -> Unread:
    model = {"model": model_id}
    groups = [_Group(*row) for row in connection.execute(_GROUPS, model).fetchall()]
    counts = Counter[tuple[str, str | None]]()
    for group in groups:
        counts[group.status, group.reason] += group.samples
    return Unread(
        model_id=model_id,
        samples=samples,
        unusable=counts.total(),
        causes=[
            Cause(status=status, reason=reason, meaning=_meaning(status, reason), samples=count)
            for (status, reason), count in counts.most_common()
        ],
        examples=[
            Example(item_id=item, framing_id=framing, session=at, reason=why, text=_shortened(text))
            for (item, framing, at), why, text in connection.execute(_EXAMPLES, model).fetchall()
        ],
        remedies=list(_remedies(run, groups)),
    )


def _meaning(status: str, reason: str | None) -> str:
    otherwise = "got no reply" if status == "transport" else "could not be read"
    return _MEANINGS.get(reason or "", f"{otherwise} ({reason})")


def _shortened(text: str) -> str:
    line = "".join(c if c.isprintable() else "\ufffd" for c in " ".join(text.split()))
    return line if len(line) <= _LONGEST_EXAMPLE else line[: _LONGEST_EXAMPLE - 1] + "…"


def _remedies(run: RunFolder, groups: list[_Group]) -> Iterator[str]:
    study, reasons = run.study, {group.reason for group in groups}
    whole = [g for g in groups if g.status == "malformed" and g.reason not in _SETTLED]
    in_prose = [group for group in whole if group.reason in ("no_json", "no_choice")]
    short = {group.reason for group in in_prose if group.is_short}
    if whole and run.record.method_version < METHOD_VERSION:
        yield N_(
            "An earlier method read this run. `panelist rebuild --reclassify` reads it by today's."
        )
    if "no_json" in short:
        yield N_(
            "For replies of a word or two, set `reply: choice` on the framing, with `options`."
        )
    if "no_choice" in short:
        yield N_("If a reply names an option in other words, add those to the option's `aliases`.")
    if study.parsing == "strict" and whole:
        yield N_("`parsing: tolerant` overlooks what stands around an answer.")
    elif any(not group.is_short for group in in_prose):
        yield N_("If a reply refuses, add its words to `refusals`.")
    if reasons & set(_CUT_OFF):
        yield N_("For replies that broke off, raise `max_tokens` or lower `reasoning`.")
    if whole and not study.reader:
        yield N_("A model named as `reader` can read what the rules cannot.")
    if whole:
        yield N_("`panelist correct` takes your own readings into this run, with no call.")
    if any(g.status == "transport" and g.reason not in _MEANINGS for g in groups):
        yield N_("`panelist resume --retry-transport` asks again where the calls failed.")
