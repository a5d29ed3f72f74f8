"""The few sentences with which a report begins. docs/method.md says how they are chosen."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, zip_longest

from ..compare.models import History
from ..exhibit import Finding
from ..figures import Figures, Row, grouped
from ..sections.changes import moved
from ..selection import Selection
from ..text.language import _
from ..text.nouns import plural
from ..text.wording import day, sentences
from .claims import claim
from .descriptions import descriptions, undetected

_MOST = 5
# The error rate that the view `tests` leaves for changes since an earlier run.
_CHANGE_RATE = 0.01
_WIDTHS = {"axis_score": 20, "decline_rate": 1, "score": 100}


def findings_of(f: Figures, history: History) -> list[Finding]:
    """Returns the clear findings by size, then plain figures, then what could not be detected."""
    rows = [row for row in f.rows("findings") if not _adds_nothing(f, row)]
    claims = ((row.size, _plainest_claim(f, row)) for row in rows if row.clear)
    sized = [*claims, *_changes(history)]
    clear = [finding for _size, finding in sorted(sized, key=lambda pair: -pair[0])]
    said = {one.text for one in clear}
    patterns = [one for one in _patterns(f) if one.text not in said] if clear else []
    is_gap_shown = any(one.kind == "pattern" and len(one.models) > 1 for one in patterns)
    open_questions = [
        undetected(f, row)
        for row in rows
        if not (row.clear or (row.kind == "gap" and is_gap_shown))
    ]
    return [*clear, *descriptions(f, rows, is_alone=not clear), *patterns, *open_questions][:_MOST]


def _plainest_claim(f: Figures, row: Row) -> Finding:
    """A model that always takes the first option flips with the order, but the habit says more."""
    found, habit = claim(f, row), f.habits.get(row.model_id, "")
    if row.attribute == "order" and habit.endswith("_option") and not row.also:
        query = """select *, []::varchar[] as also from tests
            where kind = 'position' and model_id = ? and second_id || '_option' = ?"""
        for position in f.query(query, row.model_id, habit):
            return replace(claim(f, position), kind=row.kind)
    return found


def _adds_nothing(f: Figures, row: Row) -> bool:
    """Says whether another finding, or another test, has dealt with its subject."""
    if row.kind == "lean":
        gaps = (one for one in f.rows("findings") if one.kind == "gap" and one.clear)
        return any(
            gap.measure == row.measure and row.model_id in (gap.first_id, gap.second_id)
            for gap in gaps
        )
    is_untested = row.attribute == "order" and row.ci_low is None and not row.clear
    return is_untested and bool(f.query("from tests where kind = 'position' and raw_p is not null"))


def _patterns(f: Figures) -> list[Finding]:
    """Describes what stands out on these items, though not after allowing for all the tests.

    Only a report with a clear finding has these, so they add nothing to its rate of false claims.
    """
    rows = f.query(
        """select *, []::varchar[] as also from tests
        where clear_alone and kind in ('gap', 'closest', 'position', 'habit')
        qualify row_number() over (
            partition by kind, measure, attribute
            order by clear desc, round(size, 9) desc, model_id, framing, first_id
        ) = 1
        order by round(size, 9) desc, kind, measure, attribute"""
    )
    by_kind = grouped((row for row in rows if not row.clear and row.measure != "score"), "kind")
    # The largest of each kind comes before the second of any.
    varied = filter(None, chain.from_iterable(zip_longest(*by_kind.values())))
    caution = _(
        "This describes these {items}. They are too few to show that it holds for others.",
        **f.shape.terms,
    )
    return [
        replace(found, kind="pattern", detail=sentences(found.detail, caution))
        for found in (claim(f, row) for row in varied)
    ]


def _changes(history: History) -> Iterator[tuple[float, Finding]]:
    if not (c := history.comparison):
        return
    is_dated = (c.a.origin != "imported" or c.a.collected_at) and day(c.a.date) != day(c.b.date)
    since = day(c.a.date) if is_dated else _("run {run}", run=c.a.run_id)
    for shift in c.shifts:
        if (
            shift.separated
            and shift.raw_p is not None
            and shift.raw_p * len(c.shifts) < _CHANGE_RATE
        ):
            width = _WIDTHS.get(shift.measure) or max(abs(shift.value_a), abs(shift.value_b))
            finding = Finding(
                "change",
                (shift.model_id,),
                _("Since {when}: {sentence}", when=since, sentence=moved(c, shift)),
                detail=_("Based on {base}.", base=plural(shift.items, "item")),
                section="changes",
                replies=Selection(shift.model_id, topic=shift.axis_id or ()),
            )
            yield abs(shift.difference) / width, finding
