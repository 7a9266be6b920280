"""Random runs, uploads and decisions, with every outlet checked against a plain record of them."""

import csv
import io
import json
import re
import tempfile
from pathlib import Path

from fastapi.testclient import TestClient
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

import goeswith
from goeswith.batch import for_customers, for_products
from goeswith.job import Job
from goeswith.review import Review
from goeswith.service.access import Keys
from goeswith.service.app import create_app
from goeswith.service.live import Live
from tests.review.corner_shop import SETS, TITLES
from tests.service.test_owner_pages import upload

OWNER, STOREFRONT = "owner-key-0123456789", "storefront-key-0123456789"
PRODUCTS = st.sampled_from(list(TITLES))
POSITIONS = st.integers(0, 5)


def orders_file(times):
    sets = [items for items, count in zip(SETS, times, strict=True) for _ in range(count)]
    sets += [(item,) for item in TITLES] * 4
    rows = (f"{n},c{n},{item},{TITLES[item]}\n" for n, items in enumerate(sets) for item in items)
    return "order,customer,item,title\n" + "".join(rows)


def products_file(price, stock=None):
    more, cell = ("", "") if stock is None else (",stock", f",{stock}")
    rows = (f"{item},{title},{price}{cell}\n" for item, title in TITLES.items())
    return f"item,title,price{more}\n" + "".join(rows)


def items_of(bundle):
    return frozenset(item["id"] for item in bundle["items"])


def slots_of(bundle):
    slots = bundle["slots"]
    return frozenset((slot["pick"], frozenset(i["id"] for i in slot["items"])) for slot in slots)


def options_of(bundle):
    return {item for _, options in slots_of(bundle) for item in options}


def can_be_filled(bundle, barred):
    return all(len(options - barred) >= pick for pick, options in slots_of(bundle))


