"""The Export page: its files, and publishing to the shop."""

import os
from contextlib import AbstractContextManager

from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response
from pydantic import BaseModel

from goeswith import export, publish
from goeswith.data import InputError
from goeswith.review import Review
from goeswith.service.live import Folder, Latest
from goeswith.service.pages import attachment, render

PLATFORM_NAMES = {"shopify": "Shopify", "woocommerce": "WooCommerce"}

router = APIRouter(include_in_schema=False)


class Publishing(BaseModel, extra="forbid"):
    """It names no shop: only whoever set the token may say where it goes."""

    links: bool = True
    seen: str = ""  # the digest of the plan that the owner agreed to


@router.get("/export")
def export_page(request: Request, review: Latest) -> HTMLResponse:
    return _page(request, review, {})


@router.get("/export/{target}")
def download(request: Request, target: str, review: Latest) -> Response:
    if target not in export.TARGETS:
        return RedirectResponse("/export")
    try:
        file = export.write(target, export.Outgoing.of(review))
    except InputError as error:
        page = _page(request, review, {target: str(error)})
        page.status_code = 422
        return page
    return Response(file.content, headers=attachment(file.file_name), media_type=file.media_type)


@router.post("/export/plan")
def show_plan(request: Request, body: Publishing, review: Latest) -> HTMLResponse:
    with _planned(review, body) as plan:
        return render(request, "export_plan.html", plan=plan, outcomes=None)


@router.post("/export/publish")
def run_plan(request: Request, body: Publishing, review: Latest, live: Folder) -> HTMLResponse:
    with _planned(review, body) as plan:
        if plan.digest != body.seen:
            raise HTTPException(
                409, "The bundles or the shop have changed: look at the plan again."
            )
        outcomes, stopped = [], ""
        try:
            for outcome in plan.run():
                outcomes.append(outcome)
        except publish.ShopError as error:
            stopped = str(error)
        live.after_write()
        return render(request, "export_plan.html", plan=plan, outcomes=outcomes, stopped=stopped)


def _page(request: Request, review: Review, refusals: dict[str, str]) -> HTMLResponse:
    outgoing, notes = export.Outgoing.of(review), {}
    for name, target in export.TARGETS.items():
        try:
            if target.linkable:  # linking a whole catalogue waits for the download
                target.linkable(outgoing.catalogue)
                notes[name] = list(target.advice)
            else:
                notes[name] = export.write(name, outgoing).notes
        except InputError as error:
            refusals[name] = str(error)
    platform, _ = _connected() or ("", "")
    return render(
        request,
        "export.html",
        review=review,
        approved=outgoing.approved,
        targets=export.TARGETS,
        notes=notes,
        refusals=refusals,
        platform=PLATFORM_NAMES.get(platform),
        variables=[publish.SHOP_VARIABLE, *map(publish.token_variable, publish.PLATFORMS)],
    )


def _connected() -> tuple[str, str] | None:
    """The platform and the shop's address. With two tokens, it is not clear which is its own."""
    platforms = [to for to in publish.PLATFORMS if os.environ.get(publish.token_variable(to))]
    shop = os.environ.get(publish.SHOP_VARIABLE)
    return (platforms[0], shop) if shop and len(platforms) == 1 else None


def _planned(review: Review, body: Publishing) -> AbstractContextManager[publish.Plan]:
    if not (connected := _connected()):
        raise InputError("No shop is connected: the Export page says how to connect one.")
    return publish.planned(review, *connected, body.links)
