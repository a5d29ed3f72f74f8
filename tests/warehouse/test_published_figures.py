from panelist.warehouse.home import Home
from panelist.warehouse.queries.database import connect
from support.imported import published_run
from support.published_survey import assert_published_figures


def test_every_figure_of_the_published_survey(shared_data, tmp_path):
    folder = shared_data / "published-survey"
    published_run(tmp_path, folder, "v2")
    assert assert_published_figures(connect(Home(tmp_path)), "v2", folder) == 637
