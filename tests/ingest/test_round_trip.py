"""Any shop, in any layout, split any way, reads back the same; no file gives a traceback."""

import random
from contextlib import suppress
from datetime import datetime, timedelta

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.layouts import LAYOUTS
from goeswith import workers
from goeswith.data import InputError
from goeswith.ingest import read
from goeswith.ingest.tables import files, typed
from tests.ingest.views import baskets, everything

PRODUCTS = {
    "007": 'Frame, 8" x 10"',
    "7": "Crème brûlée dish",
    "31E2": "=1+1",
    "TEA-1": "Field Guide: Birds; signed",
    "tea-2": "<b>Total</b> Eclipse",
    "12345678901234567891": "茶碗",
}
# Enough for a file without a header to show what it is.
FIRST_ORDERS = [["007", "TEA-1"], ["TEA-1"], ["7", "007", "31E2"]]
orders = st.lists(st.lists(st.sampled_from(list(PRODUCTS)), min_size=1, max_size=4), max_size=12)


def lines_of(orders):
    start = datetime(2025, 1, 13, 9, 30)
    return pl.DataFrame(
        {
            "order": str(100 + number),
            "customer": f"c{number % 3}",
            "time": start + timedelta(days=number),
            "sku": sku,
            "title": PRODUCTS[sku],
            "quantity": 1 + line % 2,
            "price": 2.5 + len(sku),
        }
        for number, skus in enumerate(orders)
        for line, sku in enumerate(skus)
    )


@pytest.mark.parametrize("name", LAYOUTS)
@settings(max_examples=5)
@given(orders=orders)
def test_a_shop_reads_back_from_every_layout(tmp_path, name, orders):
    orders = FIRST_ORDERS + orders
    LAYOUTS[name](lines_of(orders), tmp_path / name)
    shop = read(tmp_path / name)
    assert baskets(shop) == [sorted(set(skus)) for skus in orders]
    assert shop.reading.rows_kept >= shop.orders.baskets.nnz
    if shop.orders.revenue is not None:
        assert shop.catalogue.prices.tolist() == [2.5 + len(sku) for sku in shop.catalogue.ids]
        assert shop.catalogue.titles == [PRODUCTS[sku] for sku in shop.catalogue.ids]
    if shop.orders.times is not None:
        assert shop.orders.times[0].item() == datetime(2025, 1, 13, 9, 30)


def with_returns():
    """Sixty orders, and later credit notes for every seventh line."""
    rng = random.Random(0)
    lines = lines_of([rng.sample(list(PRODUCTS), rng.randint(1, 4)) for _ in range(60)])
    returns = lines.gather_every(7).with_columns(
        -pl.col("quantity"), pl.col("time") + timedelta(days=2), order="C" + pl.col("order")
    )
    return pl.concat([lines, returns]).with_columns(pl.col("title") + "\nboxed")


@settings(max_examples=8)
@given(seed=st.integers(0, 1000), parts=st.integers(2, 5))
def test_rows_dealt_into_any_files_give_the_same_shop(tmp_path_factory, seed, parts):
    lines, folder = with_returns(), tmp_path_factory.mktemp("parts")
    dealt = lines.sample(fraction=1, shuffle=True, seed=seed)
    for number in range(parts):
        name = ("plain.csv", "plain.parquet", "plain.jsonl")[number % 3]
        LAYOUTS[name](dealt.gather_every(parts, number), folder / f"{number}-{name}")
    assert everything(read(folder)) == everything(read(lines))


@pytest.mark.parametrize("name", ["plain.csv", "plain.csv.gz", "plain.jsonl", "plain.parquet"])
def test_one_file_in_pieces_gives_the_same_shop(tmp_path, monkeypatch, name):
    LAYOUTS[name](with_returns(), tmp_path / name)
    whole = read(tmp_path / name)
    monkeypatch.setattr(files, "BLOCK_BYTES", 700)
    monkeypatch.setattr(files, "PIECE_BYTES", 2000)
    monkeypatch.setattr(typed, "PIECE_ROWS", 25)
    pieces = read(tmp_path / name)
    assert (everything(pieces), pieces.reading) == (everything(whole), whole.reading)


def test_a_cluster_gives_the_same_shop(tmp_path):
    distributed = pytest.importorskip("distributed")
    lines = with_returns()
    lines.head(50).write_csv(tmp_path / "1.csv")
    lines.slice(50).write_parquet(tmp_path / "2.parquet")
    local = distributed.LocalCluster(n_workers=2, processes=False, dashboard_address=None)
    with local, workers.cluster(local.scheduler_address):
        spread = read(tmp_path)
    assert everything(spread) == everything(read(lines))


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_damaged_file_is_read_or_refused_in_one_sentence(tmp_path, name):
    path, rng = tmp_path / name, random.Random(name)
    LAYOUTS[name](lines_of(FIRST_ORDERS), path)
    sound = path.read_bytes()
    noise = [b"", b'"', b",", b"\n", b"\t", b"\0", b"\xff", b"-", b"9" * 30, b"1e999", b"{", b"/"]
    for _ in range(8):
        data = bytearray(sound)
        for _ in range(rng.randint(1, 6)):
            at = rng.randrange(len(data) + 1)
            data[at : at + rng.choice([0, 1, 5, 40])] = rng.choice(noise)
        path.write_bytes(data[: rng.choice([len(data), rng.randrange(len(data) + 1)])])
        with suppress(InputError):
            shop = read(path)
            assert 0 < shop.orders.baskets.nnz <= shop.reading.rows_kept
