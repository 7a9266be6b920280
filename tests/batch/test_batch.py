import csv
import shutil

import polars as pl
import pytest

from goeswith import Bundler, review, workers
from goeswith.batch import for_customers, for_products, scoring, write_csv, write_parquet
from goeswith.batch.table import Table
from goeswith.data import InputError
from goeswith.policy import Proposals
from goeswith.review import Review
from tests.shops import make_shop

TITLES = {
    "pot": "Teapot",
    "jug": "Milk Jug",
    "fork": "Garden Fork",
    "glove": "=Garden Gloves",
    "007": "Black Ink",
    "paper": "Printer Paper",
}
SETS = [["pot", "jug"], ["fork", "glove"], ["007", "paper"]]
CUSTOMERS = ["ann@example.com", "0042", "nobody@example.com"]


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    baskets = [*SETS * 40, ["pot"], ["paper"]]
    shop = make_shop(TITLES, baskets, [*(f"c{n}" for n in range(120)), *CUSTOMERS[:2]])
    model, folder = Bundler().fit(shop), tmp_path_factory.mktemp("result")
    model.proposing(Proposals(bundles=[model.describe(items) for items in SETS])).save(folder)
    return folder


@pytest.fixture
def shown(result, tmp_path):
    return Review.open(shutil.copytree(result, tmp_path / "result"))


def frame(table):
    return pl.DataFrame([row for part in table.parts for row in part], table.columns, orient="row")


def decided(shown, item, status):
    (entry,) = (entry for entry in shown.bundles() if item in entry.items)
    review.edit(shown.run, [entry.id], {"status": status})
    return shown.refreshed()


def test_each_product_gets_what_complete_answers(shown, monkeypatch):
    monkeypatch.setattr(scoring, "PRODUCTS_A_PART", 4)
    rows = frame(for_products(shown, 2))
    for item in TITLES:
        expected = [(n, s.item, s.reason) for n, s in enumerate(shown.complete([item], 2), 1)]
        assert rows.filter(item=item).select("rank", "suggestion", "reason").rows() == expected
    assert rows.filter(item="pot", rank=1)["suggestion_title"].item() == "Milk Jug"


def test_each_customer_gets_what_rank_answers(shown, monkeypatch):
    monkeypatch.setattr(scoring, "CUSTOMERS_A_PART", 2)
    rows = frame(for_customers(shown, CUSTOMERS, 2, approved_only=False))
    for customer in CUSTOMERS:
        expected = [(one.bundle.id, one.reason) for one in shown.rank(customer, k=2)]
        assert rows.filter(customer=customer).select("bundle", "reason").rows() == expected
    assert rows.filter(rank=1)["known"].to_list() == [True, True, False]


def test_what_is_rejected_or_out_of_stock_is_never_offered(shown):
    review.restock(shown.run, {"paper": 0})
    shown = decided(shown, "pot", "rejected")
    assert set(frame(for_customers(shown, CUSTOMERS, approved_only=False))["items"]) == {
        "fork | glove"
    }
    pairs = set(frame(for_products(shown)).select("item", "suggestion").rows())
    assert ("fork", "glove") in pairs
    assert not pairs & {("pot", "jug"), ("jug", "pot")}
    assert not any("paper" in pair for pair in pairs)


def test_a_campaign_has_approved_bundles_in_words_for_shoppers(shown):
    with pytest.raises(InputError, match="no approved bundle"):
        for_customers(shown, CUSTOMERS)
    table = for_customers(decided(shown, "fork", "approved"), CUSTOMERS)
    rows = frame(table)
    assert set(rows["items"]) == {"fork | glove"}
    assert not rows["reason"].str.contains(r"\d|unknown").any()


@pytest.mark.parametrize("parts", [[], [[("007", 1)], [], [("b", 2), ("c", None)]]])
def test_parts_become_one_file(parts, tmp_path):
    columns, rows = {"id": str, "rank": int}, [row for part in parts for row in part]
    for write, name in ((write_csv, "t.csv"), (write_parquet, "t.parquet")):
        with (tmp_path / name).open("wb") as file:
            assert write(Table(columns, iter(parts)), file) == len(rows)
    assert pl.read_csv(tmp_path / "t.csv", schema=pl.Schema(columns)).rows() == rows
    assert pl.read_parquet(tmp_path / "t.parquet").rows() == rows


def test_a_cluster_gives_the_same_rows(shown):
    distributed = pytest.importorskip("distributed", reason="needs the 'cluster' extra")

    def tables():
        return frame(for_products(shown)).rows(), frame(
            for_customers(shown, CUSTOMERS, approved_only=False)
        ).rows()

    local = {"host": "127.0.0.1", "dashboard_address": None}
    with (
        distributed.LocalCluster(n_workers=1, threads_per_worker=1, **local) as cluster,
        workers.cluster(cluster.scheduler_address),
    ):
        spread = tables()
    assert spread == tables()


def test_the_commands_write_their_files(cli, result, tmp_path):
    ids, out = tmp_path / "customers.txt", tmp_path / "mail.parquet"
    ids.write_text("\n".join(CUSTOMERS))
    done = cli("batch", "customers", result, ids, "--out", out, "-k", 1, "--preview")
    assert "1 of 3 customers are unknown" in done.stderr
    assert "example.com" not in done.stderr
    assert pl.read_parquet(out)["customer"].to_list() == CUSTOMERS

    assert cli("batch", "products", result, "--out", tmp_path / "products.csv").returncode == 0
    with (tmp_path / "products.csv").open(newline="") as file:
        assert "'=Garden Gloves" in {row["title"] for row in csv.DictReader(file)}


def test_the_file_of_customers_is_not_overwritten(cli, result, tmp_path):
    ids = tmp_path / "customers.csv"
    ids.write_text("customer\n0042\n")
    assert cli("batch", "customers", result, ids, "--out", ids).returncode
    assert ids.read_text() == "customer\n0042\n"
