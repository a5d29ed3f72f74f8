"""Writes a run's charts, tables, methods and citation as files for a paper or an article."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel

from ...schemas.errors import InputError, StorageError
from ...schemas.text import storable
from ...warehouse.run_folder import RunFolder
from .compare.history import history_of
from .figures import figures_of
from .sections import sections_of
from .source import source_of
from .text.citation import bibtex_entry, methods_paragraph
from .text.language import in_language
from .writers.html import files_of
from .writers.latex import PACKAGES, as_latex, escaped

_PREAMBLE = rf"""% pdflatex sets Latin letters only.
% For others, use lualatex and name a font with \setmainfont.
\documentclass{{article}}
\usepackage{{iftex}}
\ifPDFTeX\usepackage[T1]{{fontenc}}\else\usepackage{{fontspec}}\fi
\usepackage[margin=2cm]{{geometry}}
\usepackage{{{",".join(PACKAGES)}}}
\begin{{document}}
\sloppy
"""


class Exported(BaseModel):
    run_id: str
    folder: str
    files: list[str]


def refuse_used_folder(folder: Path) -> None:
    """Its files may have been edited, so an export never replaces one."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        cause = "is not empty" if folder.is_dir() else "is a file"
        raise InputError.at(folder, "", f"{cause}. Name a new or empty folder")


def export_run(run: RunFolder, folder: Path) -> Exported:
    refuse_used_folder(folder)
    with in_language(run.study.report):
        files = dict(_files(run))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        draft = Path(tempfile.mkdtemp(prefix=".panelist-draft-", dir=folder))
    except OSError as error:
        raise InputError.at(folder, "", f"cannot be written to: {error.strerror}") from None
    try:
        for name, text in files.items():
            (draft / name).parent.mkdir(exist_ok=True)
            (draft / name).write_bytes(storable(text).encode())
        for path in list(draft.iterdir()):
            path.replace(folder / path.name)
    except OSError as error:
        raise StorageError(f"{folder}: the export could not be written: {error}") from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return Exported(run_id=run.id, folder=str(folder), files=sorted(files))


def _files(run: RunFolder) -> Iterator[tuple[str, str]]:
    with figures_of(run, history_of(run)) as figures:
        sections, source = sections_of(figures), source_of(figures)
        methods = methods_paragraph(figures)
        yield "citation.bib", bibtex_entry(figures)
    yield "methods.txt", methods + "\n"
    yield "methods.tex", escaped(methods) + "\n"
    inputs = ["methods"]
    for exhibit in (one for section in sections for one in section.exhibits):
        for suffix, text in files_of(exhibit, source).items():
            yield f"{'charts' if suffix == 'svg' else 'tables'}/{exhibit.name}.{suffix}", text
        inputs.append(f"tables/{exhibit.name}")
        yield f"{inputs[-1]}.tex", as_latex(exhibit, source)
    # LaTeX holds only so many tables that wait for their place.
    body = (
        f"\\input{{{name}}}\n" + "\\clearpage\n" * (at % 8 == 7) for at, name in enumerate(inputs)
    )
    yield "all.tex", _PREAMBLE + "".join(body) + "\\end{document}\n"
