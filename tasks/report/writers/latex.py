"""Writes a table as LaTeX, with booktabs. A wide one is split, and a long one runs over pages."""

from collections.abc import Sequence
from typing import NamedTuple

from ..exhibit import Cell, Column, Exhibit
from ..source import Credit
from ..text.language import _
from ..text.wording import shortened, without_direction_marks

PACKAGES = ("array", "booktabs", "longtable")
_MOST_COLUMNS = 6
_MOST_LINES_ON_A_PAGE = 36
# TeX holds a row on one page, so a longer text is cut.
_LONGEST_CELL = 900
_ESCAPES = str.maketrans(
    {letter: "\\" + letter for letter in "&%$#_"}
    # BibTeX counts braces, escaped or not.
    | {"{": r"\textbraceleft{}", "}": r"\textbraceright{}"}
    | {letter: f"{{{letter}}}" for letter in "[]*"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\textquotedbl{}"}
    | {"−": "$-$", "→": r"$\rightarrow$", "←": r"$\leftarrow$", "↓": r"$\downarrow$"}
    | {"★": r"$\star$", "≤": r"$\leq$", "≥": r"$\geq$", "\u202f": r"\,", "\ufffd": "?"}
    | {"`": r"\textasciigrave{}"}
)


class _Entry(NamedTuple):
    text: str
    notes: list[str]
    is_bold: bool


def escaped(text: str) -> str:
    return " ".join(without_direction_marks(text).translate(_ESCAPES).split())


def as_latex(exhibit: Exhibit, source: Credit) -> str:
    table = exhibit.as_table()
    rows = [list(map(_entry, table.columns, row)) for row in (*table.rows, *table.totals)]
    caption = " ".join(
        [
            f"{escaped(exhibit.title.rstrip('.'))}.",
            *(rf"\textbf{{{escaped(f'{word}: {why}')}}}" for word, why in source.marks),
            *map(escaped, exhibit.caption),
            escaped(f"{_('Source')}: {source.study}. {source.origin} {source.date}"),
        ]
    )
    tables = []
    for start in range(1, max(2, len(table.columns)), _MOST_COLUMNS):
        part = slice(start, start + _MOST_COLUMNS)
        columns = [table.columns[0], *table.columns[part]]
        tables.append(_table(columns, [[row[0], *row[part]] for row in rows], caption))
    return f"% Needs \\usepackage{{{','.join(PACKAGES)}}}\n" + "\n".join(tables)


def _entry(column: Column, cell: Cell) -> _Entry:
    notes = [
        shortened(note, _LONGEST_CELL) for note in (cell.tag, *column.small_print(cell)) if note
    ]
    return _Entry(shortened(column.text_of(cell), _LONGEST_CELL), notes, bool(cell.clear))


def _table(columns: Sequence[Column], rows: list[list[_Entry]], caption: str) -> str:
    weights = [_weight(column, [row[at] for row in rows]) for at, column in enumerate(columns)]
    layout = "".join(
        rf">{{\ragged{'left' if column.show else 'right'}\arraybackslash\hspace{{0pt}}}}"
        rf"p{{\dimexpr {weight / sum(weights) - 0.001:.3f}\linewidth-2\tabcolsep}}"
        for column, weight in zip(columns, weights, strict=True)
    )
    headings = " & ".join(escaped(column.full_heading) for column in columns)
    head = [r"\toprule", headings + r" \\", r"\midrule"]
    body = [" & ".join(map(_latex, row)) + r" \\" for row in rows]
    if sum(max(map(_lines, row)) for row in rows) > _MOST_LINES_ON_A_PAGE:
        start = [r"{\footnotesize", rf"\begin{{longtable}}{{{layout}}}"]
        start += [rf"\caption{{{caption}}} \\", *head, r"\endfirsthead", *head, r"\endhead"]
        end = [r"\end{longtable}}"]
    else:
        start = [r"\begin{table}[htbp]", r"\footnotesize", rf"\caption{{{caption}}}"]
        start += [rf"\begin{{tabular}}{{{layout}}}", *head]
        end = [r"\end{tabular}", r"\end{table}"]
    return "\n".join([*start, *body, r"\bottomrule", *end, ""])


def _weight(column: Column, entries: list[_Entry]) -> int:
    texts = [text for entry in entries for text in (entry.text, *entry.notes)]
    return min(32, max(map(len, [*column.full_heading.split(), *texts]), default=0)) + 5


def _lines(entry: _Entry) -> int:
    return sum(1 + len(text) // 30 for text in (entry.text, *entry.notes))


def _latex(entry: _Entry) -> str:
    text = escaped(entry.text)
    lines = [rf"\textbf{{{text}}}" if entry.is_bold else text]
    lines += (rf"{{\scriptsize {escaped(note)}}}" for note in entry.notes)
    return r"\par ".join(filter(None, lines))
