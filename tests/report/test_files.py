import csv
import json
from dataclasses import replace

import numpy as np
import pytest

from goeswith import Bundler, InputError, store
from goeswith.data import bundle_id
from goeswith.report.page import summary
from goeswith.report.relations import panels
from goeswith.review import Review
from tests.review.corner_shop import GARDEN, TEA, TEA_ID, TITLES, WRITING, corner_shop, discover
from tests.shops import make_shop

FILES = ("report.html", "bundles.csv", "bundles.json")


def test_the_json_and_the_sheet_hold_the_same_list(tmp_path):
    discover(tmp_path, corner_shop(titles={"pot": "=Théière"}, variants={"jug": ["jug-s"]}))
    saved = json.loads((tmp_path / "bundles.json").read_bytes())
    (tea,) = [entry for entry in saved["bundles"] if entry["id"] == TEA_ID]
    assert (saved["format"], tea["kind"], tea["evidence"]["orders"]) == (1, "complement", 40)
    assert tea["items"][:2] == [
        {"id": "pot", "title": "=Théière", "price": 10},
        {"id": "jug", "title": "Regency Milk Jug", "price": 10, "variants": ["jug-s"]},
    ]
    with (tmp_path / "bundles.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["id"]: row for row in csv.DictReader(file)}
    assert list(rows) == [entry["id"] for entry in saved["bundles"] + saved["ideas"]]
    assert rows[TEA_ID]["titles"].startswith("'=Théière | ")


def test_the_files_are_repeatable_and_name_no_customer(tmp_path):
    for folder in ("a", "b"):
        discover(tmp_path / folder)
    for name in FILES:
        written = (tmp_path / "a" / name).read_bytes()
        assert written == (tmp_path / "b" / name).read_bytes()
        assert b"example.com" not in written


def test_a_failed_report_leaves_the_previous_result(tmp_path, monkeypatch):
    discover(tmp_path)
    before = store.stamp(tmp_path), [(tmp_path / name).read_bytes() for name in FILES]

    def fail(*_):
        raise InputError("The disk is full.")

    monkeypatch.setattr("goeswith.report.files", fail)
    with pytest.raises(InputError):
        discover(tmp_path, corner_shop(times=(9, 9, 9, 9)))
    assert (store.stamp(tmp_path), [(tmp_path / name).read_bytes() for name in FILES]) == before


def test_an_empty_list_says_why(tmp_path):
    result = discover(tmp_path, make_shop({"a": "", "b": ""}, [["a"], ["b"]]), notice="Made up.")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert (result.bundles, "only one product" in result.note) == ([], True)
    assert result.note in page
    assert "Made up." in page


def entries_of(shop, sets, folder):
    Bundler().fit(shop).save(folder)
    run = Review.open(folder).run
    return [run.listing.described(items) for items in sets], run.signals


def test_a_line_that_two_bundles_share_is_counted_once(tmp_path):
    shop = make_shop(TITLES, [[*TEA, "pen"], TEA[:2], ["pot"]])
    paid = replace(shop.orders, revenue=np.full(shop.orders.baskets.nnz, 2.0))
    counted = summary(*entries_of(replace(shop, orders=paid), [TEA[:2], TEA[1:]], tmp_path))
    assert (counted.orders, counted.products, counted.revenue, counted.period) == (2, 3, 10, "")


def test_the_map_groups_by_shared_products_and_shared_orders(tmp_path):
    baskets = [TEA] * 9 + [[*GARDEN, "lead", "collar"]] * 7 + [WRITING] * 9
    sets = [WRITING, TEA[:2], GARDEN, TEA[1:], ("lead", "collar")]
    tea, outdoors, writing = panels(*entries_of(make_shop(TITLES, baskets), sets, tmp_path))
    assert [tea.rows[row].id for row in tea.interchanges] == ["jug"]
    assert ({line.lane for line in tea.lines}, tea.links) == ({0, 1}, [])
    assert [link.orders for link in outdoors.links] == [7]
    assert [line.entry.id for line in writing.lines] == [bundle_id(WRITING)]
