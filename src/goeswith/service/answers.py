"""The API's response bodies."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from goeswith.data import Evidence, Kind
from goeswith.review import Entry, Product, Status, Trend

Unknown = Annotated[list[str], Field(description="The ids sent that this shop does not have.")]


class Answer(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)


class Problem(Answer):
    detail: str
    """One sentence on what is wrong."""


class Price(Answer):
    regular: float
    """The products' current prices, added up."""
    suggested: float
    """The bundle's price: the owner's own, if they set one."""
    saving: float
    discount: float
    cost: float | None = None
    floor: float | None = None
    """The lowest price that keeps the minimum margin."""
    margin: float | None = None
    sets_sold: int | None = None
    break_even: int | None = None
    """Extra sales that pay for the discount on `sets_sold`."""


class Bundle(Answer):
    id: str
    name: str
    intent: str
    kind: Kind | None
    reason: str
    items: list[Product]
    status: Status
    price: Price | None
    """Null if a product has no price. The storefront key sees no costs or sales in it."""
    own_price: bool
    evidence: Evidence | None
    """Null for the storefront key."""
    idea: bool
    """Too few orders back it."""
    trend: Trend | None
    unavailable: list[str]
    """Its products that are no longer on sale."""
    revision: int

    @staticmethod
    def fields_of(entry: Entry, owner: bool) -> dict[str, Any]:
        """The storefront key is public, so it is not shown the shop's books."""
        fields = entry.to_json()
        if owner:
            return fields
        shown = ("regular", "suggested", "saving", "discount")
        price = fields["price"] and {name: fields["price"][name] for name in shown}
        return fields | {"price": price, "evidence": None, "trend": None}


class Bundles(Answer):
    bundles: list[Bundle]
    ideas: list[Bundle]
    """Those that too few orders back, until the owner approves or edits them."""


class DetectedBundle(Bundle):
    confidence: float


class Detected(Answer):
    bundles: list[DetectedBundle]
    unknown: Unknown


class Suggestion(Answer):
    item: str
    title: str
    score: float
    reason: str


class Completed(Answer):
    suggestions: list[Suggestion]
    unknown: Unknown


class Recommendation(Answer):
    bundle: Bundle
    score: float
    reason: str


class Ranked(Answer):
    bundles: list[Recommendation]
    unknown: Unknown


class Explained(Answer):
    intent: str
    reason: str
    unknown: Unknown


class Named(Answer):
    names: list[str]
    unknown: Unknown


class Products(Answer):
    products: list[Product]


class Restocked(Answer):
    updated: int
    unknown: Unknown


class Health(Answer):
    status: Literal["ok"]
    result: str | None
    """Changes with each `discover`. Null before the first upload."""
