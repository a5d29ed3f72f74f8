import re
from pathlib import Path

from panelist.warehouse.dictionary import with_dictionary
from panelist.warehouse.home import Home
from panelist.warehouse.queries.database import connect

PAGE = (Path(__file__).parents[2] / "docs/reference/warehouse.md").read_text(encoding="utf-8")


def test_the_data_dictionary_is_current():
    advice = "python -m panelist.warehouse.dictionary docs/reference/warehouse.md"
    assert with_dictionary(PAGE) == PAGE, advice


def test_the_dictionary_has_every_view(tmp_path):
    views = connect(Home(tmp_path)).execute("show tables").fetchall()
    assert sorted(re.findall(r"^### (\w+)$", PAGE, re.MULTILINE)) == [name for (name,) in views]
