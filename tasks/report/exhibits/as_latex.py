"""A table as LaTeX, with booktabs. A wide one is split, and a long one runs over pages."""

from itertools import chain

from ..text.language import _
from .reading import Cell, Exhibit, Source, without_direction_marks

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


def escaped(text: str) -> str:
    return " ".join(without_direction_marks(text).translate(_ESCAPES).split())


def as_latex(exhibit: Exhibit, source: Source) -> str:
    headings = exhibit.headings
    rows = [
        [one for cell in row for one in (cell, *[None] * (cell.columns - 1))]
        for row in exhibit.body
    ]
    shown = [at for at in range(1, len(headings)) if any(_latex(row[at]) for row in rows)]
    marks = (f"{word}: {explanation}" for word, explanation in source.marks)
    caption = " ".join(
        [
            f"{escaped(exhibit.title.rstrip('.'))}.",
            *(rf"\textbf{{{escaped(mark)}}}" for mark in marks),
            escaped(f"{_('Source')}: {source.study}. {source.origin} {source.date}"),
        ]
    )
    tables = []
    for start in range(0, len(shown) or 1, _MOST_COLUMNS):
        columns = [0, *shown[start : start + _MOST_COLUMNS]]
        part = [[row[at] for at in columns] for row in rows]
        tables.append(_table([headings[at] for at in columns], part, caption))
    return f"% Needs \\usepackage{{{','.join(PACKAGES)}}}\n" + "\n".join(tables)


def _table(headings: list[str], rows: list[list[Cell | None]], caption: str) -> str:
    columns = list(zip(*rows, strict=True)) or [()] * len(headings)
    weights = [_weight(heading, cells) for heading, cells in zip(headings, columns, strict=True)]
    layout = "".join(
        rf">{{\ragged{'left' if any(cell and cell.is_figure for cell in cells) else 'right'}"
        rf"\arraybackslash\hspace{{0pt}}}}p{{\dimexpr {weight / sum(weights) - 0.001:.3f}\linewidth"
        r"-2\tabcolsep}"
        for cells, weight in zip(columns, weights, strict=True)
    )
    head = [r"\toprule", " & ".join(map(escaped, headings)) + r" \\", r"\midrule"]
    body = [" & ".join(map(_latex, row)) + r" \\" for row in rows]
    lines = sum(max(map(_lines, row)) for row in rows)
    if lines > _MOST_LINES_ON_A_PAGE:
        start = [
            r"{\footnotesize",
            rf"\begin{{longtable}}{{{layout}}}",
            rf"\caption{{{caption}}} \\",
        ]
        start += [*head, r"\endfirsthead", *head, r"\endhead"]
        end = [r"\end{longtable}}"]
    else:
        start = [r"\begin{table}[htbp]", r"\footnotesize", rf"\caption{{{caption}}}"]
        start += [rf"\begin{{tabular}}{{{layout}}}", *head]
        end = [r"\end{tabular}", r"\end{table}"]
    return "\n".join([*start, *body, r"\bottomrule", *end, ""])


def _weight(heading: str, cells: tuple[Cell | None, ...]) -> int:
    texts = chain(heading.split(), *((cell.text, *cell.notes) for cell in cells if cell))
    return min(32, max(map(len, texts), default=0)) + 5


def _lines(cell: Cell | None) -> int:
    return sum(1 + len(text) // 30 for text in (cell.text, *cell.notes)) if cell else 1


def _latex(cell: Cell | None) -> str:
    if cell is None:
        return ""
    text = escaped(cell.text[:_LONGEST_CELL] + "…" * (len(cell.text) > _LONGEST_CELL))
    lines = [rf"\textbf{{{text}}}" if cell.is_bold and text else text]
    lines += (rf"{{\scriptsize {escaped(note[:_LONGEST_CELL])}}}" for note in cell.notes)
    return r"\par ".join(filter(None, lines))
