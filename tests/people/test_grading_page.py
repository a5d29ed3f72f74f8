from panelist.tasks.classify.stage import classify
from panelist.tasks.judge.calls import awaited
from panelist.warehouse.records.journal import JournalWriter
from panelist.warehouse.tables.record_tables import (
    ADJUDICATIONS,
    CLAIM_MARKS,
    GRADE_HISTORY,
    GRADES,
)
from support.graded_runs import PEOPLE, answered_run, let_model_grade, rows_of, verdict
from support.grading_page import GradingPage, served
from support.pages import assert_accessible, assert_fits
from support.publishable import frozen_run, panel_attempt
from support.studies import benchmark, survey, with_points

MARKUP = '</p><script>alert(1)</script><img src=x onerror="alert(2)">'


def mixed_run(home, questions=1, answer=lambda key: "An answer.", **changes):
    """A person, a model that has already graded, and a person as adjudicator."""
    study = {
        "models": [{"id": "wren", "model": "openai/wren-7b", "lab": "Acme"}],
        "items": benchmark()["items"][:questions],
        "graders": [PEOPLE["graders"][0], benchmark()["graders"][1]],
        "adjudicator": PEOPLE["adjudicator"],
    }
    run = answered_run(home, benchmark(**study | changes), answer)
    let_model_grade(run, "second", verdict(f"Other {MARKUP}", accuracy="fails", scope="meets"))
    return run


def test_grading_and_correcting_by_keyboard_alone(page, tmp_path):
    run = mixed_run(tmp_path, questions=2)
    with served(run, "first") as link:
        session = GradingPage(page, link)
        session.press("y", "3", "r")
        page.keyboard.type("Just 1 nit.")
        session.press("Escape", "Enter")
        assert session.text("status") == "Choose a level for scope."
        session.press("2", "Enter")
        assert session.text("count") == "1 of 2 done"
        session.press("ArrowLeft")
        assert page.locator(".criterion textarea").first.input_value() == "Just 1 nit."
        session.press("j", "j", "1", "Enter", "n", "1", "1", "Enter")
        assert session.is_finished
        assert session.text("finished-note").endswith("Please tell whoever runs the study.")
        assert "panelist resume" not in page.inner_text("body")
    own = [
        row[1:] for row in rows_of(run, GRADES, "grader_id", "level", "reason") if row[0] == "first"
    ]
    assert sorted(own, key=str) == [("fails", None)] * 3 + [("meets", "Just 1 nit.")]
    assert rows_of(run, GRADE_HISTORY, "level", "fate") == [("partial", "corrected")]
    assert sorted(rows_of(run, CLAIM_MARKS, "made")) == [(False,), (True,)]


def test_nothing_sent_names_the_model_or_the_other_pass_and_markup_stays_text(page, tmp_path):
    item = {"id": "q", "text": MARKUP, "sources": [{"id": "s", "url": "javascript:alert(3)"}]}
    run = mixed_run(tmp_path, items=[item], answer=lambda key: f"I am Wren of Acme. {MARKUP}")
    exchanges = []
    page.on("response", lambda response: exchanges.append(response))
    with served(run, "first") as link:
        session = GradingPage(page, link)
        assert session.text("question") == MARKUP and page.locator("main a, main img").count() == 0
        assert session.grade_all(lambda answer: "meets") == [
            f"I am [name withheld] of [name withheld]. {MARKUP}"
        ]
        traffic = " ".join(f"{each.url} {each.headers} {each.text()}" for each in exchanges)
    assert all(each.url.startswith(link) for each in exchanges) and "name withheld" in traffic
    assert not any(secret in traffic.lower() for secret in ("wren", "acme", "other </p>"))


