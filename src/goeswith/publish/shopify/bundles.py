"""A real Shopify bundle: a product whose variants are made of other products' variants."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from goeswith.data import Catalogue
from goeswith.export.drafts import TAG, Mark, description
from goeswith.export.offers import Offer, weight_of
from goeswith.export.shopify import handle_of
from goeswith.publish.shopify.api import Api
from goeswith.publish.shopify.choices import Choice, choices_of
from goeswith.publish.steps import Step, saving, terms
from goeswith.web.pages import counted
from goeswith.workers import in_runs

VARIANTS_A_CALL = 25
_FIELDS = {"name": "title", "description": "descriptionHtml"}


@dataclass(frozen=True)
class Present:
    """A bundle that an earlier run made."""

    id: str
    title: str
    live: bool
    mark: Mark


class Bundle:
    def __init__(
        self, api: Api, offer: Offer, catalogue: Catalogue, present: Present | None
    ) -> None:
        self._api, self._present = api, present
        self.offer, self._choices = choices_of(offer.without_tiers())
        self._words = {"name": offer.entry.name, "description": description(self.offer, catalogue)}
        self._mark = Mark.of(offer.sku, **self._words)

    @property
    def handle(self) -> str:
        return handle_of(self.offer.entry)

    def step(self, currency: str) -> Step:
        present, what = self._present, terms(self.offer, currency)
        if len(self._choices) > 1:
            what += f", in {counted(len(self._choices), 'variant')}"
        if not present:
            return Step(saving(self.offer.entry.name, what, None, False), self._create)
        saved = self._variants(present.id)
        words = [k for k in self._words if getattr(present.mark, k) != getattr(self._mark, k)]
        pairs = [(one, saved[one.values]) for one in self._choices if one.values in saved]
        differing = {
            "choices": not len(pairs) == len(saved) == len(self._choices),
            "price": any(self._prices(one) != _prices_of(variant) for one, variant in pairs),
            "parts": any(_units(one) != _units_of(variant) for one, variant in pairs),
        }
        changes = [*words, *(name for name, differs in differing.items() if differs)]
        run = partial(self._update, present.id, words, saved) if changes else None
        return Step(saving(self.offer.entry.name, what, changes, present.live), run)

    def _create(self) -> None:
        """It goes by its handle and is marked at once, so a second try finds it and goes on."""
        image = {"originalSource": self.offer.image, "contentType": "IMAGE"}
        draft = {
            **{_FIELDS[name]: text for name, text in self._words.items()},
            "handle": self.handle,
            "status": "DRAFT",
            "tags": [TAG],
            "files": [image | {"alt": self.offer.entry.name}] if self.offer.image else [],
            "metafields": [self._marking()],
        }
        self._set_parts(self._set({"handle": self.handle}, draft, {}))

    def _update(self, id_: str, words: Sequence[str], saved: dict[Any, Any]) -> None:
        # Metafields stay out of this call, which would delete all others.
        self._set({"id": id_}, {_FIELDS[name]: self._words[name] for name in words}, saved)
        self._set_parts(id_)
        self._api.change("SetMetafields", metafields=[self._marking() | {"ownerId": id_}])

    def _set(
        self, identifier: dict[str, str], fields: dict[str, Any], saved: dict[Any, Any]
    ) -> str:
        menus: dict[str, dict[str, None]] = {}
        for choice in self._choices:
            for name, value in choice.values:
                menus.setdefault(name, {})[value] = None
        options = [{"name": k, "values": [{"name": v} for v in its]} for k, its in menus.items()]
        variants = [self._variant(choice, saved.get(choice.values)) for choice in self._choices]
        product = fields | {"productOptions": options, "variants": variants}
        started = self._api.change("SetProduct", identifier=identifier, input=product)
        return self._api.finished(started["productSetOperation"]["id"])

    def _variant(self, choice: Choice, saved: Any) -> dict[str, Any]:
        price, regular = self._prices(choice)
        weight = {"value": weight_of(choice.parts) or 0, "unit": "GRAMS"}
        return ({"id": saved["id"]} if saved else {}) | {
            "optionValues": [{"optionName": name, "name": value} for name, value in choice.values],
            "price": price,
            "compareAtPrice": regular,
            "requiresComponents": True,  # so it can't be bought before it has its parts
            "inventoryItem": {"sku": self.offer.sku, "measurement": {"weight": weight}},
        }

    def _set_parts(self, id_: str) -> None:
        saved, updates = self._variants(id_), []
        for choice in self._choices:
            variant = saved[choice.values]
            wanted, present = _units(choice), _units_of(variant)
            if wanted == present:
                continue
            parts = [{"id": part, "quantity": units} for part, units in wanted.items()]
            lists = {
                "productVariantRelationshipsToCreate": [p for p in parts if p["id"] not in present],
                "productVariantRelationshipsToUpdate": [p for p in parts if p["id"] in present],
                "productVariantRelationshipsToRemove": [
                    id_ for id_ in present if id_ not in wanted
                ],
            }
            price = {"calculation": "FIXED", "price": self._prices(choice)[0]}
            parent = {"parentProductVariantId": variant["id"], "priceInput": price}
            updates.append(parent | {name: items for name, items in lists.items() if items})
        for batch in in_runs(updates, VARIANTS_A_CALL):
            self._api.change("SetParts", input=batch, repeatable=False)

    def _variants(self, id_: str) -> dict[Any, Any]:
        return {
            tuple((one["name"], one["value"]) for one in variant["selectedOptions"]): variant
            for variant in self._api.pages("BundleVariants", "variants", id=id_)
        }

    def _prices(self, choice: Choice) -> tuple[str | None, ...]:
        return tuple(map(_amount, self.offer.prices(choice.parts)))

    def _marking(self) -> dict[str, str]:
        return {"namespace": "goeswith", "key": "bundle", "type": "json", "value": str(self._mark)}


def _units(choice: Choice) -> dict[str, int]:
    return {part.variant.handle: part.units for part in choice.parts}


def _units_of(variant: Any) -> dict[str, int]:
    parts = variant["productVariantComponents"]["nodes"]
    return {part["productVariant"]["id"]: part["quantity"] for part in parts}


def _prices_of(variant: Any) -> tuple[str | None, ...]:
    return _amount(variant["price"]), _amount(variant["compareAtPrice"])


def _amount(money: float | str | None) -> str | None:
    return None if money is None else f"{float(money):.2f}"
