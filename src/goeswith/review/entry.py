"""A bundle as the owner sees it: with titles, a price and a status."""

from dataclasses import asdict, dataclass, fields
from typing import Any, Literal, TypeAlias

from goeswith.data import Bundle, Evidence
from goeswith.pricing import Price
from goeswith.store import record

Status: TypeAlias = Literal["proposed", "approved", "rejected"]
Trend: TypeAlias = Literal["new", "fading"]


@dataclass(frozen=True)
class Product:
    id: str
    title: str  # the id, where the shop gave no title
    price: float | None = None
    variants: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Entry(Bundle):
    products: tuple[Product, ...]  # in step with `items`
    price: Price | None
    own_price: bool = False  # `price.suggested` is the owner's figure
    idea: bool = False  # too few orders back it
    status: Status = "proposed"
    trend: Trend | None = None  # since the previous list
    unavailable: tuple[str, ...] = ()  # its products that are no longer on sale
    revision: int = 0  # of the owner's latest change

    @property
    def bundle(self) -> Bundle:
        return Bundle(**{field.name: getattr(self, field.name) for field in fields(Bundle)})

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
