"""Checks that the report loads nothing from elsewhere, and is labelled correctly."""

import re
from collections.abc import Iterator
from typing import Any

from markupsafe import escape

from ..tasks.report.text.language import _, in_language
from ..warehouse.run_folder import RunFolder
from .frames import one_row
from .rule import CANNOT_APPLY, Rule, expect

# What a script element holds is no markup.
_SCRIPT = re.compile(r"(<script\b[^<>]*>).*?</script>", re.DOTALL)
_OUTSIDE_LOAD = (
    r"<(?:script|link|img|iframe|source|image)\b[^<>]*\b(?:src|href)=(?![\"']?(?:data:|#))"
)


def rules(run: RunFolder) -> Iterator[Rule]:
    record = run.record
    html = _SCRIPT.sub(r"\1", run.report_path.read_text(encoding="utf-8"))
    page = one_row(about=run.report_path.name, html=html)
    yield Rule(
        "self_contained",
        "The report loads nothing from elsewhere.",
        page,
        [expect.ExpectColumnValuesToNotMatchRegex(column="html", regex=_OUTSIDE_LOAD)],
    )
    yield Rule(
        "names_protocol", "The report gives the protocol hash.", page, [_says(record.protocol_hash)]
    )
    with in_language(run.study.report):
        labels = [_("Simulated")] * (record.origin == "simulated") + [_("Pilot")] * bool(
            record.pilot
        )
    yield Rule(
        "labelled",
        f"The report of {run.study.id} says that it is simulated or a pilot.",
        page if labels else CANNOT_APPLY,
        [_says(f"<strong>{escape(label)}</strong>") for label in labels],
    )


def _says(words: str) -> Any:
    return expect.ExpectColumnValuesToMatchRegex(column="html", regex=re.escape(words))
