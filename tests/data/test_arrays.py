import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from goeswith.data import incidence, top_k
from goeswith.data.arrays import contained, overlaps, strongest

SETS = st.lists(st.sets(st.integers(0, 5)), max_size=8)


@given(SETS, SETS)
def test_contained_is_the_subset_test(orders, bundles):
    held = contained(incidence(map(list, orders), 6), incidence(map(list, bundles), 6))
    assert held.toarray().tolist() == [
        [bool(b) and b <= order for b in bundles] for order in orders
    ]


@given(SETS)
def test_overlaps_are_the_sizes_of_intersections(sets):
    rows = np.arange(len(sets))
    found = overlaps(incidence(map(list, sets), 6), rows, rows[::-1])
    assert found.tolist() == [[len(a & b) for b in sets[::-1]] for a in sets]


def test_each_row_keeps_only_its_strongest_values():
    kept = strongest(sparse.csr_array([[1.0, 3, 2], [0, 0, 1]]), 2)
    assert kept.toarray().tolist() == [[0, 3, 2], [0, 0, 1]]


def test_the_top_of_a_long_array_with_ties_and_gaps_is_that_of_a_full_sort():
    rng = np.random.default_rng(0)
    for gaps in (0, 0.5, 0.999):
        scores = np.where(rng.random(9000) < gaps, np.nan, rng.geometric(0.5, 9000))
        best = np.argsort(-scores, kind="stable")[:20]
        assert top_k(scores, 20).tolist() == best[np.isfinite(scores[best])].tolist()
