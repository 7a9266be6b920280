"""The owner's pages. They only show: every change goes through the API."""

from collections.abc import Callable, Collection
from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import HTMLResponse

from goeswith import report
from goeswith.data import InputError, UnknownIdError
from goeswith.job import DEFAULT_TOP
from goeswith.policy import DecisionLog, Entry, Product
from goeswith.review import Review
from goeswith.review.editing import MAX_TEXT, names_for
from goeswith.review.slots import MAX_LABEL, MAX_PRODUCTS
from goeswith.service import asked, uploads
from goeswith.service.live import Folder, Latest
from goeswith.web.pages import counted, environment

SUGGESTIONS = 5

router = APIRouter(include_in_schema=False)

Chosen = Annotated[list[asked.Id], Query(alias="item", default_factory=list, max_length=100)]
BundleId = Annotated[str, Query(alias="id")]
Handler = Callable[[Request, Exception], Any]


def render(request: Request, template: str, **context: Any) -> HTMLResponse:
    page = environment("goeswith.service", "goeswith.report").get_template(template)
    if review := context.get("review"):
        proposals = review.model.listing.now()
        context |= {"proposals": proposals, "currency": proposals.currency}
    ready = request.app.state.live.ready
    return HTMLResponse(page.render(path=request.url.path, ready=ready, **context))


def or_as_page(refuse: Handler) -> Handler:
    """Whoever was opening a page reads a refusal as a page, and not as JSON."""

    async def handler(request: Request, error: Exception) -> Response:
        answer = await refuse(request, error)
        opening = request.headers.get("accept", "").startswith("text/html")
        if not opening or request.url.path.startswith("/v1/"):
            return answer
        page = render(request, "refusal.html", sentence=getattr(error, "detail", error))
        page.status_code = answer.status_code
        return page

    return handler


@router.get("/")
def home(request: Request, live: Folder) -> HTMLResponse:
    live.follow()
    if not live.ready:
        return upload_page(request, live)
    review = live.review()
    return render(request, "review.html", review=review, entries=review.bundles())


@router.get(uploads.PATH)
def upload_page(request: Request, live: Folder) -> HTMLResponse:
    with DecisionLog.open(live.folder) as log:
        settings = log.decisions().settings
    kept = {"options": settings.get("reading", {}), "top": settings.get("top", DEFAULT_TOP)}
    return render(request, "upload.html", folder=live.folder.resolve(), uploads=uploads, **kept)


@router.get("/card")
def card(request: Request, id_: BundleId, review: Latest) -> HTMLResponse:
    return render(request, "card.html", review=review, entry=review[id_])


@router.get("/editor")
def editor(request: Request, id_: BundleId, review: Latest) -> HTMLResponse:
    entry = review[id_]
    items = [item for item in entry.items if item in review.model.shop.catalogue.ids]
    taken = {other.name for other in review.bundles("proposed", "approved")}
    names = names_for(review.model, entry, SUGGESTIONS)
    return render(
        request,
        "editor.html",
        review=review,
        entry=entry,
        names=[name for name in names if name not in taken],
        suggestions=_suggestions(review, items, entry.options),
        alternatives=_alternatives(review, entry),
        most=MAX_TEXT | {"label": MAX_LABEL},
    )


@router.get("/build")
def build(
    request: Request,
    review: Latest,
    items: Chosen,
    intent: Annotated[str, Query(max_length=MAX_TEXT["intent"])] = "",
    size: Annotated[int, Query(ge=2, le=MAX_PRODUCTS)] = 3,
) -> HTMLResponse:
    items, problem = _known(review, items)
    entry = None
    if items or intent.strip():
        try:
            entry = review.build(items, size, intent)
        except InputError as error:
            problem = str(error)
        if entry and len(entry.items) == 1:
            problem, entry = f"Only {entry.contents} fits, and a bundle needs two products.", None
        elif entry and len(entry.items) < size:
            problem = f"This has {len(entry.items)}, not {size}: no other product on sale fits."
    elif "size" in request.query_params:
        problem = problem or "Say what it is for, or choose a product to start from."
    chosen = list(map(review.model.policy.product, items))
    context = {"chosen": chosen, "intent": intent, "size": size, "entry": entry, "problem": problem}
    return render(request, "build.html", review=review, **context)


@router.get("/cart")
def cart(request: Request, review: Latest, items: Chosen) -> HTMLResponse:
    items, problem = _known(review, items)
    return render(
        request,
        "cart.html",
        review=review,
        problem=problem,
        chosen=list(map(review.model.policy.product, items)),
        steps=review.model.next_steps(items),
        detected=review.detect(items),
        suggestions=_suggestions(review, items),
        ranked=[(one.bundle, one.reason) for one in review.rank(items=items, k=3)],
    )


@router.get("/report.html")
def current_report(review: Latest) -> HTMLResponse:
    """The report as the list stands now, without what was rejected."""
    page = report.page(review.model.listing.now(), review.model.signals)
    return HTMLResponse(page, headers=attachment("report.html"))


def _known(review: Review, items: list[str]) -> tuple[list[str], str]:
    """The products' own ids, and a sentence on any that are unknown."""
    ids = review.model.shop.catalogue.ids
    unknown = [item for item in items if item not in ids]
    known = dict.fromkeys(ids.texts(ids.numbers(item for item in items if item in ids)))
    return list(known), str(UnknownIdError("product", unknown)) if unknown else ""


def _suggestions(
    review: Review, items: list[str], but: Collection[str] = ()
) -> list[tuple[Product, str]]:
    found = (one for one in review.complete(items, SUGGESTIONS + len(but)) if one.item not in but)
    return [(review.model.policy.product(one.item), one.reason) for one in found][:SUGGESTIONS]


def _alternatives(review: Review, entry: Entry) -> dict[int, list[tuple[Product, str]]]:
    """For each slot with a choice, the best-sellers of its sort that it does not have."""
    policy, signals = review.model.policy, review.model.signals
    ids, groups, counts = policy.catalogue.ids, signals.types.groups, signals.orders.counts
    free = policy.on_sale & (groups >= 0)
    free[ids.numbers(item for item in entry.options if item in ids)] = False
    found = {}
    for at, slot in enumerate(entry.slots):
        theirs = groups[ids.numbers(item for item in slot.items if item in ids)]
        alike = np.flatnonzero(free & np.isin(groups, theirs))
        if len(slot.items) > 1 and len(alike):
            best = alike[np.argsort(-counts[alike], kind="stable")[:SUGGESTIONS]].tolist()
            found[at] = [
                (policy.product(ids[i]), f"In {counted(counts[i], 'order')}.") for i in best
            ]
    return found


def attachment(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"'}
