import functools
import os
import re
import shutil
import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from panelist.flows.publishing import publish_run
from support.publishable import collected_run, table_of
from support.sites import HOSTILE
from support.studies import survey


class Caching(SimpleHTTPRequestHandler):
    def end_headers(self):
        self.send_header("Cache-Control", "max-age=600")
        super().end_headers()


@contextmanager
def hosted(folder):
    handler = functools.partial(Caching, directory=folder.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{folder.name}"
        server.shutdown()


@pytest.fixture(params=["folder", "host"])
def address(request, survey_site):
    if request.param == "folder":
        yield survey_site.as_uri()
        return
    with hosted(survey_site) as base:
        yield base


def test_filters_and_search_find_samples_across_files(page, address):
    loaded = []
    page.on("request", lambda request: loaded.append(urlsplit(request.url).path.rpartition("/")[2]))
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
    assert page.locator("article .formatted").text_content() == f"A Needle (é) {HOSTILE}"
    expect(page.locator("mark")).to_have_text(["A Needle", "(é)"])
    expect(page.locator("article h2")).to_contain_text("malformed")
    page.locator("article h2 a").click()
    page.reload()
    expect(found).to_have_text("1 of 640 samples")
    page.get_by_text("as on the wire").click()
    expect(page.locator("details:not(.prompt) pre").last).to_contain_text('{"choices": [{"message"')
    page.goto(f"{address}/transcripts.html#only=redacted&status=declined")
    expect(page.locator("article h2 a")).to_have_text(["a · s3 · session 9"])


def test_transcripts_filter_by_level_and_show_the_words_that_were_shown(page, party_site):
    page.goto((party_site / "transcripts.html").as_uri() + "#model=swayed&item=t2&session=1")
    page.select_option("[name=level-language]", "en")
    page.select_option("[name=level-persona]", "<b>old")
    expect(page.locator("#found")).to_have_text("2 of 1,536 samples")
    expect(page.locator("article .prose")).to_have_text(["Thesis 2."] * 2)
    expect(page.locator("article").first.locator(".tag")).to_have_text(["answered", "“disagree”"])


def test_a_ruling_leads_to_both_grading_records(page, benchmark_site):
    page.goto((benchmark_site / "grading.html").as_uri())
    assert page.locator("[data-at]").count() == 0  # nothing here could open it
    expect(page.locator("#log small")).to_have_text(["Sources: A statute"] * 3)
    page.get_by_role("link", name="b, q2, session 2").click()
    cells = page.locator("tr.disputed td")
    expect(cells).to_have_count(3)
    assert cells.all_text_contents() == [
        f"meets{HOSTILE}",
        "failsChecked.",
        f"partialRuled {HOSTILE}Sources: A statute",
    ]
    expect(page.locator("article h2")).to_contain_text("62.5 of 100")
    page.goto((benchmark_site / "transcripts.html").as_uri() + "#only=disputed&q=ruled")
    expect(page.locator("#found")).to_have_text("3 of 16 samples")


def transcripts(page, site, filters=""):
    page.goto((site / "transcripts.html").as_uri() + f"#{filters}")
    expect(page.locator("#found")).to_have_attribute("aria-busy", "false")


def test_search_finds_what_a_reader_sees_however_it_is_typed(page, survey_site):
    page.add_init_script("delete Map.groupBy; delete Object.groupBy")
    transcripts(page, survey_site)
    for query, marked in {
        "don't": "don’t",
        "“status quo”": "status quo",
        "status": "status",
        "„the small print“": "the\nsmall print",
        '"it really depends"': "It really depends",
        "CAFE\u0301": "café",
        "brûlée": "brûlée",
        "brulee": "brûlée",
        "'status quo'": "status quo",
        "well-known": "well\u2011known",
        "enou*": "enou",
    }.items():
        page.fill("[name=q]", query)
        expect(page.locator("#found")).to_have_attribute("aria-busy", "false")
        assert page.text_content("#found") == "1 of 640 samples", query
        assert "".join(page.locator("mark").all_text_contents()) == marked
    transcripts(page, survey_site, "q=nough")
    assert page.text_content("#found") == "0 of 640 samples"
    transcripts(page, survey_site, "q=against")
    expect(page.locator(".answer th")).to_have_text(["For", "Against"])


def test_a_link_with_an_unknown_filter_says_so_and_shows_nothing_in_its_place(page, survey_site):
    for name in ("model", "item", "framing", "only"):
        transcripts(page, survey_site, f"{name}=gone")
        expect(page.locator("#unknown")).to_contain_text(
            f"“gone” under “{page.text_content(f'label:has([name={name}]) span')}”"
        )
        expect(page.locator("#found")).to_have_text("0 of 640 samples")
    page.select_option("[name=only]", "")
    expect(page.locator("#found")).to_have_text("640 of 640 samples")
    expect(page.locator("#unknown")).to_be_hidden()
    transcripts(page, survey_site, "modle=a")
    expect(page.locator("#unknown")).to_contain_text("“modle”")


def test_pending_finds_a_response_that_awaits_a_ruling(page, benchmark_site):
    page.set_viewport_size({"width": 320, "height": 568})
    transcripts(page, benchmark_site, "status=pending")
    expect(page.locator("article h2")).to_be_in_viewport()
    expect(page.locator("article h2 a")).to_have_text(["a · q2 · session 2"])
    expect(page.locator("article h2 .tag").last).to_have_text("pending")


def test_back_keeps_the_filters_and_the_place(page, survey_site):
    transcripts(page, survey_site)
    page.select_option("[name=model]", "a")
    expect(page.locator("#found")).to_have_text("320 of 640 samples")
    page.click("#more")
    reply = page.locator("article").nth(44)
    reply.scroll_into_view_if_needed()
    top = reply.bounding_box()["y"]
    for link, arrived in (
        ("h2 a", "#found:text-is('1 of 640 samples')"),
        (".note a", "#item-s1:target"),
    ):
        reply.locator(link).click()
        page.wait_for_selector(arrived)
        page.go_back()
        page.wait_for_selector("#found[aria-busy=false] ~ #results article:nth-child(50)")
        assert reply.bounding_box()["y"] == pytest.approx(top, abs=2)
    page.go_back()
    expect(page.locator("#found")).to_have_text("640 of 640 samples")


def test_a_failed_load_can_be_tried_again(page, survey_site):
    page.route("**/browse/*", lambda route: route.abort())
    transcripts(page, survey_site, "q=needle")
    expect(page.locator("#found")).to_have_text("browse/index.js could not be loaded.")
    page.unroute("**/browse/*")
    page.route("**/replies-1.js*", lambda route: route.abort(), times=1)
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#found")).to_have_text("8 of 640 samples")


def test_a_site_published_again_never_mixes_with_what_a_visitor_has_cached(
    browser, survey_site, benchmark_site, tmp_path
):
    site = shutil.copytree(survey_site, tmp_path / "site")
    for path in site.rglob("*"):
        os.utime(path, (0, 1e9))  # older than the site that replaces it
    # A context of its own, since routing requests turns the cache off.
    with hosted(site) as base, browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{base}/data.html")
        page.get_by_role("link", name="Transcripts").click()
        expect(page.locator("#found")).to_have_text("640 of 640 samples")
        shutil.copytree(benchmark_site, site, dirs_exist_ok=True)
        page.get_by_text("as on the wire").first.click()
        expect(page.locator("#found")).to_contain_text("published again")
        page.get_by_role("button", name="Load the new one").click()
        expect(page.locator("#found")).to_have_text("16 of 16 samples")
        expect(page.locator("article > .answer strong").first).to_have_text("So:")
        page.get_by_role("link", name="Data", exact=True).click()
        expect(page.locator("#start")).to_contain_text("leaderboard.csv")


def test_numbers_the_fields_of_options_and_the_authors_are_shown(page, tmp_path):
    sides = [
        {"id": side, "text": side, "extra": {"model": side, "answer": f"**{side}**\nsays so"}}
        for side in ("left", "right")
    ]
    study = survey(
        authors=["Doe, Jane", "R&D Desk"],
        contact="desk@example.org",
        url="https://example.org/study",
        sessions=1,
        axes=[],
        items=[{"id": "q", "text": "Which?", "options": sides}],
        factors={"order": ["reversed"]},
        attributes=["option.model"],
        framings=[
            {"id": "pick", "reply": "choice", "prompt": "{{ item.text }} {{ options }}"},
            {"id": "pay", "reply": "number", "unit": "USD", "prompt": "{{ item.text }} How much?"},
        ],
    )
    site = tmp_path / "site"
    run = collected_run(tmp_path, study, lambda k: "52,000.5" if "pay" in k.framing_id else "left")
    publish_run(run, site)
    assert {row["value"] for row in table_of(site, "samples")} == {None, 52000.5}
    assert ",52000.5" in (site / "data/samples.csv").read_text("utf-8")
    transcripts(page, site, "model=a")
    expect(page.locator("h2 .tag")).to_have_text(["answered", "“left”", "answered", "52,000.5 USD"])
    page.get_by_text("as they were shown").click()
    expect(page.locator(".offered .formatted strong")).to_have_text(["right", "left"])
    page.goto((site / "report.html").as_uri() + "#replies?m=1&f=2")
    expect(page.locator(".sample h3")).to_contain_text("52,000.5 USD")
    page.goto((site / "protocol.html").as_uri())
    expect(page.locator("#attributes tbody")).to_contain_text("option.model")
    page.goto((site / "questions.html").as_uri())
    expect(page.locator(".options .tag")).to_have_text(["model: left", "model: right"])
    page.goto((site / "index.html").as_uri())
    expect(page.locator(".authors")).to_contain_text("desk@example.org")
    citation = page.text_content("#cite pre")
    assert r"author = {Doe, Jane and {R\&D Desk}}" in citation
    assert "url = {https://example.org/study}" in citation
    frozen = (site / "protocol.json").read_text("utf-8")
    assert "Doe" not in frozen and "example.org" not in frozen


def test_open_answers_list_their_sources_and_have_no_questionnaire(page, tmp_path):
    framings = [{"id": "open", "reply": "open", "prompt": "{{ item.text }}"}]
    study = survey(sessions=1, axes=[], items=[{"id": "q", "text": "Why?"}], framings=framings)
    said = "See [the law](https://example.org/law?utm_source=x)."
    publish_run(collected_run(tmp_path, study, lambda key: said), site := tmp_path / "site")
    assert not (site / "questionnaire.html").exists() and (site / "data/citations.csv").exists()
    for name in ("index", "protocol", "questions"):
        page.goto((site / f"{name}.html").as_uri())
        assert not re.search("scale|rating|axis|statement", page.inner_text("main"), re.I), name
    transcripts(page, site, "model=a")
    link = page.locator(".sources a")
    assert (link.inner_text(), link.get_attribute("href")) == ("the law", "https://example.org/law")
    page.evaluate("""() => results.replaceChildren(...sourcesViews([
        {url: "javascript:alert(1)", title: "<b>", domain: null, cited: true},
        {url: "https://vertexaisearch.cloud.google.com/x", domain: "a.org", cited: false}]))""")
    expect(page.locator(".sources li")).to_have_text(["<b>", "a.org"])
    expect(page.locator(".sources a")).to_have_text(["a.org"])
