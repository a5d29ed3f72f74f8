"""Pages in other languages, the shipped catalogues, and a study's own."""

import ast
import html
import io
import re
from datetime import UTC, datetime

import pytest
from babel.messages.pofile import read_po
from jinja2 import Environment, nodes
from report.runs import text_of

from panelist.flows.stages import derive_tables
from panelist.flows.verify import verify
from panelist.inputs.study.study_file import load_study
from panelist.schemas.errors import InputError
from panelist.schemas.language import SHIPPED_LANGUAGES
from panelist.schemas.parts.fields import ReportOptions
from panelist.schemas.protocol import hash_of, protocol_of
from panelist.schemas.study import Study
from panelist.tasks.publish.bundle import write_bundle
from panelist.tasks.report.pages import environment
from panelist.tasks.report.text import nouns, wording
from panelist.tasks.report.text.language import _, in_language, shipped_catalogue
from panelist.tasks.report.text.messages import catalogue_for, sources
from support import studies
from support.imported import gated_import
from support.pages import assert_fits
from support.publishable import rated

MARKERS = ("_", "N_", "ngettext")
WORD = re.compile(r"[^\W\d_]{2,}")
# Two words with a capital or a full stop: more like a sentence than a class, a selector or SQL.
PROSE = re.compile(r"^\W*[A-Z][a-z]+ [a-z]{2,}|[a-z]{2,} [a-z]{2,}[.?!]$")
NAMES = {"panelist", "CSV", "JSONL", "Parquet", "Excel", "urn"}
FRENCH = """\
# Traduit par translator@example.org
msgid ""
msgstr "Language: fr\\nPlural-Forms: nplurals=2; plural=(n > 1);\\n"

msgid "The numbers"
msgstr "En <b>bref</b>"

msgid "{part} of {whole}"
msgstr "{part} sur {whole}"

msgid "{count} statement"
msgid_plural "{count} statements"
msgstr[0] "{count} cellule"
msgstr[1] "{count} cellules"
"""


def unmarked_in_template(text):
    def walk(node):
        if isinstance(node, nodes.Call) and getattr(node.node, "name", "") in MARKERS:
            return
        if isinstance(node, nodes.TemplateData):
            yield node.data
        elif isinstance(node, nodes.Const) and PROSE.search(str(node.value)):
            yield f"<p>{node.value}</p>"
        for child in node.iter_child_nodes():
            yield from walk(child)

    page = re.sub(
        r"<(code|pre|style)\b.*?</\1>|<!--.*?-->",
        "",
        "".join(walk(Environment().parse(text))),
        flags=re.S,
    )
    labels = re.findall(r'\b(?:aria-label|title|placeholder|alt)="([^"]*)"', page)
    words = html.unescape(" ".join([re.sub("<[^>]*>", " ", page), *labels]))
    return sorted(set(WORD.findall(words)) - NAMES)


def unmarked_in_python(text):
    def walk(node):
        is_marked = isinstance(node, ast.Call) and getattr(node.func, "id", "") in MARKERS
        # Errors and the data package are in English.
        is_error = isinstance(node, ast.Raise) or getattr(node, "name", "") == "_write_package"
        if (
            is_marked
            or is_error
            or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))
        ):
            return
        if isinstance(node, ast.Constant) and PROSE.search(str(node.value)):
            yield node.value
        for child in ast.iter_child_nodes(node):
            yield from walk(child)

    return list(walk(ast.parse(text)))


def unmarked_in_script(text, known):
    code = re.sub(r"(?m)^\s*//.*", "", text)
    strings = [found[2] for found in re.finditer(r'(["`])(.*?)\1', code)]
    return [one for one in strings if PROSE.search(one) and one not in known]


def test_no_text_of_a_page_is_left_unmarked():
    known = {
        one
        for m in read_po(shipped_catalogue("de").split("\n"))
        for one in ([m.id] if isinstance(m.id, str) else m.id)
    }
    found = {}
    for name, path in sources():
        text = path.read_text(encoding="utf-8")
        if path.suffix == ".j2":
            found[name] = unmarked_in_template(text)
        elif path.suffix == ".js":
            found[name] = unmarked_in_script(text, known)
        elif re.match(
            r"tasks/(report/(?!compare|text/messages|export)|publish/(site|questionnaire))", name
        ):
            found[name] = unmarked_in_python(text)
    assert {name: words for name, words in found.items() if words} == {}


def test_unmarked_text_is_found():
    template = '<p title="Hint">{{ _("Fine.") }} Loose {{ "Two words" if x }}<code>key</code></p>'
    assert unmarked_in_template(template) == ["Hint", "Loose", "Two", "words"]
    assert unmarked_in_python('_("All fine."); f"{x} is not."') == [" is not."]
    assert unmarked_in_script('_("All fine."); `Not so ${x}`', {"All fine."}) == ["Not so ${x}"]


@pytest.mark.parametrize("code", SHIPPED_LANGUAGES)
def test_a_shipped_catalogue_is_whole_current_and_sound(code, tmp_path):
    fresh = catalogue_for(code)
    assert fresh.decode() == shipped_catalogue(code), "see docs/extending.md"
    assert b"A model made these translations" in fresh
    untranslated = [m.id for m in read_po(io.BytesIO(fresh)) if not (m.string and all(m.string))]
    assert untranslated == []
    (tmp_path / "own.po").write_bytes(fresh)
    assert with_catalogue(tmp_path, None, code).report.catalogue


