"""The shop's rules and stock: their calls, and their pages."""

import calendar
from dataclasses import asdict
from itertools import chain, islice
from math import isfinite
from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter, HTTPException, Query, Request, UploadFile
from fastapi.responses import HTMLResponse

from goeswith.data import UnknownIdError
from goeswith.review import Review, restock, search, set_rules
from goeswith.review.settings import stock_in
from goeswith.service import answers, asked
from goeswith.service.files import Copies
from goeswith.service.live import Folder, Latest
from goeswith.service.pages import render
from goeswith.service.product_types import list_types

STOCK_PATH = "/stock"
STOCK_ROWS = 50
TYPES_NAMED = 8

router = APIRouter(tags=["The shop"])


@router.get("/v1/rules", response_model=asked.ShopRules)
def get_rules(review: Latest) -> Any:
    """The shop's rules."""
    return review.model.policy.rules.chosen


@router.put("/v1/rules", response_model=asked.ShopRules)
def replace_rules(body: asked.ShopRules, review: Latest, live: Folder) -> Any:
    """Replace the rules. They hold at once, and in every later run."""
    try:
        set_rules(review.run, body.model_dump(exclude_none=True))
    except UnknownIdError as error:
        raise HTTPException(422, str(error)) from None
    return get_rules(live.after_write())


@router.post("/v1/stock", response_model=answers.Restocked)
def update_stock(body: asked.Stock, review: Latest, live: Folder) -> Any:
    """Set products' stock, without refitting. What has none is not suggested from then on."""
    return _restock(body.stock, review, live)


@router.post(STOCK_PATH, include_in_schema=False)
def upload_stock(file: UploadFile, review: Latest, live: Folder) -> dict[str, Any]:
    copies = Copies()
    with copies.reading():
        units = stock_in(copies.add(file), review.model, {})
    return _restock(units, review, live)


@router.get("/rules", include_in_schema=False)
def rules_page(request: Request, review: Latest) -> HTMLResponse:
    catalogue, rules = review.model.shop.catalogue, review.model.policy.rules
    named = (*rules.ban_products, *rules.feature_products)
    paths = {tuple(path.split(" > ")) for path in catalogue.categories if path}
    steps = {" > ".join(path[:end]) for path in paths for end in range(1, len(path) + 1)}
    return render(
        request,
        "rules.html",
        review=review,
        rules=asdict(rules),
        chosen=rules.chosen,
        titles={
            id_: review.model.policy.product(id_).title for id_ in named if id_ in catalogue.ids
        },
        common_types=[one["name"] for one in list_types(review)["types"][:TYPES_NAMED]],
        categories=sorted(steps),
        months={name: n in rules.months for n, name in enumerate(calendar.month_abbr) if n},
    )


@router.get(STOCK_PATH, include_in_schema=False)
def stock_page(
    request: Request, review: Latest, q: Annotated[str, Query(max_length=200)] = ""
) -> HTMLResponse:
    """What matches the search; without one, sold-out products and then best-sellers."""
    policy = review.model.policy
    catalogue = policy.catalogue
    sold_out = np.flatnonzero(catalogue.stock <= 0).tolist()
    found = chain(() if q.strip() else sold_out, search.matching(policy.signals, q))
    rows = [
        (
            policy.product(catalogue.ids[item]),
            f"{catalogue.stock[item]:.10g}" if isfinite(catalogue.stock[item]) else "",
            policy.cause(catalogue.ids[item]),
        )
        for item in dict.fromkeys(islice(found, STOCK_ROWS))
    ]
    return render(request, "stock.html", review=review, rows=rows, q=q, sold_out=len(sold_out))


def _restock(units: dict[str, float], review: Review, live: Folder) -> dict[str, Any]:
    unknown = restock(review.run, units)
    live.after_write()
    return {"updated": len(units) - len(unknown), "unknown": unknown}
