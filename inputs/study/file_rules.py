"""Has the rules that apply to a study file, but not to a stored study."""

import re
from collections.abc import Iterator

from ...schemas.parts.variants import every_variant
from ...schemas.phrases import quoted
from ...schemas.rules.mappings import Fault
from ...schemas.study import Study
from ...schemas.words.numerals import number_in
from ..tables.cells import plain_numeral

# How accountants write a negative number, and other people a positive one.
_UNCLEAR_SIGN = re.compile(r"\W?\([^()]*[0-9][^()]*\)|.*[0-9] ?-")


def unclear_keys(study: Study) -> Iterator[Fault]:
    """Finds the keys of number questions that are not one number, or have an unclear sign."""
    for at, item in enumerate(study.items):
        for wording in item.answer if study.design.match_of(item) == "number" else ():
            for _, answer in every_variant(wording):
                if _UNCLEAR_SIGN.fullmatch(plain_numeral(answer)):
                    cause = "may be negative or positive. Write it plainly, as in -7 or 7"
                    yield ("items", at, "answer"), f"{quoted(answer)} {cause}"
                elif number_in(answer) is None:
                    cause = "is not one number. Add match: text"
                    yield ("items", at, "answer"), f"{quoted(answer)} {cause}"


def revealing_ids(study: Study) -> Iterator[Fault]:
    """Finds the graders whose public id would reveal a name that must stay private."""
    for at, judge in enumerate(study.judges):
        name = judge.identity.name.casefold() if judge.identity and not judge.public_name else ""
        parts = re.findall(r"\w+", name)
        if re.sub(r"[\W_]", "", judge.id.casefold()) in ("".join(parts) or None, *parts):
            place = ("adjudicator",) if judge is study.adjudicator else ("graders", at)
            cause = "is published, and would reveal a private name. Choose an id such as second"
            yield (*place, "id"), cause
