import re
from pathlib import Path

import pytest

from panelist.cli.reference import with_reference

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def test_the_command_reference_is_current():
    page = (ROOT / "docs/reference/commands.md").read_text(encoding="utf-8")
    assert page == with_reference(page)


def test_every_command_but_schema_takes_the_home():
    usages = re.findall(r"^    panelist .+", with_reference(""), re.MULTILINE)
    assert usages
    assert [usage for usage in usages if "[--home DIR]" not in usage] == ["    panelist schema"]


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.is_file(), name
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings}


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if str(page.relative_to(ROOT)) not in readme] == []
