import os
import subprocess
import sys

import httpx2
import pytest
from fastapi.testclient import TestClient

from goeswith.service.app import create_app
from goeswith.service.live import Live
from tests.review.corner_shop import discover


@pytest.fixture
def live(tmp_path):
    discover(tmp_path / "result")
    live = Live(tmp_path / "result")
    live.load()
    return live


@pytest.fixture
def api(live):
    return TestClient(create_app(live), base_url="http://localhost")


@pytest.fixture
def start(tmp_path):
    """Start `goeswith serve` on a free loopback port; return its process and a client of it."""
    started = []

    def start(*arguments, **environment):
        process = subprocess.Popen(
            [sys.executable, "-m", "goeswith", "serve", *map(str, arguments), "--port", "0"],
            cwd=tmp_path,
            env=os.environ | environment,
            stderr=subprocess.PIPE,
            text=True,
        )
        started.append(process)
        line = process.stderr.readline()
        assert line.startswith("Open "), line + process.stderr.read()
        url = line.split()[1]
        return process, httpx2.Client(base_url=url, timeout=60, trust_env=False)

    yield start
    for process in started:
        process.kill()
        assert "Traceback" not in process.communicate()[1]
