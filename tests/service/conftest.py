import os
import subprocess
import sys

import httpx2
import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect

from goeswith.service.app import create_app
from goeswith.service.live import Live
from tests.review.corner_shop import discover

PATIENCE = 90  # seconds; only a failing test waits this long

# Playwright acts on a control as soon as it is visible, which can be before the page's scripts run.
HIDDEN_UNTIL_LOADED = """{
    const hiding = new CSSStyleSheet();
    hiding.replaceSync("html { visibility: hidden }");
    document.adoptedStyleSheets = [hiding];
    addEventListener("pageshow", () => (document.adoptedStyleSheets = []));
}"""

expect.set_options(timeout=1000 * PATIENCE)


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
        # The server closes an idle connection, perhaps just as it is used again.
        fresh = {"Connection": "close"}
        return process, httpx2.Client(
            base_url=url, headers=fresh, timeout=PATIENCE, trust_env=False
        )

    yield start
    for process in started:
        process.kill()
        assert "Traceback" not in process.communicate()[1]


@pytest.fixture
def visit(browser):
    """Open an address as one more person. Their page must raise no error."""
    pages, errors = [], []

    def visit(url, **device):
        pages.append(page := browser.new_page(**device))
        page.set_default_timeout(1000 * PATIENCE)
        page.add_init_script(HIDDEN_UNTIL_LOADED)
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(str(url))
        return page

    yield visit
    for page in pages:
        page.close()
    assert errors == []
