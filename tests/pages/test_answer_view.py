import hashlib
import re

import pytest

from panelist.tasks.report.pages import asset
from support.pages import assert_accessible, assert_fits

VENDORED = "vendor/markdown-it.umd.min.js"
ANSWER = f"""# Costs
One line
and the **next** one.

| Plan | {" | ".join(f"Year{n}" for n in range(12))} |
|---|{"--:|" * 12}
| Basic |{" 1,200 |" * 12}

3. third
4. fourth

```python
print({"x" * 200!r})
```"""


def show(page, text, marked=None):
    styles = asset("styles/base.css", "styles/tables.css", "styles/markdown.css")
    script = asset(VENDORED, "scripts/markdown.js")
    page.set_content(
        f"<!doctype html><html lang=en><title>Answer</title><style>{styles}</style>"
        f"<script>{script}</script><main></main>"
    )
    page.evaluate(
        """([text, marked]) => document.querySelector("main").append(answerView(
            text, {raw: "Raw", formatted: "Formatted"}, marked && new RegExp(marked)))""",
        [text, marked],
    )
    return page.locator(".answer")


def test_the_library_is_the_makers_build_and_can_stand_inside_a_script_element():
    source = str(asset(VENDORED))
    assert hashlib.sha256(source.encode()).hexdigest().startswith("391f2aa638e75e6c")
    assert not re.search("</?script", source, re.IGNORECASE)


def test_an_answer_reads_as_in_a_chat_window_and_raw_on_a_click(page):
    page.set_viewport_size({"width": 320, "height": 700})
    view = show(page, ANSWER)
    assert view.locator("td").all_text_contents() == ["Basic"] + ["1,200"] * 12
    assert view.locator("ol").get_attribute("start") == "3"
    assert view.locator("p").nth(1).inner_text() == "One line\nand the next one."
    assert page.get_by_role("heading").count() == 0
    assert_fits(page)
    page.get_by_role("button", name="Raw").click()
    assert view.locator("pre").text_content() == ANSWER
    page.get_by_role("button", name="Formatted").click()
    assert view.locator("strong").text_content() == "next"
    assert_accessible(page)


def test_markup_images_and_links_stay_text(page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    pieces = ["<img src=x onerror=alert(1)>", "[a](javascript:alert(2))", "[1]: notes.html"]
    links = '![chart](chart.png) [law](law.html "<b>")'
    view = show(page, "\n\n".join([*pieces, links]))
    assert view.locator("p").all_text_contents() == [
        *pieces,
        "!chart (chart.png) law (law.html <b>)",
    ]
    assert view.locator("a, img, b").count() == 0 and requests == []


def test_json_shows_as_code_with_its_letters_and_every_digit(page):
    view = show(page, r'{"a": "Caf\u00e9 *x* \\u00e9", "n": 12345678901234567890}')
    assert view.locator("pre").text_content() == (
        r'{"a": "Café *x* \\u00e9", "n": 12345678901234567890}'
    )


@pytest.mark.parametrize(
    ("text", "pattern", "marks"),
    [
        ("a **bold** word, a bold", r"a\s+bold", ["a ", "bold", "a bold"]),
        ("first\nsecond", r"st\s+se", ["st", "\nse"]),
        ("a **bold** word", r"\*\*bold", ["**bold"]),
    ],
)
def test_matches_are_marked_across_formatting(page, text, pattern, marks):
    assert show(page, text, pattern).locator("mark").all_text_contents() == marks


@pytest.mark.parametrize(
    ("body", "fault"),
    [
        ("<p style='width: 2000px'>wide", "px wide"),
        ("<p style='width: 20px; overflow: hidden'>shortened", "cut off"),
        ("<svg width=30 height=30><text y=20>shortened</text></svg>", "cut off"),
        ("<p>one<p style='margin-top: -32px'>two", "overlaps"),
    ],
)
def test_the_check_of_geometry_finds_each_kind_of_fault(page, body, fault):
    page.set_content(f"<!doctype html>{body}")
    with pytest.raises(AssertionError, match=fault):
        assert_fits(page)


def test_the_check_of_accessibility_finds_a_button_without_a_name(page):
    page.set_content("<!doctype html><button></button>")
    with pytest.raises(AssertionError, match="button-name"):
        assert_accessible(page)
