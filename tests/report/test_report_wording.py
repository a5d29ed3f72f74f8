from datetime import datetime, timedelta, timezone
from itertools import combinations
from math import dist

import pytest
from hypothesis import given
from hypothesis import strategies as st

from panelist.schemas.text import load_json
from panelist.tasks.report.pages import script_json
from panelist.tasks.report.text import wording
from panelist.tasks.report.writers.plane import Plane, Point


@pytest.mark.parametrize(
    ("show", "value", "text"),
    [
        (wording.signed, None, "—"),
        (wording.signed, 0, "0.0"),
        (wording.signed, -0.04, "0.0"),
        (wording.signed, 0.04, "0.0"),
        (wording.signed, 1.25, "+1.3"),
        (wording.signed, 1.2499999999999998, "+1.3"),
        (wording.signed, -1.25, "−1.3"),
        (wording.point, 2.0, "+2"),
        (wording.point, -0.5, "−0.5"),
        (wording.point, 10, "+10"),
        (wording.percent, None, "—"),
        (wording.percent, 0, "0%"),
        (wording.percent, 0.001, "<1%"),
        (wording.percent, 0.125, "13%"),
        (wording.percent, 0.999, ">99%"),
        (wording.percent, 1, "100%"),
        (wording.points, -0.245, "−25"),
        (wording.dollars, 0.001, "under $0.01"),
        (wording.dollars, 1234.5, "$1,234.50"),
        (wording.listing, [], ""),
        (wording.listing, "a", "a"),
        (wording.listing, "abc", "a, b and c"),
        (wording.listing, "abcdefgh", "a, b, c, d, e and 3 others"),
        (wording.listing, ["Law and Order", "Greens"], "“Law and Order” and “Greens”"),
        (wording.listing, ["Law and Order"], "Law and Order"),
        (wording.spelled, "3 models", "Three models"),
        (wording.spelled, "30 models", "30 models"),
        (
            wording.minute,
            datetime(2026, 1, 1, 1, 5, tzinfo=timezone(timedelta(hours=2))),
            "31 December 2025, 23:05 UTC",
        ),
    ],
)
def test_figures_are_worded(show, value, text):
    assert show(value) == text


@given(st.floats(-1e9, 1e9), st.integers(0, 3))
def test_a_printed_number_is_within_half_a_digit(value, digits):
    printed = float(wording.signed(value, digits).replace("−", "-").replace(",", ""))
    assert abs(printed - value) <= 0.5 * 10**-digits + 1e-6


@given(st.lists(st.sampled_from(["</script>", "<!--", "<script>", "\\", "\0", "é"]) | st.text()))
def test_embedded_json_has_no_markup_and_loses_nothing(pieces):
    embedded = str(script_json("".join(pieces)))
    assert "<" not in embedded
    assert load_json(embedded) == "".join(pieces)


SCORES = st.floats(-10, 10)


@given(
    st.lists(st.tuples(st.text(min_size=1, max_size=30), SCORES, SCORES), min_size=1, max_size=12)
)
def test_compass_marks_and_labels_stay_inside_and_apart(points):
    spots = Plane(600, 13).spots([Point(*point) for point in points])
    boxes = [spot.label.box for spot in spots if spot.label]
    assert all(min(box) > 0 and max(box) < 600 for box in boxes)
    assert not any(one.touches(other) for one, other in combinations(boxes, 2))
    assert all(dist(one[2:4], other[2:4]) >= 16 for one, other in combinations(spots, 2))
    assert not spots[0].is_moved


def test_four_models_on_one_spot_are_all_named_in_full():
    names = [f"A model with a rather long name {n}" for n in range(4)]
    spots = Plane(600, 13).spots([Point(name, 0, 5) for name in names])
    assert [spot.label.text for spot in spots] == names
