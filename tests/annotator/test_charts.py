from hypothesis import given
from hypothesis import strategies as st

from annotator.charts import line_chart

points = st.tuples(st.integers(0, 10**6), st.integers(0, 1000).map(lambda n: n / 1000))


@given(st.lists(points, min_size=1, max_size=5))
def test_points_lie_within_axes_whose_labels_all_differ(points):
    chart = line_chart(points, x_title="Verdicts", y_title="Hit rate")
    assert all(chart.left <= d.x <= chart.right and 0 < d.y <= chart.bottom for d in chart.dots)
    for ticks in (chart.x_ticks, chart.y_ticks):
        assert 2 <= len({tick.text for tick in ticks}) == len(ticks) <= 7


def test_a_point_is_drawn_at_its_ticks():
    chart = line_chart([(40, 0.6), (100, 0)], x_title="x", y_title="y", y_range=(0, 1))
    assert (chart.dots[0].x, "40") in chart.x_ticks
    assert (chart.dots[0].y, "60%") in chart.y_ticks
