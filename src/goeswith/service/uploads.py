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
from pydantic import BaseModel, Field

from goeswith import job
from goeswith.bundler import Bundler
from goeswith.data import GoeswithError, InputError, Shop
from goeswith.discovery import Rules
from goeswith.ingest import read
from goeswith.ingest.options import DateOrder, DecimalMark
from goeswith.service.live import Live

PATH = "/upload"
MAX_BYTES = 2**30
MAX_TOP = 500

log = logging.getLogger(__name__)
router = APIRouter(include_in_schema=False)


class Upload(BaseModel):
    """The upload page's form. Its options are those of `goeswith discover`."""

    orders: list[UploadFile] = Field(default_factory=list)
    products: UploadFile | None = None
    rules: UploadFile | None = None
    top: int = Field(50, ge=1, le=MAX_TOP)
    dates: DateOrder | None = None
    decimal: DecimalMark | None = None
    encoding: str | None = None
    basket_lines: bool = False
    columns: str = ""  # PART=HEADER, one a line
    keep: str = ""  # one product a line
    drop: str = ""


@dataclass
class Progress:
    state: Literal["idle", "running", "done", "failed"] = "idle"
    steps: list[str] = field(default_factory=list)
    error: str = ""


class Files:
    """Private copies of the uploaded files. `read` deletes them: they name customers."""

    def __init__(self, upload: Upload) -> None:
        self._upload, self._scratch = upload, TemporaryDirectory(prefix="goeswith-")
        self._folders: list[Path] = []
        self._orders = [self._copy(file) for file in upload.orders]
        self._products = self._copy(upload.products) if upload.products else None
        self._rules = self._copy(upload.rules) if upload.rules else None

    def read(self) -> tuple[Shop, Rules | None]:
        upload = self._upload
        columns = (line.partition("=") for line in _lines(upload.columns))
        try:
            rules = Rules.from_toml(self._rules) if self._rules else None
            return read(
                self._orders or None,
                self._products,
                columns={part.strip().lower(): header.strip() for part, _, header in columns},
                keep=_lines(upload.keep),
                drop=_lines(upload.drop),
                dates=upload.dates,
                decimal=upload.decimal,
                encoding=upload.encoding,
                basket_lines=upload.basket_lines,
            ), rules
        except GoeswithError as error:
            folders = "|".join(f"{re.escape(str(folder))}[/\\\\]" for folder in self._folders)
            raise InputError(re.sub(folders, "", str(error))) from None
        finally:
            self._scratch.cleanup()

    def _copy(self, file: UploadFile) -> Path:
        """The name is kept in a harmless form: it tells the format, and the report shows it."""
        folder = Path(self._scratch.name, str(len(self._folders)))
        folder.mkdir()
        self._folders.append(folder)
        path = folder / (
            re.sub(r"[^\w.() -]", "_", file.filename or "")[-60:].strip(". ") or "file"
        )
        with path.open("wb") as copy:
            shutil.copyfileobj(file.file, copy)
        return path


class Uploads:
    """Runs one job at a time."""

    def __init__(self, live: Live, encoder: str | None) -> None:
        self.progress = Progress()
        self._live, self._encoder = live, encoder
        self._starting = Lock()

    def start(self, upload: Upload) -> None:
        with self._starting:
            if self.progress.state == "running":
                raise HTTPException(409, "Another export is being worked on: wait for it to end.")
            files = Files(upload)
            self.progress = Progress("running", ["Reading"])
            Thread(target=self._run, args=(files, upload.top), daemon=True).start()

    def _run(self, files: Files, top: int) -> None:
        progress = self.progress
        try:
            shop, rules = files.read()
            # Newer orders go on with the encoder that the folder was made with.
            used = self._live.review().model.signals.titles.encoder if self._live.ready else None
            model, step = Bundler(encoder=self._encoder or used), progress.steps.append
            job.run(shop, self._live.folder, model=model, top=top, rules=rules, step=step)
            self._live.load()
        except (GoeswithError, OSError) as error:
            progress.error = str(error)
        except Exception:
            log.exception("The job failed.")
            progress.error = "Something went wrong in goeswith itself: the terminal says what."
        progress.state = "failed" if progress.error else "done"


@router.post(PATH, status_code=202)
def start_job(upload: Annotated[Upload, Form()], request: Request) -> Progress:
    if not upload.orders and not upload.products:
        raise HTTPException(422, "Choose an orders file, a products file, or both.")
    request.app.state.uploads.start(upload)
    return job_progress(request)


@router.get(f"{PATH}/progress")
def job_progress(request: Request) -> Progress:
    return request.app.state.uploads.progress


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]
