from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from goeswith.data import Catalogue, Customers, Orders, bundle_id, top_k


def test_a_bundle_id_depends_only_on_the_set():
    assert bundle_id(["a", "b"]) == bundle_id(["b", "a", "a"]) != bundle_id(["a,b"])


def test_an_email_is_found_in_any_letter_case_but_another_id_is_not():
    customers = Customers.from_ids(["Ann@Example.com", "aB1"])
    assert [customers.find(id_) for id_ in (" ann@example.COM", "aB1", "ab1")] == [0, 1, None]


def test_two_shops_hash_one_customer_differently():
    assert Customers.from_ids(["ann"]).digests != Customers.from_ids(["ann"]).digests


def test_a_parent_is_sold_out_only_when_every_variant_is():
    shirts = Catalogue.of(["shirt"], variants={"shirt": ["s", "m"]})
    assert shirts.restocked({"s": 0}).available.all()
    assert shirts.restocked({"s": 2, "m": 3}).stock.tolist() == [5]
    assert not shirts.restocked({"s": 0, "m": 0}).available.any()


def test_taking_orders_keeps_each_line_with_its_revenue():
    orders = replace(Orders.of([[0, 1], [2], [0, 2]], 3), revenue=np.arange(5.0))
    assert orders.take(np.array([2, 0])).revenue.tolist() == [3, 4, 0, 1]


@given(st.lists(st.sampled_from([0, 1, 2, -np.inf, np.nan])), st.integers(1, 8))
def test_top_k_agrees_with_a_stable_sort(scores, k):
    finite = [position for position, score in enumerate(scores) if np.isfinite(score)]
    assert (
        top_k(np.array(scores, float), k).tolist() == sorted(finite, key=lambda p: -scores[p])[:k]
    )
