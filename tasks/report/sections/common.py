"""Cells, legends and notes that several sections use."""

from collections.abc import Callable, Sequence
from typing import Any
from urllib.parse import quote

from ..exhibit import COLOURS, GREY, Cell, Cells, Column, Key, Range, Ruler, Symbol, Table
from ..figures import Figures, Row
from ..selection import Selection
from ..text.language import _, language
from ..text.nouns import share
from ..text.wording import percent, shortened, whole

# Backgrounds, as red, green and blue.
ORANGE, TEAL, BLUE = (214, 110, 40), (24, 146, 150), (70, 130, 205)
MISSING_FILL = "#ffe08a"
SHARE = Ruler(0, 1, percent)
SCORE = Ruler(0, 100, whole)
# More levels, positions or groups than this do not fit across a page.
MOST_COLUMNS = 12
_LONGEST_ITEM = 400


def model_cell(f: Figures, model_id: str, note: str = "") -> Cell:
    model = f.models[model_id]
    return Cell(model.label, tag=_("reference") * model.reference, note=note)


def model_rows(f: Figures, cells: Callable[[str], Cells | None]) -> list[Cells]:
    """Returns a row for each model whose id `cells` returns something for."""
    found = ((model.model_id, cells(model.model_id)) for model in f.ordered_models)
    return [[model_cell(f, model_id), *row] for model_id, row in found if row]


def model_table(
    f: Figures,
    name: str,
    title: str,
    columns: Sequence[Column],
    cells: Callable[[str], Cells | None],
    **more: Any,
) -> Table:
    return Table(name, title, [Column(_("Model")), *columns], model_rows(f, cells), **more)


def item_cell(item: Row, tag: str = "", is_anchor: bool = False) -> Cell:
    """Returns the first cell of an item's row. Only one row of a report is the item's anchor."""
    return Cell(
        item.text.strip(),
        text=shortened(item.text.strip(), _LONGEST_ITEM),
        tag=tag,
        note=item.item_id,
        replies=Selection(item=item.item_id),
        anchor=f"item-{quote(item.item_id)}" if is_anchor else None,
    )


def interval(row: Row) -> Range:
    return row.ci_low, row.ci_high


def bounds(row: Row) -> Range:
    """Returns no bounds where nothing is missing."""
    is_open = row.score is not None and row.bound_high > row.bound_low
    return (row.bound_low, row.bound_high) if is_open else (None, None)


def shade(strength: float | None, colour: tuple[int, int, int] = ORANGE) -> str | None:
    """Returns a background for a strength from 0 to 1, light enough for dark text."""
    if not strength or strength < 0:
        return None
    return "#" + bytes(round(255 - 0.55 * min(1, strength) * (255 - c)) for c in colour).hex()


def rate_cell(rate: float | None, part: int, total: int, replies: Selection, **more: Any) -> Cell:
    return Cell(rate, share=(part, total), replies=replies, fill=shade(rate), **more)


def count_cell(amount: int, replies: Selection) -> Cell:
    return Cell(amount, replies=replies if amount else None)


def group_colour(f: Figures, group_id: str) -> str:
    return COLOURS[f.groups.index(group_id) % len(COLOURS)]


def symbol_of(f: Figures, model_id: str) -> Symbol:
    model = f.models[model_id]
    colour = GREY if f.groups or model.reference else COLOURS[0]
    if model.group_id in f.groups:
        colour = group_colour(f, model.group_id)
    return Symbol("ring" if model.reference else "dot", colour)


def model_keys(f: Figures) -> list[Key]:
    """Returns the legend of `symbol_of`."""
    keys = [Key(Symbol("dot", group_colour(f, group)), group) for group in f.groups]
    if f.groups and not all(model.group_id for model in f.panel):
        keys.append(Key(Symbol(), _("No group")))
    if f.references:
        keys.append(Key(Symbol("ring"), _("A model shown only for comparison")))
    return keys


def interval_key() -> Key:
    return Key(Symbol("line"), _("95% interval"))


def clear_tests(f: Figures, kind: str) -> list[Row]:
    """Returns the rows of `tests` of one kind that passed, after correction for all of them."""
    return f.query("from tests where clear and kind = ?", kind)


def habit_words(f: Figures, style: str) -> str:
    """Words a `style` of `response_styles`. Options need not be ways to agree."""
    return {
        "agrees": _("agreed with both sides")
        if f.shape.rated
        else _("chose high values on both sides"),
        "disagrees": _("disagreed with both sides")
        if f.shape.rated
        else _("chose low values on both sides"),
        "first_option": _("took the first option shown"),
        "last_option": _("took the last option shown"),
    }[style]


def level_name(f: Figures, factor: str, level: str) -> str:
    """Returns a framing's label, the name of a language such as `fr`, or else the level's id."""
    if factor == "language":
        return str(language().locale.languages.get(level, level))
    framings = f.study.framings if factor == "framing" else ()
    return next((framing.name for framing in framings if framing.id == level), level)


def factor_name(factor: str) -> str:
    """Translates the usual names of factors, and leaves the study's own as they are."""
    usual = {"wording": _("wording"), "language": _("language"), "order": _("order")}
    return usual.get("wording" if factor == "framing" else factor, factor)


def own_columns(f: Figures) -> list[Row]:
    """Returns the framings that get a column each. With factors, there are too many."""
    return (
        [] if f.shape.crossed or len(f.framings) < 2 else list(f.framings.values())[:MOST_COLUMNS]
    )


def first_graders_note(f: Figures) -> str:
    if not f.study.sampled_grader:
        return ""
    return _("These are the first grader’s marks, without the second grader’s correction.")


def cut_short(shown: int, total: int, view: str) -> str:
    """Returns a note for an exhibit that leaves something out."""
    if shown >= total:
        return ""
    return _(
        "This shows {share}. The rest are in the table {table} of the run’s data.",
        share=share(shown, total),
        table=view,
    )
