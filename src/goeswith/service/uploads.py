"""The main job from an uploaded export, run in the background while the page follows it."""

import logging
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import Lock, Thread
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, HTTPException, Request, UploadFile
from pydantic import BaseModel, Field

from goeswith.bundler.arguments import MAX_TOP
from goeswith.data import GoeswithError
from goeswith.discovery import Rules
from goeswith.ingest import ColumnsError
from goeswith.ingest.options import DateOrder, DecimalMark, parts_and_headers
from goeswith.job import Job
from goeswith.service.files import Copies
from goeswith.service.live import Live

PATH = "/upload"
MAX_BYTES = 2**30

log = logging.getLogger(__name__)
router = APIRouter(include_in_schema=False)


class Upload(BaseModel):
    """The upload page's form. Its options are those of `goeswith discover`."""

    orders: list[UploadFile] = Field(default_factory=list)
    products: UploadFile | None = None
    rules: UploadFile | None = None
    top: int | None = Field(None, ge=1, le=MAX_TOP)
    dates: DateOrder | None = None
    decimal: DecimalMark | None = None
    encoding: str | None = None
    basket_lines: bool = False
    columns: str = ""  # PART=HEADER, one a line
    keep: str = ""  # one product a line
    drop: str = ""
    all_options: bool = False  # the page shows the folder's options, so an empty one is cleared

    def options(self) -> dict[str, Any]:
        options = self.model_dump(include={"dates", "decimal", "encoding", "basket_lines"})
        options |= {"keep": _lines(self.keep), "drop": _lines(self.drop)}
        options["columns"] = parts_and_headers(_lines(self.columns))
        return {name: value for name, value in options.items() if value}


@dataclass
class Progress:
    state: Literal["idle", "running", "done", "failed"] = "idle"
    steps: list[str] = field(default_factory=list)
    error: str = ""
    options: list[str] = field(default_factory=list)  # the fields that would settle the error
    table: dict[str, Any] | None = None  # the one whose columns are unclear, with its first rows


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
            copies = Copies()
            orders = [copies.add(file) for file in upload.orders]
            others = [
                copies.add(file) if file else None for file in (upload.products, upload.rules)
            ]
            self.progress = Progress("running", ["Reading"])
            Thread(target=self._run, args=(upload, copies, orders, *others), daemon=True).start()

    def _run(
        self,
        upload: Upload,
        copies: Copies,
        orders: list[Path],
        products: Path | None,
        rules_file: Path | None,
    ) -> None:
        progress = self.progress
        try:
            with copies.reading():
                job = Job(self._live.folder)
                rules = Rules.from_toml(rules_file) if rules_file else None
                options, kept = upload.options(), job.settings.get("reading", {})
                if upload.all_options:
                    # Columns that were left as they stood are still only remembered.
                    same = kept.get("columns") == options.get("columns") is not None
                    job.settings["reading"] = {"columns": options.pop("columns")} if same else {}
                shop = job.read(orders or None, products, **options)
            step = progress.steps.append
            job.run(shop, top=upload.top, rules=rules, encoder=self._encoder, step=step)
            self._live.load()
        except (GoeswithError, OSError) as error:
            progress.error, progress.options = str(error), list(getattr(error, "options", ()))
            if isinstance(error, ColumnsError):
                shown = ("table", "headers", "rows", "parts", "guess")
                progress.table = {name: getattr(error, name) for name in shown}
        except Exception:
            log.exception("The job failed.")
            progress.error = "Something went wrong in goeswith itself: the terminal says what."
        progress.state = "failed" if progress.error else "done"


@router.post(PATH, status_code=202)
def start_job(upload: Annotated[Upload, Form()], request: Request) -> Progress:
    """With no file, the list is made again from what the folder holds."""
    if not (upload.orders or upload.products or request.app.state.live.ready):
        raise HTTPException(422, "Choose an orders file, a products file, or both.")
    request.app.state.uploads.start(upload)
    return job_progress(request)


@router.get(f"{PATH}/progress")
def job_progress(request: Request) -> Progress:
    """A file's first rows may name customers, so they are handed over once, and not kept."""
    progress = request.app.state.uploads.progress
    now = replace(progress)
    if now.state == "failed":
        progress.table = None
    return now


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]
