"""report.html, and the figures at its top."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from goeswith.policy import Entry, Proposals
from goeswith.report.relations import panels
from goeswith.signals import Signals
from goeswith.web.pages import day, environment


@dataclass(frozen=True)
class Summary:
    period: str  # empty if the orders have no dates
    products: int  # in some bundle
    orders: int  # that hold a whole bundle
    revenue: float | None  # what those orders paid for the bundles' products, each line once


def summary(entries: Sequence[Entry], signals: Signals) -> Summary:
    catalogue, orders = signals.shop.catalogue, signals.shop.orders
    holding, paid = np.zeros(len(orders), bool), np.zeros(orders.baskets.nnz, bool)
    for entry in entries:
        if entry.evidence.orders:
            known = entry.without({i for i, cause in entry.causes.items() if cause == "gone"})
            items = catalogue.ids.numbers(known.options)
            rows = signals.orders.holding([s.converted(catalogue.ids.numbers) for s in known.slots])
            holding[rows] = True
            lines = orders.lines_of(rows)
            paid[lines[np.isin(orders.baskets.indices[lines], items)]] = True
    ends = map(str, orders.times[[0, -1]]) if orders.times is not None and len(orders) else iter(())
    return Summary(
        period=" to ".join(dict.fromkeys(map(day, ends))),
        products=len({item for entry in entries for item in entry.options}),
        orders=int(holding.sum()),
        revenue=None
        if orders.revenue is None
        else float(np.nansum(orders.revenue[paid], dtype=float)),
    )


def page(proposals: Proposals, signals: Signals) -> str:
    """One self-contained file."""
    entries = [*proposals.bundles, *proposals.ideas]
    bundles = [entry for entry in entries if not entry.among_ideas]
    ideas = [entry for entry in entries if entry.among_ideas]
    return (
        environment("goeswith.report")
        .get_template("report.html")
        .render(
            proposals=proposals,
            shop=signals.shop,
            bundles=bundles,
            ideas=ideas,
            summary=summary(bundles, signals),
            panels=panels(bundles or ideas, signals),
        )
    )
