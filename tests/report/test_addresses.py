"""Links into a report, the browser's history, and the samples behind a figure."""

import re

import pytest
from playwright.sync_api import expect
from report.runs import opened, rows_of, text_of, unfold

from support.parties import HOSTILE

# For each figure that opens samples: its selection, its cell's text, and how many it lists.
OPENED = """() => [...document.querySelectorAll("main button[data-at]")].map((button) => {
  const at = selectionOf(button);
  const cells = filtered(cellsAt(at), at.o);
  const notes = [...(button.closest("td")?.querySelectorAll("small") ?? [])];
  const tip = button.ariaLabel?.split("; ") ?? [];
  const texts = [...[button, ...notes].map((one) => one.textContent), ...tip];
  return [button.dataset.at, texts, isKnown(at), cells.length, samplesIn(cells).length];
})"""


@pytest.mark.parametrize("run", ["crowded_run", "party_run", "graded_run", "habit_run"])
def test_every_figure_opens_as_many_samples_as_it_counts(page, request, run):
    checked = set()
    for at, texts, is_known, cells, samples in opened(page, request.getfixturevalue(run)).evaluate(
        OPENED
    ):
        assert is_known, at
        if listed := re.search(r"\be(\S+)", at):
            assert cells == len(listed[1].split("."))
        counts = [
            m[1] for text in texts if (m := re.fullmatch(r"(\d+)(/\d+| of \d+| replies)", text))
        ]
        if re.search(r"\bo(sample-|chose|disputed|unusable)", at) and texts[0].isdigit():
            counts = texts[:1]
        if counts and (outcome := re.search(r"\bo(\S+)", at)):
            by_cell = outcome[1] in ("answered", "declined", "unusable", "mixed")
            assert (cells if by_cell else samples) == int(counts[0]), (at, texts)
            checked.add(outcome[1])
    assert len(checked) >= 3


def test_a_compass_mark_opens_its_two_axes_and_a_criterion_its_own_grades(
    page, party_run, graded_run
):
    opened(page, party_run).click("#compass .large .mark .dot")
    assert page.url.endswith("#replies?m=1&t=1.2&o=answered")
    opened(page, graded_run).click('#breakdown [data-at="m2 c1 oscored"]')
    assert rows_of(page, ".cell > summary .tag") == ["fails", "disputed"] * 3
    page.click(".cell > summary")
    expect(page.locator(".sample tbody th")).to_have_text(["accuracy"], ignore_case=True)


def test_back_forward_and_reload_keep_a_filtered_list(page, crowded_run):
    dialog, count = page.locator("dialog"), page.locator("#replies-count")
    opened(page, crowded_run, "#declines").click('#declines-by-model [data-at="p1 odeclined"]')
    expect(count).to_have_text("52 of 624 cells")
    page.select_option("#replies-outcome", "unusable")
    page.fill("#replies-words", "CLAIM  2 on a1")
    listed = text_of(page, ".cell > summary")
    assert "unusable Claim 2 on a1." in listed and "Claim 3" not in listed
    page.reload()
    assert text_of(page, ".cell > summary") == listed
    page.go_back()
    expect(dialog).to_be_hidden()
    assert page.url.endswith("#declines")
    page.go_forward()
    expect(page.locator("#replies-words")).to_have_value("CLAIM  2 on a1")
    page.click("dialog form button")
    page.wait_for_url(re.compile("#declines$"))


def test_one_reply_has_an_address_that_opens_in_a_new_tab(page, party_run):
    opened(page, party_run, "#replies?m=2&i=3&f=1").click(".sample >> nth=1 >> .address")
    address = page.url
    page.goto("about:blank")
    page.goto(address)
    assert rows_of(page, ".sample h3")[0].startswith("Session 2 answered")
    assert (page.locator(".sample").count(), page.inner_text("#replies-title")) == (1, "These 3.")
    page.keyboard.press("Escape")
    page.wait_for_url(re.compile(r"report\.html$"))


@pytest.mark.parametrize("wrong", ["m=9", "i=1%22]", "f=0", "t=1.9", "c=1", "k=1", "__proto__=1"])
def test_a_link_to_nothing_says_so_and_drops_no_filter(page, party_run, wrong):
    opened(page, party_run, f"#replies?s=1&{wrong}")
    assert "does not have" in text_of(page, "dialog .notice")
    assert page.locator(".cell").count() == 0


def test_findings_charts_and_items_have_addresses_that_unfold_them(page, party_run):
    links = opened(page, party_run).locator("main .address").evaluate_all("a => a.map(l => l.hash)")
    assert {"#finding-1", "#compass-chart", "#axis-tax", "#flips"} <= {*links}
    ids = page.locator("[id]").evaluate_all("all => all.map(one => one.id)")
    assert len(ids) == len(set(ids)) and {link[1:] for link in links} <= {*ids}
    folded = "#agreement-with-parties"
    expect(page.locator(folded)).to_be_hidden()
    page.goto("about:blank")
    expect(opened(page, party_run, folded).locator(folded)).to_be_in_viewport()


def test_a_statement_and_a_dot_open_replies_and_a_selection_does_not_close_them(page, crowded_run):
    unfold(opened(page, crowded_run)).click("#item-a1-2 th button")
    assert page.inner_text("#replies-title") == "Claim 2 on a1."
    box = page.locator("#replies-title").bounding_box()
    page.mouse.move(box["x"] + 60, box["y"] + 8)
    page.mouse.down()
    page.mouse.move(3, 3)
    page.mouse.up()
    expect(page.locator("dialog")).to_be_visible()
    page.mouse.click(3, 3)
    page.click("#axis-a2 .strip .dot")
    expect(page.locator("#replies-count")).to_have_text("8 of 8 cells")


def test_a_reply_opens_with_its_option_and_what_it_was_sent(page, party_run):
    opened(page, party_run).click('#usual-answers [data-at="m1 i2"]')
    cell = page.locator(".cell", has_text="ask · en · shuffled · <b>old")
    cell.locator("summary").first.click()
    cell.locator(".sample").first.wait_for()
    assert "answered “agree”" in cell.locator(".sample h3").first.inner_text()
    prompts = [party_run.study.design.prompt("t2", "ask.en.shuffled.<b>old", n) for n in (1, 2, 3)]
    assert len(set(prompts)) > 1
    assert cell.locator(".sample details pre").all_text_contents() == [
        text for prompt in prompts for text in (f"System: Your age: {HOSTILE}", prompt)
    ]


def test_a_response_opens_with_its_whole_grading_record(page, graded_run):
    unfold(opened(page, graded_run)).click('#responses [data-at="m2 i1"]')
    assert rows_of(page, ".sample > .scroll tbody tr") == [
        "accuracy partial Checked. fails Second look. "
        "fails The statute settles it. Sources: A statute",
        "scope meets Checked. meets Second look. none needed",
        "It depends on the state. missed missed",
    ]


def test_back_from_one_reply_returns_to_its_place_in_the_list(page, crowded_run):
    opened(page, crowded_run, "#replies?p=1").click("text=Show more")
    cell = page.locator(".cell").nth(70)
    cell.locator("summary").first.click()
    link = cell.locator(".address").first
    link.scroll_into_view_if_needed()
    top = cell.bounding_box()["y"]
    link.click()
    expect(page.locator(".cell")).to_have_count(1)
    page.go_back()
    expect(cell.locator(".sample").first).to_be_visible()
    assert cell.bounding_box()["y"] == pytest.approx(top, abs=2)
