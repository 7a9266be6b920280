import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from goeswith.data import incidence
from goeswith.ranking import links

SETS = st.lists(st.sets(st.integers(0, 5)), max_size=8)


@given(SETS, SETS)
def test_whole_is_the_subset_test(orders, bundles):
    held = links.whole(incidence(map(list, orders), 6), incidence(map(list, bundles), 6))
    assert held.toarray().tolist() == [
        [bool(b) and b <= order for b in bundles] for order in orders
    ]


def test_each_row_keeps_only_its_strongest_links(monkeypatch):
    monkeypatch.setattr(links, "STRONGEST", 2)
    targets = incidence([[0, 1, 2], [1, 2], [2]], 3)
    (row,) = links.cosines(incidence([[0, 1, 2]], 3), targets).toarray()
    assert 0 == row[0] < row[1] < row[2]


def test_main_axes_are_the_leading_singular_vectors():
    rng = np.random.default_rng(0)
    matrix = (rng.normal(size=(60, 3)) * [9, 5, 2]) @ rng.normal(size=(3, 40))
    axes = links.main_axes(sparse.csr_array(matrix.astype(np.float32)), 2)
    leading = np.linalg.svd(matrix)[2][:2]
    np.testing.assert_allclose(np.linalg.norm(leading @ axes, axis=1), 1, atol=1e-3)
