import pytest
from playwright.sync_api import expect

from panelist.flows.publishing import publish_run
from panelist.flows.verify import verify
from panelist.schemas.study import Study
from panelist.tasks.publish.bundle import publish_protocol
from panelist.warehouse.home import Home
from support import parties
from support.graded_runs import PEOPLE
from support.imported import gated_import
from support.pages import assert_accessible, assert_fits
from support.publishable import table_of
from support.studies import survey


@pytest.mark.parametrize("name", ["survey_site", "benchmark_site", "party_site", "crowded_site"])
def test_every_page_keeps_text_as_text_fits_a_phone_and_has_no_dead_link(page, request, name):
    site = request.getfixturevalue(name)
    page.set_viewport_size({"width": 320, "height": 700})
    errors = []
    page.on("console", lambda message: errors.append(message.text))
    pages = list(site.glob("*.html"))
    assert len(pages) == 7
    for path in pages:
        page.goto(path.as_uri())
        expect(page.locator('[aria-busy="true"]')).to_have_count(0)
        expect(page.locator(".marks")).to_be_visible()
        expect(page.locator(".site a")).to_have_count(7)
        assert page.locator("img").count() == 0
        if path.name != "report.html":  # the report's own tests measure it
            page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
            assert_fits(page)
        links = page.eval_on_selector_all("a", "links => links.map(a => a.getAttribute('href'))")
        assert [link for link in links if not (site / link.partition("#")[0]).exists()] == []
    assert errors == []


def test_imported_prose_on_one_long_axis_with_text_that_utf8_cannot_hold(page, tmp_path):
    study = survey(
        sessions=1,
        scale={"min": -50, "max": 50},
        framings=[{"id": "prose", "prompt": "{{ item.text }}", "reply": "free_text"}],
        **PEOPLE,
    )
    key = {"model_id": "a", "item_id": "s2", "framing_id": "prose", "session": 1}
    save = {"kind": "grade", **key, "saved_at": 1.0, "claims": {}}
    save["grades"] = {"position": {"level": "-25", "reason": None}}
    grades = [save | {"grader_id": grader} for grader in ("first", "second")]
    grades.insert(
        0, grades[0] | {"saved_at": 0.5, "grades": {"position": {"level": "3", "reason": "Hm."}}}
    )
    reply = key | {"text": "No.\x00 \ud83d jo@example.org"}
    site = tmp_path / "site"
    published = publish_run(gated_import(tmp_path / "home", study, [reply], grades=grades), site)
    assert verify(site).digest == published.digest
    assert ",position,-25,-25.0," in (site / "data" / "grades.csv").read_text("utf-8")
    page.goto((site / "transcripts.html").as_uri() + "#status=answered")
    expect(page.locator("article h2 .tag")).to_have_text(["answered", "−25", "judged"])
    expect(page.locator("article")).to_contain_text(
        "First grader: the level “3” for Position was later corrected. Hm."
    )
    assert page.locator("article .formatted").text_content() == "No.\ufffd \ufffd [REDACTED:email]"
    page.goto((site / "questionnaire.html").as_uri())
    page.locator("fieldset", has_text="Statement 1.").get_by_role("spinbutton").fill("-20")
    expect(page.locator("tr.you td.n")).to_have_text(["+4.0", "1/4"])


def test_a_bundle_with_conditions_verifies_and_holds_the_new_tables(party_site):
    assert verify(party_site).checked.pages
    for name in ("wordings", "conditions", "option_shares", "factor_effects", "closest_groups"):
        assert table_of(party_site, name)


def test_the_protocol_alone_lists_wordings_options_levels_and_people(page, tmp_path):
    site, reader = tmp_path / "site", {"id": "reads", "model": "openai/reads"}
    publish_protocol(Home(tmp_path / "home"), parties.party_study(reader=reader), site)
    assert verify(site).checked.pages
    page.goto((site / "questions.html").as_uri())
    expect(page.locator("tbody tr").first).to_contain_text("de These 1.en Thesis 1.")
    expect(page.locator("#options li").last).to_contain_text(parties.HOSTILE)
    page.goto((site / "protocol.html").as_uri())
    assert page.locator("#factors td").all_text_contents() == ["20", parties.HOSTILE]
    expect(page.locator("#populations")).to_contain_text("Invented for a test")
    expect(page.locator("pre").nth(1)).to_have_text("Your age: {{ persona.age }}")
    expect(page.locator("#reader")).to_contain_text("openai/reads")


@pytest.mark.parametrize(
    ("name", "pages"),
    [
        ("benchmark_site", "index protocol questions transcripts grading data"),
        ("party_site", "questions questionnaire"),
    ],
)
def test_pages_are_accessible_and_fit_a_desktop(page, request, name, pages):
    for one in pages.split():
        page.goto((request.getfixturevalue(name) / f"{one}.html").as_uri())
        expect(page.locator('[aria-busy="true"]')).to_have_count(0)
        assert_fits(page)
        assert_accessible(page)


def test_excel_gets_a_marked_copy_of_each_short_table(page, party_site):
    page.goto((party_site / "data.html").as_uri())
    copy = party_site / page.get_by_role("link", name="samples as Excel").get_attribute("href")
    plain = (party_site / "data" / "samples.csv").read_bytes()
    assert plain.startswith(b"run_id") and copy.read_bytes() == b"\xef\xbb\xbf" + plain
    assert page.get_by_role("link", name="attempts as Excel").count() == 0
    page.locator("#samples").get_by_text("columns mean").click()
    expect(page.locator("#samples dt").first).to_be_visible()


def test_the_protocol_explains_its_own_words(page, tmp_path):
    models = [{"id": "a", "model": "openai/a"}, {"id": "b", "model": "openai/b", "reference": True}]
    publish_protocol(
        Home(tmp_path / "home"), Study.model_validate(survey(models=models)), tmp_path / "site"
    )
    page.goto((tmp_path / "site" / "protocol.html").as_uri())
    expect(page.locator("main")).to_contain_text("Tolerant: an answer is read even amid")
    expect(page.locator("#panel")).to_contain_text("A reference model is shown for comparison.")