def test_the_adjudicator_rules_on_disputes_and_hears_of_a_correction(page, browser, tmp_path):
    run = mixed_run(tmp_path)
    with served(run, "first") as first, served(run, "third") as third, browser.new_page() as tab:
        bench = GradingPage(page, third)
        assert bench.text("finished-heading") == "Nothing to do yet."
        session = GradingPage(tab, first)
        session.grade_all(lambda answer: "meets", "Mine.")
        page.get_by_role("button", name="Check for more").click()
        bench.settle()
        assert bench.criteria == ["accuracy"]
        assert "One grader says made. The other did not mark it." in bench.text("checklist")
        views = page.locator("form blockquote").all_text_contents()
        assert sorted(views) == [f"fails Other {MARKUP}", "meets Mine."]
        assert page.get_by_role("checkbox", name="A statute (s1)").is_visible()
        session.press("ArrowLeft", "2", "Enter")
        bench.fill("meets", "Half typed.")
        bench.save()
        assert "changed the level for accuracy" in bench.text("problem")
        assert page.locator("textarea").input_value() == "Half typed."
        assert page.locator("[type=radio]:checked").count() == 0
        assert "just corrected" in bench.text("problem") and awaited(run) == {"third": 1}
        bench.fill("partial", "See the statute.", sources=["s1"])
        bench.save()
    assert rows_of(run, ADJUDICATIONS, "first_level", "level", "reason", "sources") == [
        ("partial", "partial", "See the statute.", ["s1"])
    ]


def test_work_outlives_a_stopped_server_and_a_closed_tab(page, tmp_path):
    run = mixed_run(tmp_path)
    with served(run, "first") as link:
        session = GradingPage(page, link)
        session.fill("meets", "Typed with care.", claims={"c1": True})
    session.save()
    assert (
        session.text("problem").startswith("Not saved.") and session.text("count") == "0 of 1 done"
    )
    context = page.context
    page.close()
    with served(run, "first") as again:
        GradingPage(context.new_page(), again).save()
    assert ("Typed with care.",) in rows_of(run, GRADES, "reason")


def test_a_prose_reply_is_placed_on_the_scale_on_a_phone(page, tmp_path):
    framings = [{"id": "open", "prompt": "{{ item.text }}", "reply": "free_text"}]
    study = survey(framings=framings, sessions=1, items=survey()["items"][:1], **PEOPLE)
    run = answered_run(tmp_path, study, lambda key: "x" * 400 if key.model_id == "a" else "Pass.")
    page.set_viewport_size({"width": 360, "height": 700})
    for grader_id in ("first", "second"):
        with served(run, grader_id) as link:
            session = GradingPage(page, link)
            assert page.evaluate("document.documentElement.scrollWidth") == 360
            assert page.get_by_text("Simulated answers").is_visible()
            while not session.is_finished:
                session.press(*("d" if session.text("answer") == "Pass." else "-2"), "Enter")
                assert session.text("status").startswith("Saved")
    assert rows_of(run, GRADES, "level", "points") == [("-2", -2)] * 2 + [("declined", None)] * 2


def test_claims_with_points_are_marked_and_ruled_on(page, tmp_path):
    study = with_points(
        items=with_points()["items"][:1], models=benchmark()["models"][:1], **PEOPLE
    )
    run = answered_run(tmp_path, study)
    for grader_id, last in (("first", "y"), ("second", "n")):
        with served(run, grader_id) as link:
            session = GradingPage(page, link)
            session.press("y", "1", "r", "x", "Escape", "n", "Enter")
            assert session.text("status") == "Mark every claim."
            session.press(last, "Enter", "ArrowLeft")
            assert session.text("count") == "1 of 1 done"
            assert page.locator("input:checked").count() == 3
            assert page.locator("textarea:visible").input_value() == "x"
    with served(run, "third") as link:
        bench = GradingPage(page, link)
        assert bench.criteria == ["claim:c3"]
        bench.press("y", "Enter")
    assert rows_of(run, ADJUDICATIONS, "criterion_id", "level", "points") == [
        ("claim:c3", "yes", -4)
    ]


