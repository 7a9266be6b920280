"""A result folder, followed as runs and decisions change it."""

import logging
from pathlib import Path
from threading import Event, Lock
from typing import Annotated

from fastapi import Depends, HTTPException, Request

from goeswith import store
from goeswith.bundler import Bundler, load
from goeswith.data import GoeswithError
from goeswith.policy import DecisionLog
from goeswith.review import Review

WATCH_SECONDS = 0.5

log = logging.getLogger(__name__)


class Live:
    """Hands out whole snapshots, so a request never sees half of a change."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._run: Bundler | None = None
        self._snapshot: tuple[object, Review] | None = None
        self._loading, self._reading = Lock(), Lock()
        self._writes = 0
        self._complaint = ""

    @property
    def ready(self) -> bool:
        return self._run is not None

    @property
    def stamp(self) -> str | None:
        """Names the result that is in service."""
        return self._run.origin.stamp if self._run and self._run.origin else None

    def load(self) -> None:
        """Switch to the folder's result if it is a new one, once that is ready to answer."""
        with self._loading:
            if self.stamp != store.stamp(self.folder):
                self._run = load(self.folder).warm()

    def follow(self) -> None:
        """Like `load`, but a result that can't be opened leaves the last good one in service."""
        try:
            self.load()
        except (GoeswithError, OSError) as error:
            if self.ready and str(error) != self._complaint:
                log.warning("Still serving the previous result. %s", error)
            self._complaint = str(error)

    def watch(self, stop: Event) -> None:
        while not stop.wait(WATCH_SECONDS):
            self.follow()

    def review(self) -> Review:
        """The loaded result under the latest decisions. It never waits for a new result."""
        with self._reading:
            if not (run := self._run):
                raise HTTPException(409, "There is no result yet: upload an export first.")
            state = run, DecisionLog.stamp(self.folder), self._writes
            if not self._snapshot or self._snapshot[0] != state:
                # Going on from the last snapshot keeps what was made ready for corrected types.
                same = self._snapshot and self._snapshot[1].run.origin is run.origin
                self._snapshot = (
                    state,
                    Review(self._snapshot[1].run if self._snapshot and same else run),
                )
            return self._snapshot[1]

    def after_write(self) -> Review:
        """The review, read again: two quick writes can leave the file with the same time."""
        with self._reading:
            self._writes += 1
        return self.review()


async def _live(request: Request) -> Live:
    return request.app.state.live


Folder = Annotated[Live, Depends(_live)]


def _latest(live: Folder) -> Review:
    live.follow()
    return live.review()


# The owner would rather wait a moment for a new result than decide on the old one.
Latest = Annotated[Review, Depends(_latest)]