class Owner(RuleBasedStateMachine):
    @initialize()
    def first_upload(self):
        self.scratch = tempfile.TemporaryDirectory()
        self.folder = Path(self.scratch.name, "result")
        app = create_app(Live(self.folder), Keys(OWNER, STOREFRONT))
        self.owner, self.shopper = (
            TestClient(app, headers={"Authorization": f"Bearer {key}"})
            for key in (OWNER, STOREFRONT)
        )
        self.banned, self.sold_out, self.discount = set(), set(), 0.1
        self.decided = {}  # each bundle as the owner saw it when they last changed it
        self.upload(orders=orders_file([20] * 4), products=products_file(10))

    def teardown(self):
        if hasattr(self, "scratch"):
            self.scratch.cleanup()

    def upload(self, **files):
        job = upload(self.owner, {name: (f"{name}.csv", text) for name, text in files.items()})
        assert job["state"] == "done", job

    def change(self, position, **change):
        bundles = self.owner.get("/v1/bundles").json()["bundles"]
        if bundles:
            id_ = bundles[position % len(bundles)]["id"]
            self.remember(self.owner.patch(f"/v1/bundles/{id_}", json=change))

    def remember(self, response):
        assert response.status_code in (200, 201, 409, 422)
        if response.is_success:
            self.decided[response.json()["id"]] = response.json()

    @rule(position=POSITIONS, status=st.sampled_from(["approved", "rejected", "proposed"]))
    def decide(self, position, status):
        self.change(position, status=status)

    @rule(position=POSITIONS)
    def approve(self, position):
        self.change(position, status="approved")

    @rule(position=POSITIONS, item=PRODUCTS, how=st.sampled_from(["add", "remove"]))
    def change_products(self, position, item, how):
        self.change(position, **{how: [item]})

    @rule(position=POSITIONS, item=PRODUCTS)
    def add_a_choice(self, position, item):
        self.change(position, add=[item], slot=0)

    @rule(position=POSITIONS, price=st.sampled_from(["9,99", 15, None]))
    def rename_and_price(self, position, price):
        self.change(position, name=f"Own {len(self.decided)}", price=price)

    @rule(items=st.lists(PRODUCTS, min_size=2, max_size=3, unique=True))
    def build(self, items):
        self.remember(self.owner.post("/v1/bundles", json={"items": items, "name": "Built"}))

    @rule(banned=st.sets(PRODUCTS, max_size=2), discount=st.sampled_from([0.1, 0.3]))
    def set_rules(self, banned, discount):
        rules = {"ban_products": sorted(banned), "discount": discount}
        assert self.owner.put("/v1/rules", json=rules).is_success
        self.banned, self.discount = banned, discount

    @rule(item=PRODUCTS, units=st.sampled_from([0, 0, 5]), as_file=st.booleans())
    def restock(self, item, units, as_file):
        if as_file:
            file = ("stock.csv", f"item,stock\n{item},{units}\n")
            assert self.owner.post("/stock", files={"file": file}).is_success
        else:
            assert self.owner.post("/v1/stock", json={"stock": {item: units}}).is_success
        (self.sold_out.discard if units else self.sold_out.add)(item)

    @rule(times=st.lists(st.sampled_from([0, 20, 30]), min_size=4, max_size=4))
    def upload_orders(self, times):
        self.upload(orders=orders_file(times))

    @rule(price=st.sampled_from([10, 14]), stock=st.sampled_from([None, 7]))
    def upload_products(self, price, stock):
        self.upload(products=products_file(price, stock))
        self.sold_out = set() if stock else self.sold_out

    @rule(saving=st.booleans())
    def run_again(self, saving):
        if saving:
            goeswith.load(self.folder).save(self.folder)
        else:
            job = Job(self.folder)
            job.run(job.read())

    def having(self, status):
        return {id_: seen for id_, seen in self.decided.items() if seen["status"] == status}

    @invariant()
    def every_outlet_agrees(self):
        barred, approved = self.banned | self.sold_out, self.having("approved")
        on_sale = {id_: seen for id_, seen in approved.items() if can_be_filled(seen, barred)}
        offers = {(seen["name"], seen["price"]["suggested"]) for seen in on_sale.values()}
        assert len({slots_of(seen) for seen in approved.values()}) == len(approved)
        assert self.owner.get("/v1/rules").json()["discount"] == self.discount
        self.check_the_list(approved)
        self.check_python(barred, on_sale)
        self.check_shoppers(barred, offers)
        self.check_bulk_files(barred, offers, on_sale)

    def check_the_list(self, approved):
        saved = json.loads((self.folder / "bundles.json").read_bytes())
        report = (self.folder / "report.html").read_text()
        assert not [id_ for id_ in self.having("rejected") if f'id="{id_}"' in report]
        for listing in (saved, self.owner.get("/v1/bundles").json()):
            listed = {bundle["id"]: bundle for bundle in listing["bundles"]}
            for id_, seen in approved.items():
                now = listed[id_]
                assert (now["name"], slots_of(now)) == (seen["name"], slots_of(seen))
                assert now["price"]["suggested"] == seen["price"]["suggested"]
            for bundle in [*listing["bundles"], *listing["ideas"]]:
                assert bundle["id"] in self.decided or not options_of(bundle) & self.banned

    def check_python(self, barred, on_sale):
        model = goeswith.load(self.folder)
        kept = {items_of(seen) for seen in self.decided.values() if seen["kept"]}
        rejected = {
            items_of(s) for s in self.having("rejected").values() if s["shape"] == "fixed"
        } - kept
        found = [one.bundle for one in model.rank(k=50)]
        for cart in [*SETS, (*SETS[0], "tray")]:
            assert not {one.item for one in model.complete(cart[:1], 50)} & barred
            found += model.detect(cart)
        for bundle in found:
            assert not set(bundle.items) & barred
            assert bundle.kept or bundle.layout or frozenset(bundle.items) not in rejected
            if seen := self.decided.get(bundle.id):
                assert set(bundle.options) == options_of(seen) or not seen["kept"]
        for id_, seen in on_sale.items():
            assert id_ in [bundle.id for bundle in model.detect([*options_of(seen), "tray"])]

    def check_shoppers(self, barred, offers):
        def ask(task, **body):
            return self.shopper.post(f"/v1/{task}", json=body).json()

        ranked, suggested = ask("rank", k=50)["bundles"], ask("complete", items=["pot"])
        for bundles in (
            self.shopper.get("/v1/bundles").json()["bundles"],
            ask("detect", items=list(TITLES))["bundles"],
            [one["bundle"] for one in ranked],
        ):
            assert {(b["name"], b["price"]["suggested"]) for b in bundles} == offers
            assert not any(options_of(bundle) & barred for bundle in bundles)
        assert not {one["item"] for one in suggested["suggestions"]} & barred
        reasons = [*ranked, *(one["bundle"] for one in ranked), *suggested["suggestions"]]
        told = (one["reason"].partition(", which saves")[0] for one in reasons)
        assert not [reason for reason in told if re.search(r"\d", reason)]

    def check_bulk_files(self, barred, offers, on_sale):
        review, exported = Review.open(self.folder), self.owner.get("/export/shopify")
        assert not {row[3] for part in for_products(review).parts for row in part} & barred
        rows = csv.DictReader(io.StringIO(exported.text)) if exported.is_success else ()
        fixed = {
            (s["name"], s["price"]["suggested"]) for s in on_sale.values() if s["shape"] == "fixed"
        }
        assert fixed <= {(row["Title"], float(row["Variant Price"])) for row in rows} <= offers
        if offers:
            (campaign,) = for_customers(review, ["c1", "stranger"], k=50).parts
            assert {(row[4], row[6]) for row in campaign} == offers


TestOwner = Owner.TestCase
# Shrinking would replay whole runs for minutes.
TestOwner.settings = settings(max_examples=10, stateful_step_count=16, phases=[Phase.generate])
