"""Reading a shop, planning what to change in it, and carrying the plan out."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial

from filelock import FileLock, Timeout

from goeswith.data import InputError
from goeswith.export import Outgoing
from goeswith.export.drafts import digest
from goeswith.export.links import additions
from goeswith.export.offers import UnfitError, offer_of
from goeswith.export.products import ShopProduct
from goeswith.policy import launches_in, sku_of
from goeswith.pricing import minor_units
from goeswith.publish.connection import Connection, RefusedError, ShopError, address
from goeswith.publish.matching import Matcher
from goeswith.publish.shopify import Shopify
from goeswith.publish.steps import Platform, Step
from goeswith.publish.woocommerce import WooCommerce
from goeswith.review import Review, launch
from goeswith.text.cache import cache_folder
from goeswith.web.pages import counted

SHOP_VARIABLE = "GOESWITH_SHOP"
PLATFORMS: dict[str, Callable[[Connection, str, Outgoing], Platform]] = {
    "shopify": Shopify,
    "woocommerce": WooCommerce,
}


@dataclass(frozen=True)
class Plan:
    shop: str
    steps: Sequence[Step]
    notes: Sequence[str]
    review: Review

    @property
    def changes(self) -> list[Step]:
        return [step for step in self.steps if step.run]

    @property
    def digest(self) -> str:
        """The same for two plans that read the same."""
        return digest(repr((self.shop, self.steps, self.notes)))

    def run(self) -> Iterator[tuple[Step, str]]:
        """Take each step in turn, and yield it with the shop's reason if it was refused.

        A bundle is recorded as launched once it is in the shop. `ShopError` ends the run.
        """
        launched = launches_in(self.review.model.policy.decisions)
        for step in self.steps:
            try:
                with _answers_understood():
                    if step.run:
                        step.run()
            except RefusedError as error:
                yield step, str(error)
                continue
            except ShopError as error:
                again = "Publish again to finish: what is done will not be done twice."
                raise ShopError(f"{error} {again}") from None
            if step.bundle and step.bundle not in launched:
                self._launch(step.bundle)
            if step.run:
                yield step, ""

    def _launch(self, id_: str) -> None:
        # Launching approves, so it must not undo a decision that was made meanwhile.
        if self.review.refreshed()[id_].status == "approved":
            launch(self.review.run, [id_])


def token_variable(to: str) -> str:
    return f"GOESWITH_{to.upper()}_TOKEN"


@contextmanager
def planned(review: Review, to: str, shop: str, links: bool = True) -> Iterator[Plan]:
    """Read the shop and say what would change. The plan can be run inside the block."""
    if to not in PLATFORMS:
        raise InputError(f"Can't publish to {to!r}: choose {' or '.join(PLATFORMS)}.")
    url, token = address(shop), os.environ.get(token_variable(to), "").strip()
    if not (token and token.isascii() and token.isprintable()):
        raise InputError(f"Set the environment variable {token_variable(to)} to the shop's token.")
    outgoing = Outgoing.of(review)
    if not outgoing.approved:
        raise InputError("No bundle is approved yet: approve some first.")
    with closing(Connection(url, [token, token.rpartition(":")[2]])) as connection:
        platform = PLATFORMS[to](connection, token, outgoing)
        with _alone(connection.name):
            steps, notes = _plan(platform, to, outgoing, links)
            yield Plan(connection.name, steps, notes, review)


def _plan(
    platform: Platform, to: str, outgoing: Outgoing, links: bool
) -> tuple[list[Step], list[str]]:
    catalogue, bundles = outgoing.catalogue, outgoing.sellable

    def bundled(products: list[ShopProduct]) -> set[str]:
        find = Matcher(products, catalogue, to)
        items = (item for entry in bundles for item in entry.options)
        return {match.product.id if (match := find(item)) else item for item in items}

    with _answers_understood():
        products = platform.read(bundled)
    _require_currency(catalogue.currency, platform.currency)
    find, steps, notes = Matcher(products, catalogue, to), [], outgoing.warnings()
    variants = (variant for product in products for variant in product.variants)
    taken = {one.sku.upper() for one in products} | {one.sku.upper() for one in variants}
    placed = set()
    for entry in bundles:
        if sku := next(filter(taken.__contains__, outgoing.skus(entry)), None):
            notes.append(
                f"{entry.name!r} is left out: a product that was not published from here has the "
                f"SKU {sku}. Delete that one, and publish again."
            )
            continue
        try:
            offer = offer_of(entry, find, minor_units(catalogue))
            with _answers_understood():
                (first, *others), remarks = platform.steps(offer)
        except UnfitError as error:
            notes.append(error.about(entry))
            continue
        placed.add(sku_of(entry))
        steps += [replace(first, bundle=entry.id), *others]
        notes += remarks
    notes += [
        f"{name!r} is still on sale in the shop as it was, but is not among these bundles."
        for sku, name in platform.live().items()
        if sku not in placed
    ]
    return steps + (_linking(platform, find, outgoing) if links else []), notes


def _linking(platform: Platform, find: Matcher, outgoing: Outgoing) -> list[Step]:
    def on_sale(item: str) -> ShopProduct | None:
        return match.product if (match := find(item)) and match.product.active else None

    wanted: dict[ShopProduct, dict[str, str]] = {}
    for item, others in outgoing.links.items():
        if product := on_sale(item):
            found = (one for one in map(on_sale, others) if one and one.in_stock)
            titles = {one.id: one.title for one in found if one is not product}
            wanted.setdefault(product, {}).update(titles)
    new = {one: ids for one, titles in wanted.items() if (ids := additions(one.linked, titles))}
    if not new:
        return []
    count = counted(sum(map(len, new.values())), "link")
    sentence = f"Add {count} to {counted(len(new), 'product')}, which shoppers see at once."
    lines = (f"{p.title}: {', '.join(wanted[p][id_] for id_ in ids)}" for p, ids in new.items())
    run = partial(platform.link, {product.id: ids for product, ids in new.items()})
    return [Step(sentence, run, tuple(lines))]


def _require_currency(ours: str, theirs: str) -> None:
    if len(ours) == len(theirs) == 3 and ours.isupper() and ours != theirs:
        raise InputError(f"These prices are in {ours}, but the shop sells in {theirs}.")


@contextmanager
def _alone(shop: str) -> Iterator[None]:
    """Two runs at once would each find a bundle missing, and each create it."""
    cache_folder().mkdir(parents=True, exist_ok=True)
    lock = FileLock(cache_folder() / f"publish-{digest(shop)}.lock", thread_local=False)
    try:
        held = lock.acquire(timeout=0)
    except Timeout:
        raise ShopError(f"Another run is publishing to {shop}: wait for it to end.") from None
    with held:
        yield


@contextmanager
def _answers_understood() -> Iterator[None]:
    """Plugins, firewalls and maintenance pages answer in shapes that no API describes."""
    try:
        yield
    except InputError:
        raise
    except (LookupError, TypeError, AttributeError, ValueError) as error:
        raise ShopError("The shop gave an answer that goeswith does not understand.") from error
