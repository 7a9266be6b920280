"""Other miners, given the same cleaned baskets as goeswith.

python -m benchmarks.peers mlxtend|rusket BASKETS.npz [SUPPORT]

It prints the seconds that mining took.
"""

import sys
import time

import numpy as np
import pandas as pd
from scipy import sparse

MAX_ITEMS = 5


def mlxtend_rules(table: pd.DataFrame, support: float = 0.005) -> pd.DataFrame:
    from mlxtend.frequent_patterns import association_rules, fpgrowth

    itemsets = fpgrowth(table, min_support=support, max_len=MAX_ITEMS)
    return association_rules(itemsets, metric="lift", min_threshold=1)


def one_hot(baskets: sparse.csr_array) -> pd.DataFrame:
    return pd.DataFrame(baskets.astype(bool).toarray())


def _time_mlxtend(baskets: sparse.csr_array, support: float = 0.005) -> float:
    import mlxtend.frequent_patterns  # noqa: F401  (imported off the clock)

    table = one_hot(baskets[:, np.unique(baskets.indices)])  # what never sold is in no export
    start = time.perf_counter()
    mlxtend_rules(table, support)
    return time.perf_counter() - start


def _time_rusket(baskets: sparse.csr_array, support: float = 0.002) -> float:
    """Its FP-growth, which is many times quicker than its Eclat on Online Retail."""
    import rusket

    table = one_hot(baskets)
    start = time.perf_counter()
    rusket.fpgrowth(table, min_support=support, max_len=MAX_ITEMS)
    return time.perf_counter() - start


if __name__ == "__main__":
    timer = {"mlxtend": _time_mlxtend, "rusket": _time_rusket}[sys.argv[1]]
    print(timer(sparse.load_npz(sys.argv[2]), *map(float, sys.argv[3:])))
