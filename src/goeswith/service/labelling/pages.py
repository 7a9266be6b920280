"""The two kinds of reply: a page, or the way to the next one."""

from typing import Any

from fastapi.responses import HTMLResponse, RedirectResponse

from goeswith.web.pages import environment


def page(template: str, status: int = 200, **values: Any) -> HTMLResponse:
    html = environment("goeswith.service.labelling").get_template(template).render(values)
    return HTMLResponse(html, status)


def go_to(path: str) -> RedirectResponse:
    return RedirectResponse(path, 303)
