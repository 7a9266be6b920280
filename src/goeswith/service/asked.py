"""The API's request bodies, and their limits."""

from typing import Annotated, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, WithJsonSchema

from goeswith.bundler.arguments import MAX_CART, MAX_INTENT
from goeswith.data import Kind, Shape
from goeswith.discovery import Rules
from goeswith.policy import Status
from goeswith.review.editing import MAX_TEXT
from goeswith.review.slots import MAX_OPTIONS, MAX_PRODUCTS

MAX_K = 1000
MAX_NAMES = 20
MAX_CANDIDATES = 50_000
MAX_ID = 500
MAX_AMOUNT = 1e12

Id = Annotated[
    str,
    Field(max_length=MAX_ID),
    # Many platforms' ids are numbers, and reach a cart page as such.
    BeforeValidator(lambda id_: str(id_) if type(id_) is int else id_),
    WithJsonSchema({"anyOf": [{"type": "string", "maxLength": MAX_ID}, {"type": "integer"}]}),
]
Cart = Annotated[list[Id], Field(max_length=MAX_CART, description="The shop's product ids.")]
Members = Annotated[list[Id], Field(max_length=MAX_OPTIONS)]
Count = Annotated[int, Field(ge=1, le=MAX_K, description="How many at most.")]
Candidates = Annotated[
    list[Id] | None, Field(max_length=MAX_CANDIDATES, description="Choose among these ids only.")
]
Intent = Annotated[
    str | None, Field(max_length=MAX_INTENT, description="What it is for, in free words.")
]


class Body(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        strict=True,
        str_strip_whitespace=True,
        allow_inf_nan=False,
        use_attribute_docstrings=True,
    )


class Items(Body):
    items: Cart


class Complete(Body):
    items: Cart = Field(default_factory=list)
    k: Count = 10
    candidates: Candidates = None
    intent: Intent = None


class Rank(Body):
    customer: Id | None = None
    """The shop's own customer id. It needs the owner's key."""
    items: Cart | None = None
    k: Count = 10
    candidates: Candidates = None
    approved_only: bool = False
    """Only approved and supplied bundles, with reasons for shoppers, as the storefront key gets."""


class Name(Items):
    n: int = Field(3, ge=1, le=MAX_NAMES, description="How many at most.")


class Choices(Body):
    status: Status = "proposed"
    name: str | None = Field(None, min_length=1, max_length=MAX_TEXT["name"])
    """Null goes back to the suggested name."""
    intent: str | None = Field(None, min_length=1, max_length=MAX_TEXT["intent"])
    """Null goes back to the suggested intent."""
    price: Annotated[float, Field(le=MAX_AMOUNT)] | Annotated[str, Field(max_length=20)] | None = (
        None
    )
    """A number, or text such as "9,99" or "15%". Null goes back to the suggested price."""


class NewSlot(Body):
    items: Members = Field(min_length=1, description="The products that may fill it.")
    label: str = ""
    pick: int = 1
    quantity: int = 1


class NewBundle(Choices):
    items: Members = Field(default_factory=list, description="All the products of a fixed set.")
    slots: list[NewSlot] = Field(
        default_factory=list, max_length=MAX_PRODUCTS, description="All the slots of a deal."
    )


class Change(NewBundle):
    slot: int = Field(0, description="From 0: the slot for `add`, `label`, `pick` and `quantity`.")
    label: str = ""
    pick: int = 1
    quantity: int = 1
    add: Members = Field(default_factory=list, description="Products to put in.")
    remove: Members = Field(default_factory=list, description="Products to take out.")
    revision: int | None = Field(None, ge=0)
    """The revision you last saw. If a field you send has changed since, the answer is 409."""


Names = Annotated[list[Id], Field(default_factory=list, max_length=MAX_CANDIDATES)]


class ShopRules(Body):
    """The keys of a rules file. One that is left out has its default."""

    ban_products: Names
    ban_categories: Names
    feature_products: Names
    feature_categories: Names
    min_stock: float = Rules.min_stock
    min_size: int = Rules.min_size
    max_size: int = Rules.max_size
    min_price: float = Rules.min_price
    max_price: float | None = None
    season: Names
    only_categories: Names
    theme: str = ""
    kinds: list[Kind] = Field(default_factory=lambda: list(get_args(Kind)))
    shapes: list[Shape] = Field(default_factory=lambda: list(get_args(Shape)))
    recipes: list[list[str] | str] = Field(default_factory=list)
    """Each is a list of type names, or text such as "Curry + Rice + Naan"."""
    discount: float = Rules.discount
    min_margin: float = Rules.min_margin


class TypeChanges(Body):
    move: dict[str, str] = Field(default_factory=dict)
    """A type's name by product id. An empty name takes an earlier move back."""
    rename: dict[str, str] = Field(default_factory=dict, max_length=100)
    """New names by present name. The name of another type merges the two."""


class Stock(Body):
    stock: dict[str, Annotated[float, Field(ge=-MAX_AMOUNT, le=MAX_AMOUNT)]]
    """Units by product or variant id. Products that are left out stay as they are."""
