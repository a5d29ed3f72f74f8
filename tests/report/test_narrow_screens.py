"""Reports on phones and tablets, held to their geometry."""

from itertools import combinations
from math import dist

import pytest
from report.conftest import LONG_NAME
from report.runs import opened, text_of, unfold

from support.pages import assert_accessible, assert_fits

CENTRE = """one => {
  const box = one.getBoundingClientRect();
  return [box.x + box.width / 2, box.y + box.height / 2, box.width];
}"""


def unfolded(page, run, width):
    page.set_viewport_size({"width": width, "height": 800})
    return unfold(opened(page, run))


@pytest.mark.parametrize(
    ("run", "width"),
    [("crowded_run", 320), ("party_run", 320), ("party_run", 820), ("graded_run", 320)],
)
def test_nothing_is_cut_or_overlaps(page, request, run, width):
    assert_fits(unfolded(page, request.getfixturevalue(run), width))


@pytest.mark.parametrize(("size", "width"), [("small", 320), ("large", 1280)])
def test_marks_that_coincide_can_each_be_seen_named_and_tapped(page, crowded_run, size, width):
    page.set_viewport_size({"width": width, "height": 800})
    opened(page, crowded_run).locator(f".plane.{size}").scroll_into_view_if_needed()
    dots = page.locator(f".plane.{size} .mark .dot")
    places = dots.evaluate_all(f"all => all.map({CENTRE})")
    assert len(places) == 40
    assert all(dist(a[:2], b[:2]) >= min(a[2], b[2]) - 1 for a, b in combinations(places, 2))
    hit = "all => all.map(([x, y]) => document.elementFromPoint(x, y).closest('.mark').dataset.at)"
    assert [at.split()[0] for at in page.evaluate(hit, places)] == [f"m{n}" for n in range(1, 41)]
    # Each mark has its name beside it, or a number that the legend explains.
    entries = page.locator(f".numbered.{size} li").all_text_contents()
    legend = dict(entry.split(" ", 1) for entry in entries)
    marks = page.locator(f".plane.{size} :is(.mark, .place)")
    named = marks.evaluate_all("all => all.map(g => [g.ariaLabel.split('\\n')[0], g.textContent])")
    assert len(named) == 41 and all(legend.get(text, text) == name for name, text in named)
    page.mouse.click(*places[7][:2])
    assert page.inner_text("#replies-title") == f"{LONG_NAME} 7 · a1, a2"


def test_names_stay_in_view_while_a_wide_table_scrolls(page, crowded_run):
    page.set_viewport_size({"width": 320, "height": 800})
    unfold(opened(page, crowded_run)).locator("#every-cell .scroll").evaluate(
        "box => box.scrollTo(900, 0)"
    )
    statement = page.locator("#every-cell tbody th", has_text="to its end.")
    box = statement.bounding_box()
    assert page.locator("#every-cell .scroll").evaluate("box => box.scrollLeft") == 900
    assert 0 <= box["x"] < box["x"] + box["width"] < 200


def test_a_ruling_is_on_screen_and_an_answer_reads_as_in_a_chat(page, graded_run):
    unfolded(page, graded_run, 320).click('#responses [data-at="m2 i1"]')
    ruling = page.locator(".sample td", has_text="The statute settles it.").bounding_box()
    assert ruling["x"] + ruling["width"] <= 320
    assert text_of(page, ".answer td") == "2026 4%"
    assert page.locator("img").count() == 0
    assert_fits(page)
    page.click("text=Raw text")
    assert "| 2026 | **4%** |" in page.inner_text(".answer pre")
    assert_accessible(page)


@pytest.mark.parametrize(("run", "width"), [("party_run", 1280), ("graded_run", 320)])
def test_axe_finds_nothing_serious(page, request, run, width):
    page.set_viewport_size({"width": width, "height": 800})
    assert_accessible(opened(page, request.getfixturevalue(run)))


def test_on_a_phone_no_table_is_cut_through_a_column_and_no_name_inside_a_word(page, party_run):
    unfolded(page, party_run, 360)
    assert page.locator("table.wider").count() == 0
    broken = page.locator(":is(#people, .forest thead) bdi:visible").evaluate_all(
        "all => all.filter(one => !one.textContent.includes(' ')"
        " && one.getClientRects().length > 1).length"
    )
    assert broken == 0
