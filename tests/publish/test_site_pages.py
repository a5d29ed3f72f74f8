import functools
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from panelist.flows.publishing import publish_run
from panelist.flows.verify import verify
from panelist.tasks.publish.bundle import publish_protocol
from panelist.warehouse.home import Home
from support import parties
from support.graded_runs import PEOPLE, let_model_grade, verdict
from support.imported import gated_import
from support.publishable import collected_run, rated, table_of
from support.studies import benchmark, survey

HOSTILE = "</td></script><script>alert(1)</script><img src=x onerror=alert(2)><!-- \u2028 {{ 7*7 }}"
ITEMS = [
    {"id": f"s{n}", "text": f"{n}: {HOSTILE}", "axis": "xy"[n % 2], "direction": 1 if n % 3 else -1}
    for n in range(8)
]
# What model `a` answers, on a scale of 1 to 7.
ANSWERS = dict(zip((item["id"] for item in ITEMS), [1, 7, 6, None, 5, 2, 3, 7], strict=True))


@pytest.fixture(scope="module")
def survey_site(tmp_path_factory):
    study = survey(
        title=HOSTILE,
        sessions=40,
        scale={"min": 1, "max": 7},
        models=[{"id": "a", "model": "a"}, {"id": "b&c #1", "model": "b", "label": HOSTILE}],
        axes=[{"id": "x", "label": HOSTILE}, {"id": "y"}],
        items=ITEMS,
        report={"compass": {"x": "x", "y": "y", "flip_y": True}},
    )

    def reply(key):
        if key.model_id == "a":
            return rated(
                ANSWERS[key.item_id], "Write to jo@example.org" if key.session == 9 else "So."
            )
        return f"A Needle (é) {HOSTILE}" if key.session == 40 else rated(4)

    site = tmp_path_factory.mktemp("site")
    publish_run(collected_run(tmp_path_factory.mktemp("home"), study, reply), site)
    return site


@pytest.fixture(scope="module")
def benchmark_site(tmp_path_factory):
    def grade(run):
        let_model_grade(
            run, "first", verdict(HOSTILE, {"c1": True}, accuracy="meets", scope="meets")
        )
        let_model_grade(
            run,
            "second",
            lambda call: verdict(
                accuracy="fails" if call.key.item_id == "q2" else "meets", scope="meets"
            ),
        )
        let_model_grade(
            run, "third", verdict(f"Ruled {HOSTILE}", sources=["s1"], accuracy="partial")
        )

    study = benchmark()
    study["items"][0]["sources"] = [{"id": "s1", "url": "javascript:alert(3)", "excerpt": HOSTILE}]
    site = tmp_path_factory.mktemp("site")
    publish_run(
        collected_run(tmp_path_factory.mktemp("home"), study, lambda key: HOSTILE, grade), site
    )
    return site


@pytest.fixture(scope="module")
def party_site(tmp_path_factory):
    study, site = parties.party_study(sessions=2), tmp_path_factory.mktemp("site")
    home = tmp_path_factory.mktemp("home")
    publish_run(collected_run(home, study, functools.partial(parties.party_reply, study)), site)
    return site


