"""Fifty scripted workers at once on loopback, with the server killed halfway through.

Each worker opens every page that a browser would, sends one answer in ten twice, and repeats a
request that got no reply. Afterwards the study's file is checked against what was acknowledged.

    python benchmarks/labelling_load.py [--pause SECONDS]
"""

import argparse
import re
import subprocess
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

import numpy as np

from goeswith.annotation.creation import Sample, create_study
from goeswith.annotation.labels import load_answer
from goeswith.annotation.settings import THRESHOLDS, Settings
from goeswith.annotation.study import Study
from goeswith.annotation.verdicts import label_honeypot
from goeswith.data import Catalogue, Orders, Shop

PATIENCE = 60  # seconds for which a worker keeps trying


class Server:
    """`goeswith annotate serve`, in a process of its own."""

    def __init__(self, folder: Path, port: int = 0) -> None:
        command = [sys.executable, "-m", "goeswith", "annotate", "serve", folder, f"--port={port}"]
        self._process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.link, self.owner_link = (self._process.stdout.readline().split()[-1] for _ in "12")
        self.port = int(re.search(r":(\d+)/", self.link)[1])

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()
        self._process.stdout.close()


class Crowd:
    def __init__(self, port: int, pause: float, kill_after: int) -> None:
        self.acknowledged: dict[tuple[str, int], str] = {}  # ticket and position: the intent sent
        self.seconds: list[float] = []
        self.halfway = threading.Event()
        self._port, self._pause, self._kill_after = port, pause, kill_after

    def work(self, name: str) -> None:
        connection, random = HTTPConnection("127.0.0.1", self._port, timeout=PATIENCE), Random(name)

        def visit(path: str, **form: str) -> tuple[str | None, str]:
            time.sleep(self._pause * random.expovariate(1) if form else 0)
            return self._request(connection, path, form)

        while form := re.search(r'name="ticket" value="(.+?)"', visit(f"/?worker={name}")[1]):
            task, _ = visit("/", ticket=(ticket := form[1]), worker=name)
            if task is None:
                break
            visit(task)
            path, position = f"{task}/1", 0
            while path != task:
                visit(path)
                intent = f"{ticket} {position}"
                for _ in range(1 + (random.random() < 0.1)):
                    following, _ = visit(path, whole="yes", intent=intent)
                    self.acknowledged[ticket, position] = intent
                path, position = following, position + 1
                if len(self.acknowledged) >= self._kill_after:
                    self.halfway.set()
            visit(task)
            visit(f"{task}/feedback", finding="Easy", naming="Medium")
            visit(task)
        connection.close()

    def _request(
        self, connection: HTTPConnection, path: str, form: dict[str, str]
    ) -> tuple[str | None, str]:
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        deadline = time.monotonic() + PATIENCE
        while (start := time.monotonic()) < deadline:
            try:
                connection.request(
                    "POST" if form else "GET", path, urlencode(form).encode(), headers
                )
                reply = connection.getresponse()
                text = reply.read().decode()
            except (OSError, HTTPException):
                connection.close()
                time.sleep(0.1)
                continue
            self.seconds.append(time.monotonic() - start)
            if reply.status not in (200, 303):
                raise RuntimeError(f"{path} answered {reply.status}")
            return reply.getheader("location"), text
        raise TimeoutError(path)


def make_study(folder: Path, sessions: int) -> None:
    """Random baskets. The time filter is off, so no session is ever offered again."""
    rng, products = np.random.default_rng(0), 3000
    baskets = [
        rng.choice(products, rng.integers(2, 11), replace=False) for _ in range(3 * sessions)
    ]
    catalogue = Catalogue.of([f"Product number {n}" for n in range(products)])
    shop = Shop(catalogue=catalogue, orders=Orders.of(baskets, products))
    settings = Settings(staff=True, **dict.fromkeys(THRESHOLDS, 0))
    create_study(folder, shop, Sample(sessions=sessions, first_batch=sessions), settings)
    with Study(folder) as study:
        for honeypot in study.sessions("honeypot"):
            label_honeypot(study, honeypot.id, [])


def audit(folder: Path, acknowledged: dict[tuple[str, int], str]) -> dict[str, int]:
    with Study(folder) as study:
        rows = study.run(
            """SELECT ticket, position, bundles, worker, session, honeypot FROM answers
            JOIN tasks ON tasks.id = task JOIN sessions ON sessions.id = session"""
        )
    stored = {(t, p): load_answer(bundles)[0].intent for t, p, bundles, *_ in rows if bundles}
    given = Counter((row["session"], row["worker"]) for row in rows if not row["honeypot"])
    workers = Counter(session for session, _ in given)
    return {
        "acknowledged answers": len(acknowledged),
        "lost": sum(stored.get(place) != intent for place, intent in acknowledged.items()),
        "doubled": len(stored) - len(set(stored.values())) + given.total() - len(given),
        "sessions with three workers": sum(count == 3 for count in workers.values()),
        "sessions with a fourth": sum(count > 3 for count in workers.values()),
    }


def load_test(folder: Path, workers: int, sessions: int, pause: float) -> dict[str, float]:
    make_study(folder, sessions)
    server = Server(folder)
    crowd = Crowd(server.port, pause, kill_after=3 * sessions // 2)
    try:
        with ThreadPoolExecutor(workers) as threads:
            done = threads.map(crowd.work, [f"scripted-{n}" for n in range(workers)])
            crowd.halfway.wait(PATIENCE + sessions * pause)
            server.kill()
            server = Server(folder, server.port)
            list(done)
    finally:
        server.kill()
    times = {f"p{p} ms": 1000 * np.percentile(crowd.seconds, p) for p in (50, 95, 99)}
    return audit(folder, crowd.acknowledged) | {"requests": len(crowd.seconds)} | times


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--workers", type=int, default=50)
    parser.add_argument("--sessions", type=int, default=1000)
    parser.add_argument("--pause", type=float, default=0, help="mean seconds before each form")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        for name, value in load_test(Path(scratch), **vars(options)).items():
            print(f"{name:<30}{value:>8,.0f}")