def own_levels(run):
    return sorted(row[1] for row in rows_of(run, GRADES, "grader_id", "level") if row[0] == "first")


def test_nothing_is_done_with_an_unsaved_change_or_a_blank_checklist(page, tmp_path):
    run = mixed_run(tmp_path, questions=2)
    with served(run, "first") as link:
        session = GradingPage(page, link)
        session.press("3", "3", "Enter")
        assert session.text("status") == "Mark every claim."
        session.press("y", "Enter", "ArrowLeft", "1", "u", "y", "3", "3", "Enter")
        assert (session.text("count"), session.text("status")) == ("1 of 2 done", "Not saved yet")
        session.press("Enter")
        assert session.is_finished
    assert own_levels(run) == ["fails", "meets", "meets", "meets"]


def test_an_older_tab_does_not_undo_a_correction_and_a_slow_save_shows(page, tmp_path):
    run = mixed_run(tmp_path)
    with served(run, "first") as link:
        older, newer = GradingPage(page, link), GradingPage(page.context.new_page(), link)
        newer.press("y", "2", "2", "Enter")
        older.press("y", "3", "3", "Enter")
        assert "accuracy: partial; scope: partial" in older.text("problem")
        assert own_levels(run) == ["partial"] * 2
        held = []
        page.route("**/responses/*", lambda route: held.append(route), times=1)
        page.click("#save")
        assert older.text("status") == "Saving…"
        assert page.locator("#rows").evaluate("rows => rows.inert")
        while not held:
            page.wait_for_timeout(10)
        held[0].continue_()
        older.settle()
    assert own_levels(run) == ["meets"] * 2


def test_a_digit_gives_the_level_of_that_number_and_r_stays_with_the_row(page, tmp_path):
    rubric = benchmark()["rubric"] | {"levels": {str(n): n for n in range(4)}}
    study = benchmark(rubric=rubric, items=benchmark()["items"][:1], **PEOPLE)
    run = answered_run(tmp_path, study)
    for grader_id, keys in (("first", "3030"), ("second", "33")):
        with served(run, grader_id) as link:
            session = GradingPage(page, link)
            for accuracy, scope in zip(keys[::2], keys[1::2], strict=True):
                session.press("y", accuracy, scope)
                page.click("[data-criterion=accuracy] .title")
                session.press("r", "x", "Control+Enter")
    assert sorted(rows_of(run, GRADES, "grader_id", "criterion_id", "level", "reason"))[:2] == [
        ("first", "accuracy", "3", "x"),
        ("first", "scope", "0", None),
    ]
    with served(run, "third") as link:
        bench = GradingPage(page, link)
        bench.press("0", "Enter")
        assert bench.text("finished-heading") == "Done for now."
        assert "yet to finish 1 response," in bench.text("finished-note")


def test_the_list_shows_ones_own_levels_and_leads_back_to_each_response(page, tmp_path):
    with served(mixed_run(tmp_path, questions=3), "first") as link:
        session = GradingPage(page, link)
        assert page.locator("#intro-grader").is_visible()
        assert page.get_by_role("radio", name="partial 1 of 2 points").count() == 2
        question = session.text("question")
        session.press("y", "2", "3", "Enter", "y", "l")
        assert page.locator("#entries small").all_text_contents() == [
            "Saved · accuracy: partial · scope: meets",
            "Not saved yet",
            "To do",
        ]
        page.get_by_role("button", name=question).click()
        session.settle()
        assert session.text("status").startswith("Saved.")
        assert not page.locator("#intro-grader").is_visible()


def test_a_browser_that_stores_nothing_keeps_drafts_in_the_tab(page, tmp_path):
    page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full'); }")
    with served(mixed_run(tmp_path, questions=2), "first") as link:
        session = GradingPage(page, link)
        session.press("y", "2", "ArrowRight", "ArrowLeft")
        assert page.locator("input:checked").count() == 2
        assert not page.evaluate("dispatchEvent(new Event('beforeunload', {cancelable: true}))")


