"""Charts and tables as files: from the page's buttons, and from `panelist export`."""

import csv
import io
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from report.runs import direction, exhibits, models, opened, run_of, survey, unfold

from panelist.flows.closing import result_of
from panelist.schemas.errors import InputError
from panelist.tasks.report import render
from panelist.tasks.report.exhibit import Finding
from panelist.tasks.report.export import export_run
from panelist.tasks.report.render import write_report
from panelist.tasks.report.writers.latex import escaped
from panelist.tasks.report.writers.text_size import text_width, wrapped
from support.aggregated import rows_of
from support.pages import assert_fits

AWKWARD = r"=1+1 \input{x} 100% $a_b^c & #~ <b> [x] {"


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    panel = models("a") + models("b", label=AWKWARD) + models("c", "d", "e", "f", "g")
    study = survey(2, 20, title=f"Müller {AWKWARD}", models=panel, sessions=1)
    study["items"][0]["text"] = f"@{AWKWARD}\x0b"

    def answer(key):
        return None if key.model_id == "a" and key.item_id.endswith("1") else -direction(key)

    run = run_of(folder / "home", study, answer, origin="simulated")
    export_run(run, folder / "out")
    return run, folder / "out"


def table_in(text):
    assert text.startswith("\ufeff")
    return list(csv.DictReader(io.StringIO(text[1:], newline="")))


def test_a_charts_csv_has_the_figures_of_the_warehouse_and_says_where_it_is_from(exported):
    run, out = exported
    rows = table_in((out / "tables/axis-a1.csv").read_bytes().decode())
    scores = rows_of(run, "from axis_scores where axis_id = 'a1' and framing_id = 'pooled'")
    heading = "Score (−10 = Low a1; +10 = High a1)"
    for row, score in zip(rows, scores, strict=True):
        found = [float(row[heading + part]) for part in ("", ": 95% interval, low")]
        assert found == pytest.approx([score["score"], score["ci_low"]], abs=1e-4)
        assert (row["Answers: Count"], row["Warning"]) == (str(score["answered"]), "Simulated")
    assert [rows[0][f"{heading}: Upper bound"], rows[1]["Model"]] == ["-3.5", f"'{AWKWARD}"]
    assert run.record.protocol_hash[:12] in rows[0]["Source"]
    assert "not every reply has a date" in rows[0]["Date of the run"]
    compass = table_in((out / "tables/compass-chart.csv").read_bytes().decode())
    assert [row["a2 (−10 = Low a2; +10 = High a2)"] for row in compass] == ["-5"] * 7


@pytest.mark.parametrize("fixture", ["habit_run", "party_run", "graded_run", "keyed_run"])
def test_every_figure_in_a_csv_is_a_number_and_every_exhibit_is_on_the_page(
    request, tmp_path, fixture
):
    run = request.getfixturevalue(fixture)
    export_run(run, tmp_path)
    page = write_report(run).read_text("utf-8")
    for name, exhibit in exhibits(run).items():
        assert page.count(f' id="{name}"') == 1
        rows = table_in((tmp_path / f"tables/{name}.csv").read_bytes().decode())
        figures = tuple(one.full_heading for one in exhibit.as_table().columns if one.show)
        for heading in rows[0]:
            if heading.startswith(figures) and not heading.endswith((": Note", ": Label")):
                assert all(re.fullmatch(r"(-?\d+(\.\d+)?)?", row[heading]) for row in rows), heading


def test_an_exported_chart_explains_its_bold_and_draws_its_legend_like_its_marks(
    habit_run, tmp_path
):
    export_run(habit_run, tmp_path)
    assert "Bold marks a result" in (tmp_path / "charts/axis-a1.svg").read_text("utf-8")
    compass = (tmp_path / "charts/compass-chart.svg").read_text("utf-8")
    assert compass.count('class="dot diamond"') == 2 and "A landmark" in compass


def test_every_table_has_even_rows_and_no_formula(exported):
    files = sorted(exported[1].glob("tables/*.csv"))
    assert len(files) > 10 and all(path.with_suffix(".tex").exists() for path in files)
    for path in files:
        rows = list(csv.reader(io.StringIO(path.read_bytes().decode()[1:], newline="")))
        assert len({len(row) for row in rows}) == 1 and len(rows) > 1
        assert not [cell for row in rows for cell in row if cell.startswith(("=", "@", "+"))]


