"""The Youshu layout: fixed files of integer pairs, judged as CrossCBR's authors judge them."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from goeswith.data import Indices, InputError, Query
from goeswith.evaluation.ranks import RECALL_METRICS, Case, RankExam
from goeswith.evaluation.split import Plan, Split, require_protocol
from goeswith.ingest import read


def is_youshu(folder: Path) -> bool:
    return (folder / "user_bundle_train.txt").is_file()


@dataclass(frozen=True)
class Youshu:
    folder: Path

    def split(self, plan: Plan) -> Split:
        if plan.task != "ranking":
            raise InputError("The Youshu layout has ids only, and serves only for ranking.")
        require_protocol(plan, "the Youshu layout", ["strict", "paper"])
        # There are no times, so a user's whole history is one order.
        shop = read(
            self._pairs("user_item", "customer", "item").with_columns(order="customer"),
            bundles=self._pairs("bundle_item", "bundle", "item"),
            bundle_orders=(train := self._pairs("user_bundle_train")),
        )
        tune, test = self._pairs("user_bundle_tune"), self._pairs("user_bundle_test")
        cold = set(test["bundle"]).isdisjoint(train["bundle"])

        def by_user(pairs: pl.DataFrame) -> dict[str, Indices]:
            rows = pairs.unique(maintain_order=True).group_by("customer", maintain_order=True).all()
            return {user: np.sort(shop.bundle_ids.numbers(ids)) for user, ids in rows.iter_rows()}

        def exam(held: pl.DataFrame) -> RankExam:
            offered = set(held["bundle"]) if cold else shop.bundle_ids
            pool, bought = np.sort(shop.bundle_ids.numbers(offered)), by_user(train)
            cases = (
                Case(
                    Query(customer=shop.customers.find(user)), ids, pool, bought.get(user, ids[:0])
                )
                for user, ids in by_user(held).items()
            )
            return RankExam([[case] for case in cases], RECALL_METRICS)

        ranked = (
            "Only the new bundles of that file" if cold else "All but a user's training bundles"
        )
        return Split(
            shop=shop,
            exam=exam(tune if plan.validation else test),
            valid=exam(tune),
            notes=[
                f"Fitted on the training file, scored on a published file. {ranked} are ranked."
            ],
        )

    def _pairs(self, name: str, first: str = "customer", second: str = "bundle") -> pl.DataFrame:
        path = self.folder / f"{name}.txt"
        try:
            left, right = np.loadtxt(path, np.int32, ndmin=2).T
        except ValueError:
            raise InputError(f"{path} must hold two whole numbers a line.") from None
        return pl.DataFrame({first: left, second: right}).cast(pl.String)
