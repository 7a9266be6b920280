"""The main job from an uploaded export, run in the background while the page follows it."""

import logging
import re
import shutil
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock, Thread
from typing import Annotated, Literal

from fastapi import APIRouter, Form, HTTPException, Request, UploadFile

from goeswith import job
from goeswith.bundler import Bundler
from goeswith.data import GoeswithError
from goeswith.discovery import Rules
from goeswith.service.live import Live

PATH = "/upload"
MAX_BYTES = 2**30
MAX_TOP = 500
COLUMNS = {"order": "Order number", "item": "Product id or SKU", "title": "Product title"}

log = logging.getLogger(__name__)
router = APIRouter(include_in_schema=False)


@dataclass
class Progress:
    state: Literal["idle", "running", "done", "failed"] = "idle"
    steps: list[str] = field(default_factory=list)
    error: str = ""


class Uploads:
    """One job at a time. The files hold customers' details, so they go as soon as they are read."""

    def __init__(self, live: Live, encoder: str | None) -> None:
        self.progress = Progress()
        self._live, self._encoder = live, encoder
        self._starting = Lock()

    def start(self, files: dict[str, list[UploadFile]], top: int) -> None:
        with self._starting:
            if self.progress.state == "running":
                raise HTTPException(409, "Another export is being worked on: wait for it to end.")
            scratch = TemporaryDirectory(prefix="goeswith-")
            paths = {
                part: [
                    _keep(file, Path(scratch.name, f"{part}-{number}"))
                    for number, file in enumerate(given)
                    if file.filename
                ]
                for part, given in files.items()
            }
            self.progress = Progress("running", ["Reading the files"])
            Thread(target=self._run, args=(scratch, paths, top), daemon=True).start()

    def _run(
        self, scratch: TemporaryDirectory[str], paths: dict[str, list[Path]], top: int
    ) -> None:
        from goeswith.ingest import read

        progress = self.progress
        try:
            with scratch:
                rules = Rules.from_toml(paths["rules"][0]) if paths["rules"] else None
                shop = read(paths["orders"] or None, next(iter(paths["products"]), None))
            model = Bundler(encoder=self._encoder)
            job.run(
                shop,
                self._live.folder,
                model=model,
                top=top,
                rules=rules,
                step=progress.steps.append,
            )
            self._live.load()
        except (GoeswithError, OSError) as error:
            progress.error = re.sub(rf"{re.escape(scratch.name)}.\w+-\d+.", "", str(error))
        except Exception:
            log.exception("The job failed.")
            progress.error = "Something went wrong in goeswith itself: the terminal says what."
        progress.state = "failed" if progress.error else "done"


@router.post(PATH, status_code=202)
def upload(
    request: Request,
    orders: list[UploadFile] | None = None,
    products: UploadFile | None = None,
    rules: UploadFile | None = None,
    top: Annotated[int, Form(ge=1, le=MAX_TOP)] = 50,
) -> Progress:
    if not orders and not products:
        raise HTTPException(422, "Choose an orders file, a products file, or both.")
    files = {"products": products, "rules": rules}
    given = {"orders": orders or []} | {
        part: [file] if file else [] for part, file in files.items()
    }
    request.app.state.uploads.start(given, top)
    return progress(request)


@router.get(f"{PATH}/progress")
def progress(request: Request) -> Progress:
    return request.app.state.uploads.progress


def _keep(file: UploadFile, folder: Path) -> Path:
    """Save a file under a harmless form of its name, which tells its format and is shown later."""
    folder.mkdir()
    path = folder / (re.sub(r"[^\w.() -]", "_", file.filename or "")[-60:].strip(". ") or "export")
    with path.open("wb") as copy:
        shutil.copyfileobj(file.file, copy)
    return path
