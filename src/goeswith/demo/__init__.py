"""A made-up home and garden shop, written out as the files that a real shop would bring."""

import csv
from datetime import datetime, timedelta
from importlib.resources import files
from pathlib import Path
from random import Random

NOTICE = "This shop is made up: its products, orders and customers exist only for the demo."
ORDERS = 2400
CUSTOMERS = 1500

_ALL_YEAR = range(1, 13)
# What shoppers come for: how often, in which months, and the products that serve it.
# They take one of "A|B", and never the same product twice.
_JAMS, _CANDLES = (
    "JAM-STR|JAM-RSP|JAM-BLK|JAM-APR|JAM-GSB",
    "CND-FIG|CND-CED|CND-AMB|CND-SEA|CND-ROS",
)
_TEAS = "TEA-EGR|TEA-ASM|TEA-JAS"
_ERRANDS = (
    (9, _ALL_YEAR, "TEA-POT TEA-JUG TEA-BWL"),
    (8, _ALL_YEAR, "COF-DRP COF-FLT COF-BNS"),
    (6, _ALL_YEAR, "BRD-BSK BRD-SCR BRD-FLR"),
    (6, _ALL_YEAR, "CHS-BRD CHS-KNF CHS-CHT"),
    (6, _ALL_YEAR, "BTH-SLT BTH-OIL BTH-BRS"),
    (5, _ALL_YEAR, "STA-NTB STA-PEN STA-INK"),
    (8, _ALL_YEAR, f"{_TEAS} BIS-SHO|BIS-GIN|BIS-OAT"),
    (7, _ALL_YEAR, f"{_CANDLES} {_CANDLES}"),
    (7, _ALL_YEAR, f"{_JAMS} {_JAMS} {_JAMS}"),
    (4, _ALL_YEAR, "SOP-OAT SOP-DSH"),
    (3, _ALL_YEAR, "CND-DIN CND-HLD"),
    (3, _ALL_YEAR, "DOG-LED DOG-COL"),
    (3, _ALL_YEAR, f"TEA-STR {_TEAS}"),
    (9, range(3, 10), "GRD-TRW GRD-FRK GRD-GLV"),
    (7, range(2, 7), "SED-BSL SED-THY SED-PAR"),
    (7, range(5, 9), "PIC-BSK PIC-RUG PIC-FLK"),
    (5, (10, 11, 12, 1, 2), "BRD-FDR BRD-SED"),
    (20, (11, 12), "WRP-PPR WRP-TAG WRP-RIB"),
    (9, (11, 12), "BAK-PIN BAK-CUT BAK-ICE"),
)
# Best-sellers land in any order, so they meet everything by chance and belong in no bundle.
_BEST_SELLERS = ("HOM-MUG", "HOM-TWL", "HOM-TOT")
_NOT_YET_SOLD = ("PST", "YOG")


def write_shop(folder: Path) -> tuple[Path, Path]:
    """Write a year of orders and the catalogue into a folder, and return the two files."""
    folder.mkdir(parents=True, exist_ok=True)
    orders_file, products_file = folder / "orders.csv", folder / "products.csv"
    catalogue = (files(__name__) / "products.csv").read_text(encoding="utf-8")
    products_file.write_text(catalogue, encoding="utf-8")
    products = {row["item"]: row for row in csv.DictReader(catalogue.splitlines())}
    on_shelf = [item for item in products if not item.startswith(_NOT_YET_SOLD)]
    rng = Random(0)
    with orders_file.open("w", newline="", encoding="utf-8") as file:
        rows = csv.writer(file)
        rows.writerow(["order", "time", "customer", "item", "title", "quantity", "price"])
        for number in range(ORDERS):
            time = datetime(2025, 1, 1, 9) + timedelta(minutes=number * 364 * 1440 // ORDERS)
            customer = f"C{rng.randrange(CUSTOMERS):04}" if rng.random() < 0.8 else ""
            order = [1001 + number, time, customer]
            for item in _basket(rng, time.month, on_shelf):
                product = products[item]
                rows.writerow([*order, item, product["title"], 1, product["price"]])
            if rng.random() < 0.4:
                rows.writerow([*order, "POST", "Postage", 1, "3.95"])
    return orders_file, products_file


def _basket(rng: Random, month: int, on_shelf: list[str]) -> list[str]:
    weights = [weight * (month in months) for weight, months, _ in _ERRANDS]
    wanted = rng.choices(_ERRANDS, weights)[0][2].split() if rng.random() < 0.65 else []
    basket: list[str] = []
    for options in wanted:
        if rng.random() < 0.85:
            basket.append(rng.choice([item for item in options.split("|") if item not in basket]))
    basket += [item for item in _BEST_SELLERS if rng.random() < 0.12]
    basket += rng.sample(on_shelf, rng.choice((0, 0, 1, 2)) if basket else 1)
    return list(dict.fromkeys(basket))
