import hashlib
import re
from importlib.resources import files

import pytest

from panelist.tasks.report.pages import asset
from support.pages import assert_accessible, assert_fits

VENDORED = {
    "vendor/markdown-it.umd.min.js": "391f2aa638e75e6c",
    "vendor/markdown-it-footnote.min.js": "d6fee58a3b56c574",
    "vendor/temml.min.js": "56b4338176d39170",
}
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
    script = asset(*VENDORED, "scripts/markdown.js")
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


@pytest.mark.parametrize("name", VENDORED)
def test_a_library_is_the_makers_build_and_can_stand_inside_a_script_element(name):
    source = files("panelist.report_templates").joinpath(name).read_bytes()
    assert hashlib.sha256(source).hexdigest().startswith(VENDORED[name])
    assert not re.search("</?script|<img src", asset(name), re.IGNORECASE)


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


AS_WRITTEN = [
    "1000*0.05*3 = 150, a*b*c, (1+r)*(1+s)*2, 2**10 and 3**4, 5*-2*.5, $4*$5*2",
    r'Save {"a": 1} to C:\temp\new.csv',
    r"C:\Users\_me\.git\*.txt, \\server\share, C:\Program Files\.cache, %TEMP%\.x, \d+\.\d+",
    "src/*.py and lib/*.js, a/**/b, __init__.py, my_long_name",
    "It costs $5-$10, or $20 and 30$. Use $HOME and $PATH, or US$5 and A$7.",
    r"A broken formula: \(\frac{1}\) and \(\href{https://example.org}{x}\)",
    r'{"path": "C:\temp\new.csv", "sum": "2**3 and 4**5"}',
]


def test_arithmetic_paths_and_prices_keep_every_sign(page):
    show(page, "")
    shown = page.evaluate("texts => texts.map((t) => formattedView(t).textContent)", AS_WRITTEN)
    assert shown == AS_WRITTEN


def test_formulas_breaks_footnotes_and_tasks_read_as_in_a_chat_window(page):
    view = show(
        page,
        "**Bold**[^1], **well**-known, *this*, 这是**重点**内容, \\*plain\\*: "
        "$x^2$ and \\(5% a_1\\)\n"
        "\\[\n\\frac{a}{b}\n- c\n\\]\n\n| A |\n|---|\n| one<br>two |\n\n- [x] done\n- [ ] open\n\n"
        "[^1]: A source.\n[^unused]: Another.",
    )
    assert view.locator("strong, em").all_text_contents() == ["Bold", "well", "this", "重点"]
    assert view.locator("math").all_text_contents() == ["x2", "5%a1", "ab−c"]
    assert view.locator("td").inner_text() == "one\ntwo"
    assert view.locator("li").all_text_contents() == ["☑ done", "☐ open"]
    notes = [" ".join(note.split()) for note in view.locator(".footnote").all_text_contents()]
    assert notes == ["[1]A source.", "[unused]Another."]
    assert "*plain*" in view.inner_text()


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
