"""The shop-wide search: from orders and rules to a list of bundles."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from goeswith.data import Indices, Slot, Slots, as_slots, shape_of, size_of
from goeswith.discovery.appraisal import Appraiser
from goeswith.discovery.candidates import Candidate, find_candidates, standing
from goeswith.discovery.coverage import Coverage
from goeswith.discovery.deals import find_deals
from goeswith.discovery.options import from_recipe, refreshed, type_slots, with_quantities
from goeswith.discovery.scope import Scope
from goeswith.discovery.selection import select
from goeswith.discovery.settings import DEFAULTS, Settings
from goeswith.discovery.shortlist import Shortlist
from goeswith.signals import Signals
from goeswith.signals.types import ProductTypes, label_for
from goeswith.text.spelling import as_heading

SEEDS_PER_BUNDLE, FEWEST_SEEDS = 15, 750
# Types are far fewer than products.
SEEDS_PER_DEAL_SEED = 3


def search(
    scope: Scope,
    types: ProductTypes,
    coherence: Callable[[Indices], float],
    shortlist: Shortlist,
    top: int,
    incumbents: Iterable[Slots] = (),
    settings: Settings = DEFAULTS,
) -> list[tuple[Slot[int], ...]]:
    """The owner's recipes and what orders back, up to `top` in all, by money at stake.

    `incumbents` are the previous list's bundles. Each stays while the orders back it and the rules
    allow it, unless a clearly better one displaces it.
    """
    coverage = Coverage(scope.orders.cooccurrence)
    recipes = _recipes(scope, types).values()
    own = [s for s in dict.fromkeys(recipes) if s and not shortlist.has(s)][:top]
    candidates = list(_candidates(scope, types, coverage, top, incumbents, settings))
    appraiser = Appraiser(scope, types, coherence, settings)
    chosen = select(own, candidates, appraiser, coverage, shortlist, top, settings)
    listed = (_as_sold(slots, scope, types) for slots in chosen)
    return sorted(listed, key=lambda slots: -scope.stakes.of(slots).worth)


def _recipes(scope: Scope, types: ProductTypes) -> dict[tuple[str, ...], tuple[Slot[int], ...]]:
    """Each of the owner's recipes with its slots; none where it can't be listed."""
    filled = {names: from_recipe(names, scope, types) for names in scope.rules.recipes}
    return {names: slots if scope.fits(slots) else () for names, slots in filled.items()}


def _candidates(
    scope: Scope,
    types: ProductTypes,
    coverage: Coverage,
    top: int,
    incumbents: Iterable[Slots],
    settings: Settings,
) -> Iterator[Candidate]:
    counted, rules = scope.orders.cooccurrence, scope.rules
    seeds, offered = max(FEWEST_SEEDS, SEEDS_PER_BUNDLE * top), type_slots(scope, types)
    for bundle in incumbents:
        if size_of(slots := refreshed(as_slots(bundle), offered, scope)) > 1:
            yield standing(slots, counted)
    if "fixed" in rules.shapes:
        boost = np.where(scope.featured, settings.featured, 1.0)
        yield from find_candidates(counted, scope.allowed, boost, seeds, rules.max_size)
    if rules.shapes != ("fixed",):
        yield from find_deals(offered, coverage, seeds // SEEDS_PER_DEAL_SEED, rules)


def _as_sold(
    slots: Sequence[Slot[int]], scope: Scope, types: ProductTypes
) -> tuple[Slot[int], ...]:
    """With labels and quantities, and a deal's main slot first."""
    if shape_of(slots) == "fixed":
        ordered = sorted(slots, key=lambda slot: slot.items)
    else:
        counts, spend_on = scope.orders.counts, scope.stakes.spend_on
        ordered = sorted(slots, key=lambda s: (-spend_on(s), -counts[list(s.items)].sum(), s.items))
    labelled = tuple(replace(slot, label=_label(slot, scope, types)) for slot in ordered)
    several = with_quantities(labelled, scope.orders)
    return several if scope.fits(several) else labelled


def _label(slot: Slot[int], scope: Scope, types: ProductTypes) -> str:
    """With the theme where that is what its options have in common: "Christmas Ribbon"."""
    if len(slot.items) == 1:
        return ""
    label, theme = label_for(slot.items, types), scope.rules.theme.casefold()
    shared = all(theme in scope.catalogue.titles[item].casefold() for item in slot.items)
    return f"{as_heading(theme)} {label}" if shared and theme not in label.casefold() else label


def why_no_recipe(scope: Scope, types: ProductTypes) -> list[str]:
    """A sentence for each of the owner's recipes that can't be listed."""
    return [
        f"The recipe “{' + '.join(names)}” can't be filled from what is on sale, within the rules."
        for names, slots in _recipes(scope, types).items()
        if not slots
    ]


def why_short(signals: Signals, found: int, top: int) -> str:
    """One sentence on why a list has fewer bundles than were asked for; empty if it hasn't."""
    sizes = signals.shop.orders.sizes
    if found >= top:
        return ""
    if found:
        return f"The list ends at {found}: no other set of products has enough orders behind it."
    if not len(sizes):
        return "No bundles were found, because there are no orders to back any."
    if sizes.max() < 2:
        return "No bundles were found, because every order holds only one product."
    return (
        f"No bundles were found: in these {len(sizes):,} orders, no products on sale are bought "
        "together by enough customers to rule out chance."
    )
