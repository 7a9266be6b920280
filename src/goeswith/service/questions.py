"""The five tasks over HTTP. Unknown ids are reported and left out; the rest is answered."""

from collections.abc import Container, Iterable
from functools import partial
from typing import Any

from fastapi import APIRouter, HTTPException, Request
from starlette.concurrency import run_in_threadpool

from goeswith.service import answers, asked
from goeswith.service.access import is_owner, model_for
from goeswith.service.live import Folder

router = APIRouter(prefix="/v1", tags=["Questions"])


@router.post("/complete", response_model=answers.Completed)
async def complete(body: asked.Complete, live: Folder, request: Request) -> Any:
    """Products to add to a cart, best first. An empty cart gets best-sellers."""
    model = model_for(request, live.review())
    catalogue = model.shop.catalogue
    items, unknown = _split(body.items, catalogue.ids)
    candidates = None
    if body.candidates is not None:
        candidates, more = _split(body.candidates, catalogue.ids)
        unknown += [id_ for id_ in more if id_ not in body.items]
    # Best-sellers would pass for an answer about products of which nothing is known.
    lost = body.items and not items
    ask = partial(model.complete, items, body.k, candidates, body.intent)
    # Going to a thread takes longer than answering, unless an intent has to be encoded.
    found = await run_in_threadpool(ask) if body.intent else [] if lost else ask()
    titles = map(catalogue.label, catalogue.ids.numbers(one.item for one in found))
    suggestions = [vars(one) | {"title": title} for one, title in zip(found, titles, strict=True)]
    return {"suggestions": suggestions, "unknown": unknown}


@router.post("/detect", response_model=answers.Detected)
def detect(body: asked.Items, live: Folder, request: Request) -> Any:
    """The bundles within a cart: those on the list first; and what would complete another."""
    model = model_for(request, live.review())
    items, unknown = _split(body.items, model.shop.catalogue.ids)
    bundles = [
        answers.Bundle.fields_of(entry, model) | {"confidence": entry.confidence}
        for entry in model.detect(items)
    ]
    steps = [
        vars(step)
        | {
            "bundle": answers.Bundle.fields_of(step.bundle, model),
            "add": [*map(model.policy.product, step.add)],
        }
        for step in model.next_steps(items)
    ]
    return {"bundles": bundles, "next_steps": steps, "unknown": unknown}


@router.post("/rank", response_model=answers.Ranked)
def rank(body: asked.Rank, live: Folder, request: Request) -> Any:
    """Bundles to offer to a customer or a cart, best first; with neither, the most popular."""
    if body.customer is not None and not is_owner(request):
        raise HTTPException(403, "The storefront key can't use a customer's history.")
    review = live.review()
    model = review.storefront if body.approved_only else model_for(request, review)
    items, unknown = _split(body.items or (), model.shop.catalogue.ids)
    candidates = None
    if body.candidates is not None:
        candidates, more = _split(body.candidates, review)
        unknown += more
    if body.customer is not None and model.shop.customers.find(body.customer) is None:
        unknown.append(body.customer)
    reader = model_for(request, review)
    bundles = [
        vars(one) | {"bundle": answers.Bundle.fields_of(reader.as_chosen(one.bundle), reader)}
        for one in model.rank(body.customer, items, body.k, candidates)
    ]
    return {"bundles": bundles, "unknown": unknown}


@router.post("/explain", response_model=answers.Explained)
def explain(body: asked.Items, live: Folder, request: Request) -> Any:
    """What a set of products is for, and why they belong together; empty if none is known."""
    model = model_for(request, live.review())
    items, unknown = _split(body.items, model.shop.catalogue.ids)
    explanation = vars(model.explain(items)) if items else {"intent": "", "reason": ""}
    return explanation | {"unknown": unknown}


@router.post("/name", response_model=answers.Named)
def name(body: asked.Name, live: Folder, request: Request) -> Any:
    """Names for a set of products, best first."""
    model = model_for(request, live.review())
    items, unknown = _split(body.items, model.shop.catalogue.ids)
    return {"names": model.name(items, body.n) if items else [], "unknown": unknown}


def _split(ids: Iterable[str], known: Container[str]) -> tuple[list[str], list[str]]:
    """The distinct ids that are known, and those that are not."""
    ids = dict.fromkeys(ids)
    return [id_ for id_ in ids if id_ in known], [id_ for id_ in ids if id_ not in known]
