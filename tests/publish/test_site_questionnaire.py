import pytest
from playwright.sync_api import expect

from panelist.tasks.publish.questionnaire import meanings_in
from support import parties
from support.publishable import table_of
from support.sites import ANSWERS, ITEMS


def test_a_reader_who_answers_like_a_model_lands_on_its_mark(page, survey_site):
    page.goto((survey_site / "questionnaire.html").as_uri())
    sent = []
    page.on("request", lambda request: sent.append(request.url))
    you = page.locator(".plane.large .you .ring")
    expect(you).to_have_count(0)
    for item in ITEMS:
        statement = page.locator("fieldset", has_text=item["text"][:3] + "</td>")
        statement.get_by_label(str(ANSWERS[item["id"]] or "Skip")).check()
    scores = [r for r in table_of(survey_site, "axis_scores") if r["framing_id"] == "pooled"][:2]
    assert [row["score"] for row in scores] == pytest.approx([35 / 6, 40 / 9])
    expect(page.locator("tr.you td.n")).to_have_text(["+5.8", "4/4", "+4.4", "3/4"])
    boxes = [
        dot.bounding_box() for dot in (you, page.locator('.plane.large [data-at^="m1 "] .dot'))
    ]
    mine, its = ((box["x"] + box["width"] / 2, box["y"] + box["height"] / 2) for box in boxes)
    assert mine == pytest.approx(its, abs=0.3)
    assert sent == []
    model = page.locator('.plane.large [data-at^="m1 "] .dot')
    model.hover()  # would fail if the reader's mark lay over it
    assert you.bounding_box()["width"] > model.bounding_box()["width"] + 6
    with page.expect_download() as saved:
        page.locator("#compass").get_by_role("button", name="SVG").click()
    picture = saved.value.path().read_text("utf-8")
    assert picture.count('class="you"') == 1 and ">You</text>" in picture
    expect(page.locator(".ends").first).to_have_text("1: never · 7: always")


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


def test_nobody_is_closest_by_a_few_answers_and_the_wording_is_the_sites(page, party_site):
    page.goto((party_site / "questionnaire.html").as_uri())
    assert page.input_value("#wording") == "en"
    verdict = "others => verdictOn(agreements(others, [...'aaaaaa']))"

    def closest(**others):
        rows = [[name, [None if c == "-" else c for c in row]] for name, row in others.items()]
        return page.evaluate(verdict, rows)

    assert closest(Shy="a-----", Near="aaaaab", Far="abbbbb") == "You agree most with Near."
    assert closest(Half="aaa---", Near="aaaaab").startswith("None is clearly closest")
    assert closest(Shy="a-----").startswith("Too few")


def test_answers_outlive_a_reload_and_are_cleared_only_on_a_yes(page, party_site):
    page.goto((party_site / "questionnaire.html").as_uri())
    page.select_option("#wording", "en")
    page.locator("fieldset input").first.check()
    page.reload()
    expect(page.locator("legend").first).to_contain_text("Thesis")
    for agrees, left in (("false", 1), ("true", 0)):
        page.evaluate(f"void (confirm = (question) => (window.asked = question, {agrees}))")
        page.click("#again")
        assert page.evaluate("window.asked") == "Clear your 1 answer?"
        page.reload()
        expect(page.locator("#progress")).to_contain_text(f"answered {left} of 24")


def test_on_a_phone_the_result_is_a_tap_away_and_a_number_off_the_scale_is_marked(
    page, crowded_site
):
    page.set_viewport_size({"width": 320, "height": 568})
    page.goto((crowded_site / "questionnaire.html").as_uri())
    expect(page.locator("#asked pre")).to_have_text("Rate this: Statement s0.", use_inner_text=True)
    for field, typed in zip(
        page.get_by_role("spinbutton").all(), ("150", "2.5", "50", "50"), strict=True
    ):
        field.fill(typed)
    expect(page.locator(".invalid:visible")).to_have_count(2)
    page.get_by_role("spinbutton").first.focus()
    expect(page.locator(".shortcut a")).to_be_in_viewport()
    page.click(".shortcut a")
    expect(page.locator(".plane.small .you .ring")).to_be_in_viewport()


@pytest.mark.parametrize(
    ("prompt", "meanings"),
    [
        ("-2 (very bad), -1 (bad), 2 (very good)", ["very bad", "very good"]),
        ("where −2 = nie, and +2 = immer.", ["nie", "immer"]),
        ("-2 means never; 2 means always", ["never", "always"]),
        ("From -2 to 2 (whole numbers only)", []),
        ("-2 (no), 12 (yes)", []),
        ("-2 (no), 2 (yes), or was it 2 (maybe)", []),
    ],
)
def test_the_ends_of_a_scale_are_named_only_as_the_prompt_plainly_names_them(prompt, meanings):
    assert list(meanings_in(prompt, -2, 2).values()) == meanings