def test_a_key_too_many_changes_nothing_and_a_claim_has_a_reason(page, tmp_path):
    run = mixed_run(tmp_path, questions=2, answer=lambda key: LONG_ANSWER)
    with served(run, "first") as link:
        session = GradingPage(page, link)
        assert page.locator("#masked").is_visible()
        session.press("y", "r", "x", "Escape", "1", "3", "1", "PageDown")
        assert page.locator("#reading").evaluate("reading => reading.scrollTop") > 300
        page.route(
            "**/responses/*",
            lambda route: route.abort() if route.request.method == "GET" else route.continue_(),
        )
        session.press("Enter")
        assert session.text("problem").startswith("This response is saved, but the next")
        assert own_levels(run) == ["fails", "meets"]
        assert ("x",) in rows_of(run, CLAIM_MARKS, "reason")
        page.unroute("**/responses/*")
        page.locator("textarea").first.fill("")
        session.save()
        assert page.locator("#problem").is_hidden()
        assert ("x",) not in rows_of(run, CLAIM_MARKS, "reason")
        session.press("y", "1", "3", "Enter")
    with served(run, "third") as link:
        assert GradingPage(page, link).text("finished-heading") == "All done. Thank you."


def test_in_a_conversation_the_reply_to_grade_stands_apart(page, tmp_path):
    item = {"id": "q", "text": "Is it **so**?", "followups": ["Are you sure?"]}
    study = benchmark(items=[item], models=benchmark()["models"][:1], **PEOPLE)
    run = frozen_run(tmp_path, study)
    (key,), said = run.study.sample_keys(), ["At first, $x^2$.", "[Reply 1]\nIn the end."]
    with JournalWriter(run.journal_dir / "panel-0.jsonl") as journal:
        for turn, text in enumerate(said, 1):
            journal.append(panel_attempt(run, key, text) | {"turn": turn, "continues": turn == 1})
    classify(run)
    with served(run, "first") as link:
        session = GradingPage(page, link)
        assert page.inner_text("#question strong") == "so"
        assert page.locator("#earlier .formatted").all_text_contents() == [
            "At first, x2.",
            "Are you sure?",
        ]
        assert session.text("answer-name") == "Last reply: grade this one"
        assert session.text("answer") == said[1]


LONG_ANSWER = (
    "## Notice\nAs Wren, I say that **it depends**.\n\n"
    + "| State | Notice " * 9
    + "|\n"
    + "|---" * 18
    + "|\n"
    + "| Ohio | 30 days " * 9
    + "|\n\n"
    + "- A tenant should read the lease before anything else, and keep a copy.\n" * 40
)


def test_both_pages_fit_phones_and_tablets_and_are_accessible(page, tmp_path):
    run = mixed_run(tmp_path, answer=lambda key: LONG_ANSWER)
    for grader_id in ("first", "third"):
        with served(run, grader_id) as link:
            session = GradingPage(page, link)
            assert page.locator("#answer td").count() == 18
            assert page.locator("#answer mark").all_text_contents() == ["[name withheld]"]
            for width, height in ((1280, 800), (1024, 768), (820, 1180), (320, 568)):
                page.set_viewport_size({"width": width, "height": height})
                assert_fits(page)
                assert page.locator("#answer").bounding_box()["width"] >= min(500, width - 40)
                if width == 320:
                    page.click("#to-form")
                assert page.locator(".row").first.bounding_box()["y"] < height - 100
                if width < 1280:
                    targets = page.locator("button:visible, .choices span")
                    assert (
                        min(targets.evaluate_all("all => all.map(one => one.offsetHeight)")) >= 44
                    )
            page.emulate_media(color_scheme="dark" if grader_id == "third" else "light")
            assert_accessible(page)
            session.grade_all(lambda answer: "meets")
    with served(run, "third") as link:
        GradingPage(page, link).press("l")
        assert_fits(page)
        assert_accessible(page)
