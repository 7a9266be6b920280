"""bundles.csv: one row for each bundle and idea."""

from collections.abc import Callable

from goeswith.policy import Entry, Proposals
from goeswith.web.sheets import csv_text

COLUMNS: dict[str, Callable[[Entry], object]] = {
    "id": lambda entry: entry.id,
    "name": lambda entry: entry.name,
    "intent": lambda entry: entry.intent,
    "kind": lambda entry: entry.kind,
    "list": lambda entry: "idea" if entry.among_ideas else "bundle",
    "status": lambda entry: entry.status,
    "change": lambda entry: entry.change,
    "items": lambda entry: " | ".join(entry.items),
    "titles": lambda entry: " | ".join(product.title for product in entry.products),
    "reason": lambda entry: entry.reason,
    "orders": lambda entry: entry.evidence.orders,
    "customers": lambda entry: entry.evidence.customers,
    "lift": lambda entry: entry.evidence.lift,
    "revenue": lambda entry: entry.evidence.revenue,
    "months": lambda entry: " ".join(entry.evidence.months),
    "held": lambda entry: {True: "yes", False: "no", None: None}[entry.evidence.held],
    "regular_price": lambda entry: entry.price and entry.price.regular,
    "suggested_price": lambda entry: entry.price and entry.price.suggested,
    "break_even": lambda entry: entry.price and entry.price.break_even,
    "shape": lambda entry: entry.shape,
    "contents": lambda entry: entry.contents,
    "slots": lambda entry: " + ".join(f"{s.pick} of {' | '.join(s.items)}" for s in entry.layout),
    "offer": lambda entry: entry.offer(),
    "surcharges": lambda entry: (
        entry.price
        and " | ".join(f"{item}: {extra:.2f}" for item, extra in entry.price.surcharges.items())
    ),
    "one_short": lambda entry: entry.evidence.one_short,
    "at_stake": lambda entry: entry.evidence.at_stake,
    "seasonal": lambda entry: "yes" if entry.evidence.seasonal else "no",
}


def sheet(proposals: Proposals) -> bytes:
    entries = (*proposals.bundles, *proposals.ideas)
    rows = ([cell(entry) for cell in COLUMNS.values()] for entry in entries)
    text = csv_text(list(COLUMNS), rows)
    # Excel needs the mark to read UTF-8, and plain ASCII is easier on other readers without it.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")
