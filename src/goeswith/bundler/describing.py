"""From a set of products to a named, explained `Bundle`."""

from collections.abc import Iterable, Sequence

from goeswith.bundler.tasks import Tasks
from goeswith.data import Bundle, Evidence, Indices, bundle_id
from goeswith.discovery import kind_of_items
from goeswith.naming import Namer

NAMES_TRIED = 30


def describe_all(
    sets: Sequence[Indices], tasks: Tasks, namer: Namer, taken: Iterable[str] = ()
) -> list[Bundle]:
    """Describe each set, under a name that is not taken and that no other of them has."""
    used = {name.casefold() for name in taken}
    bundles = []
    for items, evidence in zip(sets, tasks.ledger.evidence_for_all(sets), strict=True):
        bundles.append(_describe(items, evidence, tasks, namer, used))
        used.add(bundles[-1].name.casefold())
    return bundles


def _describe(
    items: Indices, evidence: Evidence, tasks: Tasks, namer: Namer, used: set[str]
) -> Bundle:
    ids = tasks.signals.shop.catalogue.ids.texts(items)
    explanation = tasks.explainer.explain(items)
    name = namer.names(items, explanation.intent, 1)[0]
    if name.casefold() in used:
        options = namer.names(items, explanation.intent, NAMES_TRIED)
        # Where words run out, only the products' ids tell two bundles apart.
        by_ids = f"{name} ({', '.join(ids)})"
        name = next((option for option in options if option.casefold() not in used), by_ids)
    return Bundle(
        id=bundle_id(ids),
        items=ids,
        name=name,
        intent=explanation.intent,
        kind=kind_of_items(items, tasks.signals.types),
        evidence=evidence,
        reason=explanation.reason,
    )
