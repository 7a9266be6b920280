"""Private copies of uploaded files, which last only until they are read: they name customers."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from fastapi import UploadFile

from goeswith.data import GoeswithError
from goeswith.store.replacing import writing


class Copies:
    def __init__(self) -> None:
        self._scratch = TemporaryDirectory(prefix="goeswith-")

    def add(self, file: UploadFile) -> Path:
        """The name is kept in a harmless form: it tells the format, and the report shows it."""
        name = re.sub(r"[^\w.() -]", "_", file.filename or "")[-60:].strip(". ") or "file"
        with writing(Path(self._scratch.name).parent):
            path = Path(mkdtemp(dir=self._scratch.name), name)
            with path.open("wb") as copy:
                shutil.copyfileobj(file.file, copy)
        return path

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Delete the copies after this block, whose errors call each file by its own name."""
        try:
            yield
        except GoeswithError as error:
            folders = rf"{re.escape(self._scratch.name)}[/\\]\w+[/\\]"
            if re.search(folders, str(error)):
                error.args = (re.sub(folders, "", str(error)),)
            raise
        finally:
            self._scratch.cleanup()
