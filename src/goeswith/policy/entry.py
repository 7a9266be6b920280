"""A bundle as people see it: with titles, a price and a status."""

from dataclasses import asdict, dataclass, field, fields
from math import isfinite
from typing import Any, Literal, TypeAlias

from goeswith.data import Bundle, Catalogue, Evidence
from goeswith.pricing import Price
from goeswith.store import record

Status: TypeAlias = Literal["proposed", "approved", "rejected"]
Trend: TypeAlias = Literal["new", "fading"]
Cause: TypeAlias = Literal["gone", "banned", "unlisted", "sold out", "low stock", "stopped selling"]


@dataclass(frozen=True)
class Product:
    id: str
    title: str  # the id, where the shop gave no title
    price: float | None = None
    variants: tuple[str, ...] = ()


def product(catalogue: Catalogue, id_: str) -> Product:
    """A product under its own id, which for a variant is its parent's."""
    (number,) = catalogue.ids.numbers([id_])
    id_, price = catalogue.ids[number], float(catalogue.prices[number])
    variants = tuple(catalogue.variants.get(id_, ()))
    return Product(
        id_, catalogue.label(number), round(price, 2) if isfinite(price) else None, variants
    )


@dataclass(frozen=True, kw_only=True)
class Entry(Bundle):
    products: tuple[Product, ...]  # in step with `items`
    price: Price | None
    own_price: bool = False  # `price.suggested` is the owner's figure
    price_stale: bool = False  # its parts no longer cost what they did when it was priced
    idea: bool = False  # too few orders back it
    status: Status = "proposed"
    kept: bool = False  # approved, edited or built, so that it outlives the list
    trend: Trend | None = None  # since the previous list
    causes: dict[str, Cause] = field(default_factory=dict, compare=False)  # of `unavailable`
    revision: int = 0  # of the owner's latest change

    @property
    def bundle(self) -> Bundle:
        return Bundle(**{field.name: getattr(self, field.name) for field in fields(Bundle)})

    @property
    def unavailable(self) -> tuple[str, ...]:
        """Its products that may not be offered."""
        return tuple(self.causes)

    @property
    def unsellable(self) -> tuple[str, ...]:
        """Those known not to be for sale. One that stopped selling may just be out of season."""
        return tuple(item for item, cause in self.causes.items() if cause != "stopped selling")

    @property
    def among_ideas(self) -> bool:
        return self.idea and not self.kept

    @property
    def change(self) -> str | None:
        """What has become of it since the previous list, in words."""
        return "no longer on sale" if self.unavailable else self.trend

    def to_json(self) -> dict[str, Any]:
        """The shape that bundles.json and the API share."""
        entry = {field.name: getattr(self, field.name) for field in fields(self)}
        del entry["products"], entry["confidence"]
        derived = ("saving", "discount", "margin", "break_even")
        return entry | {
            "items": [
                {name: value for name, value in vars(product).items() if value != ()}
                for product in self.products
            ],
            "evidence": vars(self.evidence),
            "price": self.price
            and asdict(self.price) | {name: getattr(self.price, name) for name in derived},
            "unavailable": self.unavailable,
        }

    @classmethod
    def from_json(cls, entry: dict[str, Any]) -> "Entry":
        products = tuple(record(Product, item) for item in entry["items"])
        parts = {
            "items": [product.id for product in products],
            "products": products,
            "evidence": record(Evidence, entry["evidence"]),
            "price": entry["price"] and record(Price, entry["price"]),
        }
        return record(cls, entry | parts)