def test_the_page_saves_the_same_files_and_a_png(page, exported):
    run, out = exported
    saved = {}
    for suffix in ("SVG", "PNG", "CSV"):
        with unfold(opened(page, run)).expect_download() as download:
            page.click(f"#axis-a1 button:text('{suffix}')")
        saved[download.value.suggested_filename] = download.value.path().read_bytes()
    assert saved["axis-a1.svg"] == (out / "charts/axis-a1.svg").read_bytes()
    assert saved["axis-a1.csv"] == (out / "tables/axis-a1.csv").read_bytes()
    width = int(ElementTree.fromstring(saved["axis-a1.svg"]).get("width"))
    assert saved["axis-a1.png"][1:4] == b"PNG"
    assert int.from_bytes(saved["axis-a1.png"][16:20]) == 2 * width
    assert page.locator("main table:not(.exhibit table)").count() == 0


def test_a_copied_table_keeps_its_rows(page, exported):
    copied = opened(page, exported[0]).evaluate(
        """() => {
          getSelection().selectAllChildren(document.querySelector("#declines-by-model table"));
          const event = new ClipboardEvent("copy", { clipboardData: new DataTransfer() });
          document.dispatchEvent(event);
          return event.clipboardData.getData("text/plain");
        }"""
    )
    assert copied.split("\n")[:3] == [
        "Model\tDeclined",
        "a\t10% 4 of 40",
        f"'{AWKWARD}\t0% 0 of 40",
    ]


def test_every_kind_of_chart_stands_alone(page, crowded_run, party_run, graded_run):
    for run, names in (
        (crowded_run, ["compass-chart", "axis-a1", "axis-a2"]),
        (
            party_run,
            [
                "compass-chart",
                "closest-parties",
                "axis-tax-by-language",
                "flips-language",
            ],
        ),
        (graded_run, ["scores", "head-to-head"]),
    ):
        read = "ids => ids.map(id => JSON.parse(document.querySelector(`#${id} .files`).text).svg)"
        for svg in opened(page, run).evaluate(read, names):
            words = " ".join(ElementTree.fromstring(svg).itertext())
            assert "Source: Run r1" in words and ("SIMULATED" in words) == (run is not graded_run)
            assert "var(" not in svg
            page.goto("about:blank")
            page.set_content(f"<body style='margin:0'>{svg}")
            assert_fits(page)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="compiling needs pdflatex")
def test_the_tables_the_methods_and_the_citation_compile(exported, tmp_path):
    run, out = exported
    folder = shutil.copytree(out, tmp_path / "paper")
    ending = r"\nocite{*}\bibliographystyle{plain}\bibliography{citation}\end{document}"
    text = (folder / "all.tex").read_text("utf-8").replace(r"\end{document}", ending)
    (folder / "all.tex").write_text(text, "utf-8")
    latex = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "all"]
    for command in (latex, ["bibtex", "all"], latex):
        done = subprocess.run(command, cwd=folder, capture_output=True, errors="replace")
        assert done.returncode == 0, done.stdout[-1500:]
    assert run.record.protocol_hash in (folder / "all.bbl").read_text("utf-8")
    assert r"\begin{longtable}" in (folder / "tables/every-cell.tex").read_text("utf-8")


def test_the_methods_say_what_was_done_and_no_more(exported, graded_run, tmp_path):
    run, out = exported
    methods = (out / "methods.txt").read_text("utf-8")
    assert methods.startswith("Simulated: These replies are made up.")
    assert "We put 40 statements to 7 models (a [openai/a];" in methods
    assert "Of 280 samples: 276 answered, 4 declined." in methods
    assert "imported" in methods and "graded" not in methods and run.record.protocol_hash in methods
    export_run(graded_run, tmp_path)
    assert "graded blind by" in (tmp_path / "methods.txt").read_text("utf-8")
    with pytest.raises(InputError, match="is not empty"):
        export_run(run, out)


def test_a_notebook_shows_the_findings_as_text(exported, monkeypatch):
    run, _ = exported
    write_report(run)
    found = [Finding("gap", (), "<b>Ahead.", detail="Of 40.")]
    monkeypatch.setattr(render, "findings_of", lambda figures, history: found)
    html = result_of(run)._repr_html_()
    assert "&lt;b&gt;Ahead. <small>Of 40." in html and "<strong>Simulated.</strong>" in html
    assert "&lt;b&gt;" in html and "<b>" not in html


@given(st.text())
def test_latex_has_no_command_but_our_own(text):
    plain = escaped(text.replace("\\", ""))
    assert plain.count("{") == plain.count("}")
    assert all(plain[at - 1] == "\\" for at, letter in enumerate(plain) if letter in "&%#_")


@given(st.text("aW 漢.", max_size=300), st.integers(20, 400))
def test_wrapped_text_fits_and_loses_no_letter(text, width):
    lines = wrapped(text, 13, width)
    assert all(text_width(line, 13) <= width for line in lines)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
