"""The Youshu layout: fixed files of integer pairs, judged as CrossCBR's authors judge them."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse

from goeswith.data import (
    Bundle,
    BundleOrders,
    Catalogue,
    Customers,
    InputError,
    Orders,
    Query,
    Shop,
    Sparse,
    row_of,
)
from goeswith.evaluation.ranks import RECALL_METRICS, Case, RankExam
from goeswith.evaluation.split import Plan, Split, require_protocol


def is_youshu(folder: Path) -> bool:
    return (folder / "user_bundle_train.txt").is_file()


@dataclass(frozen=True)
class Youshu:
    folder: Path

    def split(self, plan: Plan) -> Split:
        if plan.task != "ranking":
            raise InputError("The Youshu layout has ids only, and serves only for ranking.")
        require_protocol(plan, "the Youshu layout", ["strict", "paper"])
        names = ("user_bundle_train", "user_bundle_tune", "user_bundle_test", "user_item")
        train, tune, test, history, members = map(self._pairs, (*names, "bundle_item"))
        users = max(table.shape[0] for table in (train, tune, test, history))
        bundles = max(members.shape[0], *(table.shape[1] for table in (train, tune, test)))
        items = max(history.shape[1], members.shape[1])
        train.resize(users, bundles)
        history.resize(users, items)
        members.resize(bundles, items)
        cold = not np.isin(test.indices, train.indices).any()

        def exam(held: Sparse) -> RankExam:
            pool = np.unique(held.indices) if cold else np.arange(bundles, dtype=np.int32)
            cases = (
                Case(Query(customer=user), row_of(held, user), pool, row_of(train, user))
                for user in np.flatnonzero(np.diff(held.indptr)).tolist()
            )
            return RankExam([[case] for case in cases], RECALL_METRICS)

        ranked = (
            "Only the new bundles of that file" if cold else "All but a user's training bundles"
        )
        return Split(
            shop=_shop(train, history, members),
            exam=exam(tune if plan.validation else test),
            valid=exam(tune),
            notes=[
                f"Fitted on the training file, scored on a published file. {ranked} are ranked."
            ],
        )

    def _pairs(self, name: str) -> Sparse:
        path = self.folder / f"{name}.txt"
        try:
            rows, columns = np.loadtxt(path, np.int32, ndmin=2).T
            return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns))).sign()
        except ValueError:
            raise InputError(f"{path} must hold two whole numbers a line.") from None


def _shop(train: Sparse, history: Sparse, members: Sparse) -> Shop:
    """There are no times, so a user's whole history is one order."""
    readers = np.flatnonzero(np.diff(history.indptr)).astype(np.int32)
    bought = train.tocoo()
    return Shop(
        catalogue=Catalogue.of([str(item) for item in range(members.shape[1])]),
        orders=Orders(baskets=history[readers], customers=readers),
        customers=Customers.from_ids(map(str, range(train.shape[0]))),
        bundles=[
            Bundle(str(n), tuple(map(str, row_of(members, n).tolist())))
            for n in range(members.shape[0])
        ],
        bundle_orders=BundleOrders(bought.row, bought.col),
    )
