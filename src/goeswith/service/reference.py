"""The OpenAPI description, and a page drawn from it that needs nothing from elsewhere."""

import json
from copy import deepcopy
from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from goeswith.service.access import is_owner
from goeswith.service.live import Folder
from goeswith.service.pages import render

router = APIRouter(include_in_schema=False)


@router.get("/openapi.json")
def description(request: Request) -> dict[str, Any]:
    spec = deepcopy(request.app.openapi())
    spec["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
    return spec | {"security": [{}, {"key": []}]}


@router.get("/docs")
def docs(request: Request, live: Folder) -> HTMLResponse:
    """The examples use the shop's own first bundle, if the reader may see it."""
    offered = live.review().model.listing.offered if live.ready and is_owner(request) else []
    items = list(offered[0].items) if offered else ["SKU-1", "SKU-2"]
    examples = {
        "complete": {"items": items[:1], "k": 3},
        "rank": {"items": items[:1], "k": 1},
        # The rest change the folder, so they name nothing that it holds.
        "change_bundle": {"status": "approved"},
        "add_bundle": {"items": ["A PRODUCT ID", "ANOTHER"]},
        "replace_rules": {"ban_products": ["A PRODUCT ID"]},
        "change_types": {"move": {"A PRODUCT ID": "A type"}},
        "record_launch": {"day": "2025-03-31"},
        "update_stock": {"stock": {"A PRODUCT ID": 25}},
    }
    return render(
        request,
        "docs.html",
        spec=description(request),
        example=lambda name: json.dumps(examples.get(name, {"items": items})),
        example_id=offered[0].id if offered else "ID",
        type_of=_type_of,
    )


def _type_of(schema: dict[str, Any]) -> str:
    """A JSON schema in a few words."""
    if "$ref" in schema:
        return schema["$ref"].rpartition("/")[2]
    if "anyOf" in schema:
        return " or ".join(map(_type_of, schema["anyOf"]))
    if "enum" in schema:
        return " or ".join(map(json.dumps, schema["enum"]))
    kind = f"list of {_type_of(schema['items'])}" if "items" in schema else schema["type"]
    if "maxItems" in schema:
        return f"{kind}, up to {schema['maxItems']:,}"
    if kind == "integer" and "maximum" in schema:
        return f"{kind}, {schema['minimum']:,.0f} to {schema['maximum']:,.0f}"
    return kind
