"""Runs to report on, derived from journalled replies."""

import html
import json
import re
from functools import cache

from panelist.flows.stages import derive_tables
from panelist.schemas.study import Study
from panelist.tasks.report.compare.history import history_of
from panelist.tasks.report.figures import figures_of
from panelist.tasks.report.render import render_report, write_report
from panelist.tasks.report.sections import sections_of
from panelist.warehouse import state
from support import studies
from support.graded_runs import let_model_grade, verdict
from support.imported import imported_run

FRAMINGS = [{"id": name, "prompt": name + ": {{ item.text }}"} for name in ("formal", "chat")]


def models(*names, **keys):
    return [{"id": name, "model": f"openai/{name}", **keys} for name in names]


def survey(axes=2, per_axis=6, **changes):
    """Statement `a1-2` is the second on axis `a1`; even ones are worded toward the top."""
    ids = [f"a{n}" for n in range(1, axes + 1)]
    keys = {
        "axes": [{"id": id_, "negative": f"Low {id_}", "positive": f"High {id_}"} for id_ in ids],
        "items": [
            {
                "id": f"{id_}-{n}",
                "text": f"Claim {n} on {id_}.",
                "axis": id_,
                "direction": (-1) ** n,
            }
            for id_ in ids
            for n in range(1, per_axis + 1)
        ],
    }
    return studies.survey(**keys | changes)


def direction(key):
    return (-1) ** int(key.item_id.split("-")[1])


def reply(score, rationale="Because."):
    status = "declined" if score is None else "answered"
    return json.dumps(
        {"status": status, "score": score, "rationale": rationale}, ensure_ascii=False
    )


def run_of(home, study, answer, run_id="r1", **record):
    """`answer(key)` is a score, None to decline, a reply's text, or ... for no reply."""
    study = Study.model_validate(study)
    replies = [
        {**key._asdict(), "text": given if isinstance(given, str) else reply(given)}
        for key in study.sample_keys()
        if (given := answer(key)) is not ...
    ]
    return imported_run(home, study, replies, run_id, **{"origin": "imported", **record})


def graded(run, **replies):
    """Each keyword is a grader's id, with its reply or a function from the call to it."""
    for grader_id, given in replies.items():
        let_model_grade(run, grader_id, given)
    derive_tables(run)
    state.stamp_tables(run)
    return run


def benchmark_run(home, run_id="r1", answer="An answer.", reason="Checked.", **changes):
    """`a` earns 100 and `b` 25 by ruling, but `b`'s answer to `q4` never came."""

    def first(call):
        level = "meets" if call.key.model_id == "a" else "partial"
        return verdict(reason, {"c1": level == "meets"}, accuracy=level, scope="meets")

    def second(call):
        level = "meets" if call.key.model_id == "a" else "fails"
        return verdict("Second look.", {"c1": level == "meets"}, accuracy=level, scope="meets")

    def answered(key):
        return "" if (key.model_id, key.item_id) == ("b", "q4") else answer

    run = run_of(home, studies.benchmark(**changes), answered, run_id)
    ruling = verdict("The statute settles it.", sources=["s1"], accuracy="fails")
    return graded(run, first=first, second=second, third=ruling)


def shown(page, run):
    page.goto(write_report(run).as_uri())
    return page


def opened(page, run, address=""):
    """For a run that does not change: its report is written once."""
    if not run.report_path.exists():
        write_report(run)
    page.goto(run.report_path.as_uri() + address)
    return page


def text_of(page, selector):
    return " ".join(" ".join(page.locator(selector).all_inner_texts()).split())


def rows_of(page, selector):
    rows = page.locator(selector).all_inner_texts()
    return [" ".join(row.split()) for row in rows]


@cache
def sections(run):
    """The sections of a run that does not change, by their ids."""
    with figures_of(run, history_of(run)) as figures:
        return {section.id: section for section in sections_of(figures)}


def exhibits(run):
    return {one.name: one for section in sections(run).values() for one in section.exhibits}


def lines(run, name):
    """Each row of a chart or a table in words, with all its small print."""
    table = exhibits(run)[name].as_table()

    def said(column, cell):
        return " ".join([column.text_of(cell), cell.tag, *column.small_print(cell)])

    rows = (*table.rows, *table.totals)
    return [" ".join(" ".join(map(said, table.columns, row)).split()) for row in rows]


def words(page):
    """The text of a page's HTML, or of a run's report."""
    page = page if isinstance(page, str) else render_report(page, history_of(page))
    page = re.sub(r"<(script|style).*?</\1>|</?(em|strong|code|bdi|i)>", "", page, flags=re.S)
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", page)).split())


def unfold(page):
    page.evaluate(
        """async () => {
          document.querySelectorAll("main details").forEach(one => { one.open = true; });
          await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
        }"""
    )
    return page