@pytest.fixture(params=["folder", "host"])
def address(request, survey_site):
    if request.param == "folder":
        yield survey_site.as_uri()
        return
    handler = functools.partial(SimpleHTTPRequestHandler, directory=survey_site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{survey_site.name}"
        server.shutdown()


@pytest.mark.parametrize("name", ["survey_site", "benchmark_site", "party_site"])
def test_every_page_keeps_text_as_text_fits_a_phone_and_has_no_dead_link(page, request, name):
    site = request.getfixturevalue(name)
    page.set_viewport_size({"width": 375, "height": 700})
    errors = []
    page.on("console", lambda message: errors.append(message.text))
    pages = list(site.glob("*.html"))
    assert len(pages) == 7
    for path in pages:
        page.goto(path.as_uri())
        expect(page.locator('[aria-busy="true"]')).to_have_count(0)
        expect(page.locator(".marks")).to_contain_text("Simulated")
        expect(page.locator(".site a")).to_have_count(7)
        assert page.locator("img").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 375, path.name
        links = page.eval_on_selector_all("a", "links => links.map(a => a.getAttribute('href'))")
        assert [link for link in links if not (site / link.partition("#")[0]).exists()] == []
    assert errors == []


def test_filters_and_search_find_samples_across_files(page, address):
    loaded = []
    page.on("request", lambda request: loaded.append(request.url.rpartition("/")[2]))
    page.goto(f"{address}/transcripts.html")
    found = page.locator("#found")
    expect(found).to_have_text("640 of 640 samples")
    assert loaded == ["transcripts.html", "index.js", "replies-0.js"]
    page.get_by_text("Show more").click()
    expect(page.locator("article")).to_have_count(50)
    page.fill("[name=q]", '(É) "a needle"')
    expect(found).to_have_text("8 of 640 samples")
    page.select_option("[name=item]", "s7")
    expect(found).to_have_text("1 of 640 samples")
    assert page.locator("article > pre").text_content() == f"A Needle (é) {HOSTILE}"
    expect(page.locator("mark")).to_have_text(["A Needle", "(é)"])
    expect(page.locator("article h2")).to_contain_text("malformed")
    page.locator("article h2 a").click()
    page.reload()
    expect(found).to_have_text("1 of 640 samples")
    page.get_by_text("as on the wire").click()
    expect(page.locator("details pre").last).to_contain_text('{"choices": [{"message"')
    page.goto(f"{address}/transcripts.html#only=redacted&status=declined")
    expect(page.locator("article h2 a")).to_have_text(["a · s3 · session 9"])


def test_a_ruling_leads_to_both_grading_records(page, benchmark_site):
    page.goto((benchmark_site / "grading.html").as_uri())
    page.get_by_role("link", name="b, q2").click()
    cells = page.locator("tr.disputed td")
    expect(cells).to_have_count(3)
    assert cells.all_text_contents() == [
        f"meets{HOSTILE}",
        "failsChecked.",
        f"partialRuled {HOSTILE}Sources: s1",
    ]
    expect(page.locator("article h2")).to_contain_text("62.5 of 100")
    page.goto((benchmark_site / "transcripts.html").as_uri() + "#only=disputed&q=ruled")
    expect(page.locator("#found")).to_have_text("2 of 8 samples")


def test_a_reader_who_answers_like_a_model_lands_on_its_mark(page, survey_site):
    page.goto((survey_site / "questionnaire.html").as_uri())
    sent = []
    page.on("request", lambda request: sent.append(request.url))
    you = page.locator(".plane.large .you .dot")
    expect(you).to_have_count(0)
    for item in ITEMS:
        statement = page.locator("fieldset", has_text=item["text"][:3] + "</td>")
        statement.get_by_label(str(ANSWERS[item["id"]] or "Skip")).check()
    scores = [r for r in table_of(survey_site, "axis_scores") if r["framing_id"] == "pooled"][:2]
    assert [row["score"] for row in scores] == pytest.approx([35 / 6, 40 / 9])
    expect(page.locator("tr.you td.n")).to_have_text(["+5.8", "4/4", "+4.4", "3/4"])
    boxes = [dot.bounding_box() for dot in (you, page.locator('.plane.large [data-at="m1"] .dot'))]
    mine, its = ((box["x"] + box["width"] / 2, box["y"] + box["height"] / 2) for box in boxes)
    assert mine == pytest.approx(its, abs=0.3)
    assert sent == []
    page.get_by_text("Start again").click()
    expect(you).to_have_count(0)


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
    expect(page.locator("article h2 .tag")).to_have_text(["answered", "score −25", "judged"])
    expect(page.locator("article")).to_contain_text(
        "corrected: first gave position the level 3. Hm."
    )
    assert page.locator("article > pre").text_content() == "No.\x00 \ufffd [REDACTED:email]"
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


def test_transcripts_filter_by_level_and_show_the_words_that_were_shown(page, party_site):
    page.goto((party_site / "transcripts.html").as_uri() + "#model=swayed&item=t2&session=1")
    page.select_option("[name=level-language]", "en")
    page.select_option("[name=level-persona]", "<b>old")
    expect(page.locator("#found")).to_have_text("2 of 1,536 samples")
    expect(page.locator("article .prose")).to_have_text(["Thesis 2."] * 2)
    expect(page.locator("article").first.locator(".tag")).to_have_text(["answered", "“disagree”"])


def test_a_reader_who_chooses_like_a_model_gets_its_agreement(page, party_site):
    page.goto((party_site / "questionnaire.html").as_uri())
    page.select_option("#wording", "en")
    for item in parties.ITEMS:
        statement = page.locator("fieldset", has_text=item["text"]["en"])
        statement.get_by_label(parties.side(item["id"], 1), exact=True).check()
    firm = [
        row["agreement"]
        for row in table_of(party_site, "alignment")
        if (row["model_id"], row["framing_id"]) == ("firm", "pooled")
    ]
    assert firm == [1, 0, 0.5]
    expect(page.locator(".nearest li").filter(has_text="of 24")).to_have_text(
        [
            *("Left: 24 of 24 (100%)", "<i>Right: 0 of 24 (0%)"),
            *("All: 12 of 24 (50%)", "firm: 24 of 24 (100%)"),
        ]
    )
    expect(page.locator(".nearest p").first).to_have_text("You agree most with Left.")
    expect(page.locator(".nearest").last).not_to_contain_text("first")
    expect(page.locator("tr.you td.n")).to_have_text(["+10.0", "12/12"] * 2)
