from threading import Thread

import pytest
import uvicorn
from fastapi.testclient import TestClient
from playwright.sync_api import expect

from goeswith.review import Review, edit
from goeswith.service.app import create_app
from goeswith.service.live import Live
from goeswith.web.server import address, listen
from tests.publish.tea_shop import approve
from tests.service.conftest import visit  # noqa: F401


@pytest.fixture
def shop(open_shop, folder, monkeypatch):
    approve(folder, "Tea Set", "Jam and Tea")
    shop = open_shop("woocommerce")
    monkeypatch.setenv("GOESWITH_SHOP", shop.url)
    return shop


@pytest.fixture
def app(folder):
    live = Live(folder)
    live.load()
    return create_app(live)


def test_the_command_says_what_it_will_do_and_stores_no_token(shop, folder, cli):
    command = "publish", folder, "--to", "woocommerce", "--shop", shop.url
    dry = cli(*command, "--dry-run", input="")
    assert (dry.returncode, shop.writes) == (0, [])
    for words in ("Create 'Tea Set' as a draft", "Pen: Ink", "'Jam and Tea' is left out"):
        assert words in dry.stdout

    shop.fault = lambda request: shop.refusal("No") if request.path.endswith("batch") else None
    real = cli(*command, input="")
    assert (real.returncode, len(shop.made())) == (1, 1)
    assert "refused 1 of 2 changes" in real.stderr
    stored = b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
    assert b"cs_secret" not in stored + (real.stdout + real.stderr).encode()


def test_the_page_publishes_only_the_plan_that_was_seen(shop, folder, app):
    page = TestClient(app, base_url="http://localhost")
    plan = page.post("/export/plan", json={}).text
    seen = {"seen": plan.partition('name="seen" value="')[2].partition('"')[0]}
    assert page.post("/export/plan", json={"shop": shop.url}).status_code == 422
    edit(Review.open(folder).run, ["Tea Set"], {"price": 1})
    assert page.post("/export/publish", json=seen).status_code == 409
    assert shop.writes == []
    assert "cs_secret" not in plan + page.get("/export").text


def test_without_a_shop_the_page_says_how_to_connect_one(shop, app, monkeypatch):
    monkeypatch.delenv("GOESWITH_SHOP")
    page = TestClient(app, base_url="http://localhost")
    assert "GOESWITH_WOOCOMMERCE_TOKEN" in page.get("/export").text
    assert page.post("/export/plan", json={}).status_code == 422


def test_publishing_in_a_browser(shop, folder, app, visit):  # noqa: F811
    edit(Review.open(folder).run, ["Tea Set"], {"name": "<b>Tea</b>"})
    server, listener = uvicorn.Server(uvicorn.Config(app, log_level="error", ws="none")), listen()
    serving = Thread(target=server.run, args=([listener],))
    serving.start()
    try:
        page = visit(f"{address(listener)}/export", viewport={"width": 360, "height": 800})
        page.get_by_role("button", name="Show what will change").click()
        button = page.get_by_role("button", name="Publish", exact=True)
        button.wait_for()
        expect(page.locator("#plan")).to_contain_text("Create '<b>Tea</b>' as a draft")
        assert (shop.writes, page.evaluate("document.documentElement.scrollWidth")) == ([], 360)
        button.click()
        page.locator("#plan .notice.good").wait_for()
    finally:
        server.should_exit = True
        serving.join()
    assert (len(shop.made()), shop.links("pen")) == (1, ["ink"])
