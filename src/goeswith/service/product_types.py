"""The products' types: their calls, and the page on which they are corrected."""

from itertools import islice
from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter, HTTPException, Query, Request
from fastapi.responses import HTMLResponse

from goeswith.data import UnknownIdError
from goeswith.review import correct_types, search
from goeswith.service import answers, asked
from goeswith.service.live import Folder, Latest
from goeswith.service.pages import render

MOST_TYPES, MOST_PRODUCTS = 3000, 300

router = APIRouter(tags=["The shop"])

Words = Annotated[str, Query(max_length=200)]


@router.get("/v1/types", response_model=answers.Types)
def list_types(review: Latest) -> Any:
    """The types of the shop's products, best-selling first."""
    signals = review.model.signals
    types, known = signals.types, signals.types.numbers >= 0
    sizes = np.bincount(types.numbers[known], minlength=len(types.labels))
    sales = np.bincount(types.numbers[known], signals.orders.counts[known], len(types.labels))
    ranked = np.lexsort((-sizes, -sales)).tolist()
    return {"types": [{"name": types.labels[n], "products": int(sizes[n])} for n in ranked]}


@router.patch("/v1/types", response_model=answers.Types)
def change_types(body: asked.TypeChanges, review: Latest, live: Folder) -> Any:
    """Move products between types, and rename or merge types. Later runs keep the corrections."""
    try:
        correct_types(review.run, body.move, body.rename)
    except UnknownIdError as error:
        raise HTTPException(422, str(error)) from None
    return list_types(live.after_write())


@router.get("/types", include_in_schema=False)
def types_page(request: Request, review: Latest, q: Words = "", of: Words = "") -> HTMLResponse:
    """The products that match the search and are `of` the type, best-sellers first."""
    signals = review.model.signals
    types, catalogue = signals.types, signals.shop.catalogue
    found = (item for item in search.matching(signals, q) if of in ("", types.label(item)))
    rows = [
        (review.model.policy.product(catalogue.ids[item]), types.label(item), types.source(item))
        for item in islice(found, MOST_PRODUCTS)
    ]
    listed = list_types(review)["types"][:MOST_TYPES]
    context = {"types": listed, "rows": rows, "q": q, "of": of, "most": MOST_PRODUCTS}
    return render(request, "types.html", review=review, **context)
