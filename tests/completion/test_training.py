from itertools import product

from threadpoolctl import threadpool_limits

from goeswith.signals import titles as title_signals
from tests.completion.shops import TITLES, Asker, habits
from tests.shops import make_shop


def test_a_few_labels_count_for_themselves_and_change_little_else():
    baskets = habits(TITLES, [["torch", "cells"], ["pen", "ink"]])
    plain = Asker(make_shop(TITLES, baskets))
    labelled = Asker(make_shop(TITLES, baskets, bundles=[(["socks", "soap"], "", None)]))
    assert plain.items("socks")[0] != "soap" == labelled.items("socks")[0]
    assert [labelled.items(item)[0] for item in ("torch", "pen")] == ["cells", "ink"]


def test_many_labels_teach_which_evidence_matters():
    """This shop's bundles keep to a maker, though each product has a near namesake elsewhere."""
    titles, vendors = {}, []
    for shelf, place in product(range(250), range(2)):
        titles[f"{shelf}-{place}"] = (
            f"brand{shelf // 2}x{place} maker{shelf} m{shelf // 2}x{place} n{shelf // 2}x{place}"
        )
        vendors.append(f"maker {shelf}")
    labels = [([f"{shelf}-0", f"{shelf}-1"], "", None) for shelf in range(240)]
    hits = []
    for bundles in ([], labels):
        shop = Asker(make_shop(titles, bundles=bundles, vendors=vendors), shipped=False)
        hits.append(sum(shop.items(f"{n}-0")[0] == f"{n}-1" for n in range(240, 250)))
    assert hits[0] < hits[1] == 10


def test_a_wide_catalogue_keeps_like_titles_and_distant_order_partners(monkeypatch):
    monkeypatch.setattr(title_signals, "ALL_ENCODED_UP_TO", 100)
    monkeypatch.setattr(title_signals, "ENCODED", 60)
    things = ["garden trowel", "cotton pillow", "violin string", "brake cable"]
    titles = {f"{t}-{n}": f"{thing} z{n}" for n in range(300) for t, thing in enumerate(things)}
    shop = make_shop(titles, [[f"{t}-7", f"{(t + 1) % 4}-90"] for t in range(4)] * 5)
    asker = Asker(shop)
    assert [item[0] for item in asker.items("2-101")].count("2") >= 7
    assert [asker.items(f"{t}-7")[0] for t in range(4)] == ["1-90", "2-90", "3-90", "0-90"]
    with threadpool_limits(3):
        assert Asker(shop).suggest("2-101", "1-7") == asker.suggest("2-101", "1-7")
