"""The list over HTTP: reading it, and deciding on it."""

from typing import Annotated, Any, cast

from fastapi import APIRouter, HTTPException, Path, Query, Request

from goeswith.data import UnknownIdError
from goeswith.policy import Status
from goeswith.review import Edit, create, edit
from goeswith.review.slots import given_slots
from goeswith.service import answers, asked
from goeswith.service.access import is_owner, model_for
from goeswith.service.live import Folder, Latest

router = APIRouter(prefix="/v1", tags=["The list"])

BundleId = Annotated[str, Path(alias="id")]


@router.get("/bundles", response_model=answers.Bundles)
def list_bundles(review: Latest, request: Request, status: Status | None = None) -> Any:
    """Every bundle and idea. The storefront key sees only approved bundles that are on sale."""
    model = model_for(request, review)
    lists: dict[str, list[Any]] = {"bundles": [], "ideas": []}
    for entry in review.bundles() if is_owner(request) else model.listing.offered:
        if status in (None, entry.status):
            place = "ideas" if entry.among_ideas else "bundles"
            lists[place].append(answers.Bundle.fields_of(model[entry.id], model))
    return lists


@router.get("/bundles/{id:path}", response_model=answers.Bundle)
def get_bundle(id_: BundleId, review: Latest, request: Request) -> Any:
    """One bundle."""
    model = model_for(request, review)
    return answers.Bundle.fields_of(model[id_], model)


@router.patch("/bundles/{id:path}", response_model=answers.Bundle)
def change_bundle(id_: BundleId, body: asked.Change, review: Latest, live: Folder) -> Any:
    """Approve, reject or edit a bundle. Only the fields that are sent change."""
    change = cast(Edit, body.model_dump(exclude_unset=True, exclude={"revision"}))
    if id_ not in review:
        raise UnknownIdError("bundle", [id_])
    try:
        edit(review.run, [id_], change, body.revision)
    except UnknownIdError as error:  # of a product: the bundle itself is there
        raise HTTPException(422, str(error)) from None
    return live.after_write()[id_].to_json()


@router.post("/bundles", response_model=answers.Bundle, status_code=201)
def add_bundle(body: asked.NewBundle, review: Latest, live: Folder) -> Any:
    """Add a bundle of your own. A proposed one with these products becomes yours."""
    change = cast(Edit, body.model_dump(exclude_unset=True, exclude={"items", "slots"}))
    id_ = create(review.run, given_slots(body.model_dump(exclude_unset=True)) or (), change)
    return live.after_write()[id_].to_json()


@router.get("/products", response_model=answers.Products)
def find_products(
    review: Latest, q: Annotated[str, Query(max_length=200, description="Words, or an id.")] = ""
) -> Any:
    """Up to 12 products on sale whose id and title hold every word, best-sellers first."""
    return {"products": review.find_products(q)}
