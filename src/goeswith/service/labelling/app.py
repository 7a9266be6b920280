"""Putting a study's pages together."""

import asyncio
from dataclasses import dataclass

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from goeswith.annotation.study import IMAGES, Study
from goeswith.annotation.tasks import Pool
from goeswith.data import GoeswithError
from goeswith.service.labelling.owner import owner_routes
from goeswith.service.labelling.pages import page
from goeswith.service.labelling.worker import worker_routes
from goeswith.web.keys import new_key
from goeswith.web.server import new_app


@dataclass(frozen=True)
class _Durable:
    """Holds back the reply to a form until what it changed is on the disk."""

    app: ASGIApp
    study: Study

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_when_safe(message: Message) -> None:
            if message["type"] == "http.response.start":
                await asyncio.to_thread(self.study.flush)
            await send(message)

        await self.app(scope, receive, send_when_safe if scope.get("method") == "POST" else send)


def owner_key(study: Study) -> str:
    """Kept in the study, so that the owner's link still works after a restart."""
    with study.transaction():
        if study.fact("key") is None:
            study.record("key", new_key())
        return study.fact("key")


def labelling_app(study: Study, *, public: bool = False) -> FastAPI:
    app = new_app(any_host=public)
    app.add_middleware(_Durable, study=study)
    app.routes.extend(worker_routes(Pool(study), owner_key(study)))
    app.include_router(owner_routes(study, owner_key(study)))
    images = {
        product.image: study.folder / IMAGES / product.image
        for product in study.products.values()
        if product.has_local_image
    }

    @app.get("/images/{name}")
    def image(name: str) -> Response:
        if name not in images or not images[name].is_file():
            raise HTTPException(404, "There is no such image.")
        return FileResponse(images[name])

    @app.exception_handler(HTTPException)
    async def refuse(request: Request, error: HTTPException) -> Response:
        response = _message(request, error.status_code, error.detail)
        response.headers.update(error.headers or {})
        return response

    @app.exception_handler(GoeswithError)
    async def explain(request: Request, error: GoeswithError) -> Response:
        return _message(request, 422, str(error))

    @app.exception_handler(RequestValidationError)
    async def explain_field(request: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        return _message(request, 422, f"Check the {first['loc'][-1]}. {first['msg']}.")

    return app


def _message(request: Request, status: int, text: str) -> Response:
    """A refusal, with the way back to where its reader was."""
    owners = request.url.path.startswith("/owner") and status != 401
    return page("message.html", status, text=text, back="/owner" if owners else "/")
