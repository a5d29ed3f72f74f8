"""Writes a tracker's front page, its feed and its table, from the runs' tallies alone."""

import csv
import io
import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import quote

from ....schemas.text import spreadsheet_safe
from ...report import exhibit
from ...report.exhibit import Cell, Column, LineChart, LinePoint, Marker, Ruler
from ...report.figures import grouped
from ...report.marks import Mark
from ...report.pages import render_page
from ...report.text.language import _, in_language
from ...report.text.wording import listing
from ...report.writers.html import Html
from .tally import Measure, Tally
from .trend import Line, Move, Point, events_of, lines_of
from .wording import event_text, label_of, measure_in, move_text, show_of, title_of

# These keep the front page small for any number of runs. The table has everything.
_MOST_RUNS_DRAWN = 104
_MOST_POINTS = 3000
_MOST_MOVES = 200
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class News(NamedTuple):
    at: int
    text: str
    items: int
    # The addresses of the model's replies.
    before: str
    after: str


def files_of(runs: Sequence[Tally], digests: dict[str, str]) -> dict[str, str]:
    """Returns the text of each file, by its path."""
    lines = lines_of(runs)
    moves = sorted((move for line in lines for move in line.moves), key=lambda move: -move.at)
    with in_language(runs[-1].report):
        news = [_news(runs, move) for move in moves]
        charts, left_out = _charts(runs, lines)
        common = {"runs": runs, "latest": runs[-1], "digests": digests, "marks": _marks(runs)}
        page = render_page(
            "series/index.html.j2",
            **common,
            **_standing(runs, lines),
            news=news[:_MOST_MOVES],
            charts=charts,
            is_cut_short=left_out or len(news) > _MOST_MOVES or len(runs) > _MOST_RUNS_DRAWN,
            html=Html(None, {}),
        )
        feed = render_page("series/feed.xml.j2", **common, news=grouped(news, "at"))
    feed = _NOT_IN_XML.sub("", feed)
    return {"index.html": page, "feed.xml": feed, "data/trend.csv": _as_csv(runs, lines)}


def _marks(runs: Sequence[Tally]) -> list[Mark]:
    marks = []
    if made_up := listing((run.run_id for run in runs if run.is_simulated), 3):
        marks.append(Mark(_("Simulated"), _("The replies of {runs} are made up.", runs=made_up)))
    pasted = dict.fromkeys(
        one.label for run in runs for one in run.models.values() if one.is_pasted
    )
    if pasted:
        why = _(
            "A person asked {models} and copied the replies, so those have no record of a call.",
            models=listing(pasted),
        )
        marks.append(Mark(_("Pasted"), why))
    return marks


def _standing(runs: Sequence[Tally], lines: list[Line]) -> dict[str, list[str]]:
    """Names the models that were steady, and those that could not be compared."""
    found: dict[str, list[str]] = {"steady": [], "untested": []}
    for model_id, own in grouped(lines, "model_id").items():
        if not any(line.moves for line in own):
            is_tested = any(line.tests for line in own)
            found["steady" if is_tested else "untested"].append(label_of(runs, model_id))
    return found


def _news(runs: Sequence[Tally], move: Move) -> News:
    def replies(run: Tally) -> str:
        place = list(run.models).index(move.model_id) + 1
        return f"runs/{quote(run.run_id)}/report.html#replies?m={place}"

    return News(
        move.at,
        move_text(runs, move),
        move.items,
        replies(runs[move.since]),
        replies(runs[move.at]),
    )


def _charts(runs: Sequence[Tally], lines: list[Line]) -> tuple[list[LineChart], bool]:
    """Returns the charts, first those in which something moved, and whether any were left out."""
    first = max(0, len(runs) - _MOST_RUNS_DRAWN)
    room, is_cut = _MOST_POINTS // (len(runs) - first), False
    charts: list[LineChart] = []
    markers = {
        model_id: [
            Marker(runs[one.at].collected_at, event_text(runs, one))
            for one in events_of(runs, model_id)
            if one.at >= first
        ]
        for model_id in grouped(lines, "model_id")
    }
    by_measure = grouped(lines, "measure").items()
    for name, own in sorted(by_measure, key=lambda pair: not any(line.moves for line in pair[1])):
        measure = measure_in(runs, name)
        if (
            measure.kind == "declines"
            and len(by_measure) > 1
            and not any(one.estimate for one in _points(own))
        ):
            continue
        shown, room, is_cut = own[: max(0, room)], room - len(own), is_cut or len(own) > room
        if shown:
            drawn = [_drawn(runs, line, first, markers[line.model_id]) for line in shown]
            title, scale = title_of(measure), _ruler(measure, shown)
            columns = Column(_("Model")), Column(_("Run")), Column(title, scale.show, unit="item")
            notes = [scale.named(measure.subject) + "."] if scale.left or scale.right else []
            charts.append(
                LineChart(f"{len(charts) + 1}-{name}", title, scale, columns, drawn, notes=notes)
            )
    return charts, is_cut


def _points(lines: list[Line]) -> Iterator[Point]:
    return (point for line in lines for stretch in line.stretches for point in stretch)


def _drawn(runs: Sequence[Tally], line: Line, first: int, markers: list[Marker]) -> exhibit.Line:
    points = []
    for stretch in line.stretches:
        for point in (one for one in stretch if one.at >= first):
            cell = Cell(point.estimate, (point.ci_low, point.ci_high), base=point.items)
            points.append(LinePoint(runs[point.at].collected_at, runs[point.at].run_id, cell))
        # A point with no value ends the line, since the next stretch cannot be compared with it.
        points += [one._replace(cell=Cell()) for one in points[-1:]]
    ends = [LinePoint(run.collected_at, run.run_id, Cell()) for run in (runs[first], runs[-1])]
    label = label_of(runs, line.model_id)
    if line.model_id not in runs[-1].models:
        label = _("{model} (no longer asked)", model=label)
    return exhibit.Line(label, [ends[0], *points, ends[1]], markers)


def _ruler(measure: Measure, lines: list[Line]) -> Ruler:
    show = show_of(measure)
    if measure.kind == "axis" and not measure.attribute:
        return Ruler(-10, 10, show, *(pole or "" for pole in measure.poles))
    if measure.kind != "number" and not measure.attribute:
        return Ruler(0, 100 if measure.kind == "score" else 1, show)
    ends = [end for point in _points(lines) for end in point[1:4] if end is not None]
    ends += [0] * bool(measure.attribute)
    step = 10 ** math.floor(math.log10(max(ends) - min(ends) or 1))
    return Ruler(
        step * math.floor(min(ends) / step), step * (math.floor(max(ends) / step) + 1), show
    )


def _as_csv(runs: Sequence[Tally], lines: list[Line]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow("run_id collected_at model_id measure estimate ci_low ci_high items".split())  # noqa: SIM905
    rows = ((point, line) for line in lines for point in _points([line]))
    for point, line in sorted(rows, key=lambda row: row[0].at):
        run = runs[point.at]
        names = map(spreadsheet_safe, (line.model_id, line.measure))
        writer.writerow([run.run_id, f"{run.collected_at:%Y-%m-%dT%H:%M:%SZ}", *names, *point[1:]])
    return text.getvalue()
