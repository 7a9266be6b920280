import csv
import io
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from goeswith.web import charts
from goeswith.web.pages import counted, money, month, season
from goeswith.web.sheets import csv_text

MARKUP = '<script>"&'


@pytest.mark.parametrize(
    ("currency", "shown"),
    [("", "1,234.50"), ("GBP", "£1,234.50"), ("€", "€1,234.50"), ("CHF", "1,234.50 CHF")],
)
def test_money_shows_only_a_known_currency(currency, shown):
    assert money(1234.5, currency) == shown


def test_counts_and_months_read_as_words():
    assert [counted(1, "order"), counted(1200, "order")] == ["1 order", "1,200 orders"]
    assert month("2025-03") == "Mar 2025"
    assert season(("Jan", "Nov", "Dec")) == "Nov to Jan"
    assert season(("Feb", "Dec")) == "Feb, Dec"
    assert season(("Dec",)) == "Dec"


@pytest.mark.parametrize("cell", ["=1+1", "+cmd", "-2+3", "@SUM(A1)", "\tx", "  =1", "＝1"])
def test_a_formula_stays_text(cell):
    rows = list(csv.reader(io.StringIO(csv_text([cell], [[cell]]))))
    assert rows == [[f"'{cell}"]] * 2


def test_other_cells_are_left_alone():
    text = csv_text(["a"] * 5, [[-1.5, "-12", None, 'two\n"lines"', "a=b"]])
    assert list(csv.reader(io.StringIO(text)))[1] == ["-1.5", "-12", "", 'two\n"lines"', "a=b"]


@pytest.mark.parametrize(
    "chart",
    [
        charts.columns({MARKUP: 0}, MARKUP),
        charts.bars({MARKUP: 2}, MARKUP),
        charts.plot({MARKUP: [(1, 1)], "": []}, MARKUP, MARKUP, lines=True),
    ],
)
def test_chart_labels_stay_text(chart):
    drawn = ElementTree.fromstring(chart)
    assert MARKUP in "".join(drawn.itertext())
    assert drawn.find(".//script") is None


@given(st.lists(st.tuples(*[st.integers(-(10**6), 10**6).map(lambda n: n / 100)] * 2)))
def test_every_point_is_inside_the_plot(points):
    svg = ElementTree.fromstring(charts.plot({"": points}, "x", "y")).find("svg")
    *_, width, height = map(float, svg.get("viewBox").split())
    dots = svg.findall("circle")
    assert len(dots) == len(points)
    assert all(0 < float(d.get("cx")) < width and 0 < float(d.get("cy")) < height for d in dots)


def test_writing_a_report_needs_no_web_server():
    code = "import sys, goeswith.job; sys.exit('starlette' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