def test_numbers_dates_lists_and_plurals_follow_the_locale():
    def said(language):
        with in_language(ReportOptions(language=language)):
            day = wording.day(datetime(2026, 3, 1, tzinfo=UTC))
            figures = [wording.signed(-1234.56), wording.percent(0.31), day, wording.listing("abc")]
            return [*figures, *(nouns.plural(n, "cell") for n in (1, 2, 3, 1011))]

    assert said("de")[:6] == [
        "−1.234,6",
        "31\xa0%",
        "1. März 2026",
        "a, b und c",
        "1 Zelle",
        "2 Zellen",
    ]
    assert said("en-US")[2:4] == ["March 1, 2026", "a, b, and c"]
    assert said("ar")[0] == "\u2066−1,234.6\u2069"
    with in_language(ReportOptions(language="ar")):
        assert wording.from_to("a", "b") == "\u200f\u2068a\u2069 ← \u2068b\u2069"
    assert said("ar")[4:] == ["خلية واحدة", "خليتين", "3 خلايا", "1,011 خلية"]
    assert _("The numbers") == "The numbers"


def test_a_template_keeps_nothing_of_the_language_that_it_was_compiled_in():
    template = environment().from_string("{{ 1 | percent }} {{ 'pending' | word }}")
    with in_language(ReportOptions(language="de")):
        assert template.render() == f"100\xa0% {nouns.word('pending')}" != "100\xa0% pending"
    assert template.render() == "100% pending"


def with_catalogue(folder, text, language="fr"):
    if text is not None:
        (folder / "own.po").write_text(text, encoding="utf-8")
    study = studies.survey(sessions=1, report={"language": language, "catalogue": "own.po"})
    return load_study(studies.write_study(folder, study))


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("sur {whole}", "sur {total}", r"line 8.*\{total\}, which its msgid has not"),
        ("{part} sur", "sur", r"line 8.*lacks the placeholder \{part\}"),
        ("<b>bref</b>", "<em>bref", "line 5.*same tags"),
        ('"{count} cellules"', '""', "line 11.*all 2 plural forms"),
        ('msgstr "En', 'msgtsr "En', "line 6.*not a line of a gettext"),
        ("(n > 1)", "open(n)", "cannot be read as a gettext"),
        ("(n > 1)", "n", "a form that it does not count"),
        ("Language: fr", "Language: es", "is for the language 'es'"),
    ],
)
def test_a_faulty_catalogue_is_refused_with_its_place(tmp_path, old, new, problem):
    with pytest.raises(InputError, match=f"own.po.*{problem}"):
        with_catalogue(tmp_path, FRENCH.replace(old, new))


@pytest.mark.parametrize(
    ("language", "problem"), [("fr", "panelist catalogue fr"), ("German", "not a language")]
)
def test_a_language_without_a_catalogue_is_refused(tmp_path, language, problem):
    with pytest.raises(InputError, match=f"report.language.*{problem}"):
        load_study(studies.write_study(tmp_path, studies.survey(report={"language": language})))


def published(tmp_path, study):
    replies = [
        key._asdict() | {"text": rated(1 if key.model_id == "a" else None)}
        for key in study.sample_keys()
    ]
    run = gated_import(tmp_path / "home", study, replies)
    write_bundle(run, tmp_path / "site", derive_tables)
    return tmp_path / "site"


def test_a_studys_own_catalogue_stays_text_and_goes_with_its_bundle(tmp_path):
    study = with_catalogue(tmp_path, FRENCH)
    plain = Study.model_validate(studies.survey(sessions=1))
    assert hash_of(protocol_of(study)) == hash_of(protocol_of(plain))
    site = published(tmp_path, study)
    (tmp_path / "own.po").unlink()
    report = (site / "report.html").read_text("utf-8")
    assert '<html lang="fr"' in report and "En &lt;b&gt;bref" in report and " cellules" in report
    assert "Method and limits" in report and "A model translated" not in report
    assert "translator@" not in (site / "record/study.json").read_text("utf-8")
    assert verify(str(site)).checked.pages
    assert load_study(site / "record/study.json").report == study.report


def test_a_site_in_arabic_runs_right_to_left_with_no_english_of_ours(page, tmp_path):
    given = studies.survey(sessions=1, simulated=True, report={"language": "ar"})
    site, own = published(tmp_path, Study.model_validate(given)), set(WORD.findall(str(given)))
    own |= {*NAMES, "SVG", "PNG", "JSON", "SHA", "Python", "UTF", "manifest", "Debian", "Ubuntu"}
    page.set_viewport_size({"width": 360, "height": 800})
    for name in ("index", "questionnaire", "transcripts", "report"):
        page.goto((site / f"{name}.html").as_uri())
        page.wait_for_load_state("networkidle")
        assert_fits(page)
        page.locator("code, pre, [lang=en]").evaluate_all("all => all.forEach(one => one.remove())")
        assert page.get_attribute("html", "dir") == "rtl"
        latin = set(re.findall("[A-Za-z]{3,}", text_of(page, "main")))
        assert {word.lower() for word in latin} - {word.lower() for word in own} == set(), name
        assert "ترجم نموذج" in text_of(page, "footer") and "محاكاة" in text_of(page, ".marks")
    page.click("#declines button[data-at]")
    assert re.fullmatch(r"\d+ من \d+ خلايا", page.inner_text("#replies-count"))
