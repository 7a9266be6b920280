"""The review pages and the API of one result folder, as one application."""

import re
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from threading import Event, Thread
from typing import Any

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware

from goeswith.data import GoeswithError, InputError
from goeswith.policy import ConflictError
from goeswith.service import (
    answers,
    bundles,
    exports,
    pages,
    product_types,
    questions,
    reference,
    results,
    settings,
    uploads,
)
from goeswith.service.access import Access, Keys
from goeswith.service.live import Folder, Live
from goeswith.web.server import new_app

MAX_STOCK_BYTES = 16 * 2**20
_ORIGIN = re.compile(r"https?://[a-z0-9.\[\]:-]+")


def create_app(
    live: Live, keys: Keys | None = None, origins: Sequence[str] = (), encoder: str | None = None
) -> FastAPI:
    """`origins` are the shop's own sites, whose pages may call with the storefront key."""
    keys = keys or Keys()
    origins = [origin.lower().rstrip("/") for origin in origins]
    if not all(map(_ORIGIN.fullmatch, origins)):
        raise InputError("Give each allowed origin in full, as in https://shop.example.")
    if origins and not keys.storefront:
        raise InputError("Another site needs a key to call with: set GOESWITH_STOREFRONT_KEY.")
    cors = Middleware(
        CORSMiddleware,
        allow_origins=origins,
        allow_methods=["GET", "POST"],
        allow_headers=["Authorization"],
    )

    @asynccontextmanager
    async def watching(app: FastAPI) -> AsyncIterator[None]:
        stop = Event()
        Thread(target=live.watch, args=(stop,), daemon=True).start()
        yield
        stop.set()

    app = new_app(
        title="goeswith",
        any_host=bool(keys.owner),
        origins=origins,
        body_limits=dict.fromkeys([uploads.PATH, settings.STOCK_PATH], uploads.MAX_BYTES)
        | {"/v1/stock": MAX_STOCK_BYTES},
        middleware=[cors, Middleware(Access, keys, origins)] if keys.owner else [],
        lifespan=watching,
        responses={"4XX": {"model": answers.Problem, "description": "Refused, with the reason."}},
        generate_unique_id_function=lambda route: route.name,
        # The guard keeps other sites out, so a caller need not say that its JSON is JSON.
        strict_content_type=False,
    )
    app.state.live, app.state.uploads = live, uploads.Uploads(live, encoder)
    for part in (
        questions,
        bundles,
        settings,
        product_types,
        uploads,
        pages,
        exports,
        results,
        reference,
    ):
        app.include_router(part.router)

    @app.exception_handler(ConflictError)
    async def conflict(request: Request, error: ConflictError) -> JSONResponse:
        return JSONResponse({"detail": str(error)}, 409)

    for refusal in (GoeswithError, HTTPException):
        app.add_exception_handler(refusal, pages.or_as_page(app.exception_handlers[refusal]))

    @app.get("/health", response_model=answers.Health, tags=["The service"])
    def health(live: Folder) -> Any:
        """Whether the service is up, and which result it answers from. It needs no key."""
        return {"status": "ok", "result": live.stamp}

    return app
