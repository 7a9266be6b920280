import json

import pytest
from typer.testing import CliRunner

from goeswith.cli.inspect import app
from goeswith.ingest import AmbiguousDatesError

EXPORT = """
Invoice,Customer,Date,SKU,Title,Qty
1,ada@example.com,2025-03-01,A1,Jug,1
1,ada@example.com,2025-03-01,=1+1,Mug,1
1,ada@example.com,2025-03-01,P9,Postage ([red]\x1b[2J<script>),1
2,,2025-03-09,A1,Jug,1
"""


def inspect(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def test_the_summary_accounts_for_every_row(file):
    shown = inspect(file(EXPORT))
    assert "4 rows read = 3 kept + 1 dropped" in shown
    assert "2025-03-01 to 2025-03-09" in shown
    assert "P9 (Postage ([red] [2J<script>))" in shown
    assert "example.com" not in shown


def test_baskets_alone_go_to_standard_output(file):
    shown = inspect(file(EXPORT), "--baskets", "--keep", "P9", "--column", "quantity=")
    assert list(map(json.loads, shown.splitlines())) == [
        {"order": "1", "items": ["=1+1", "A1", "P9"]},
        {"order": "2", "items": ["A1"]},
    ]


def test_ambiguous_dates_stop_the_baskets_only_if_they_change_them(file):
    sales = "order,customer,date,item,qty\n1,a,03/04/2025,A,1\n1,a,03/04/2025,B,1\n"
    assert json.loads(inspect(file(sales), "--baskets"))["items"] == ["A", "B"]
    with pytest.raises(AmbiguousDatesError):
        inspect(file(f"{sales}2,a,04/03/2025,A,-1\n"), "--baskets")


def test_a_refusal_is_one_line_and_a_failure(file, cli):
    run = cli("inspect", file("SKU,Quantity\nA1,48\n"))
    assert run.returncode == 1
    assert "no order or customer column" in run.stderr
    assert run.stderr.count("\n") == 1
