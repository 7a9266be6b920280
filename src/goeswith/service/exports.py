"""The Export page and its files."""

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response

from goeswith import export
from goeswith.data import InputError
from goeswith.service.live import Latest
from goeswith.service.pages import attachment, render

router = APIRouter(include_in_schema=False)


@router.get("/export")
def export_page(request: Request, review: Latest) -> HTMLResponse:
    approved, catalogue = review.bundles("approved"), review.model.shop.catalogue
    options: dict[str, export.Export | str] = {}
    for target in export.TARGETS if approved else ():
        try:
            options[target] = export.export(target, approved, catalogue)
        except InputError as error:
            options[target] = str(error)
    context = {"approved": approved, "options": options, "targets": export.TARGETS}
    return render(request, "export.html", review=review, **context)


@router.get("/export/{target}")
def download(target: str, review: Latest) -> Response:
    if target not in export.TARGETS:
        return RedirectResponse("/export")
    file = export.export(target, review.bundles("approved"), review.model.shop.catalogue)
    return Response(file.content, headers=attachment(file.file_name), media_type=file.media_type)
