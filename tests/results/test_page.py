import pytest
from fastapi.testclient import TestClient

from goeswith.review import edit
from goeswith.service.access import Keys
from goeswith.service.app import create_app
from goeswith.service.live import Live
from tests.results.tea_shop import SPLIT, export
from tests.service.conftest import start, visit  # noqa: F401

NAME = "Tea <b>Time</b> & co"


@pytest.fixture
def sold(shop):
    edit(shop.review.run, [shop.id], {"name": NAME})
    shop.discover(export(after=[SPLIT] * 4))
    return shop


def test_the_calls_are_the_owners_alone(sold):
    live, keys = Live(sold.folder), Keys("o" * 16, "s" * 16)
    live.load()
    owner, shopper = (
        TestClient(create_app(live, keys), headers={"Authorization": f"Bearer {key}"})
        for key in (keys.owner, keys.storefront)
    )
    path = f"/v1/launches/{sold.id}"
    assert owner.get("/v1/results").json() == {"bundles": []}
    for day in ("2025-02-30", "0025-05-01"):
        assert owner.put(path, json={"day": day}).status_code == 422
    assert owner.put("/v1/launches/nonesuch", json={}).status_code == 404
    assert owner.put(path, json={"day": "2025-05-01"}).status_code == 200
    assert owner.put(path, json={}).json() == {"id": sold.id, "launched": "2025-05-01"}
    (result,) = owner.get("/v1/results").json()["bundles"]
    assert result.keys() == sold.outcome().to_json().keys()
    assert (result["verdict"], result["after"]["sets_as_bundle"]) == ("sells more", 224)
    assert [shopper.get("/v1/results").status_code, shopper.delete(path).status_code] == [403, 403]


def test_recording_a_launch_in_a_browser_shows_its_results(sold, start, visit):  # noqa: F811
    _, client = start(sold.folder)
    page = visit(client.base_url.join("/results"), viewport={"width": 375, "height": 700})
    page.get_by_label("First day on sale").fill("2025-05-01")
    page.get_by_role("button", name="Record").click()
    card = page.locator(".outcome")
    assert card.locator("h2").inner_text() == NAME
    assert card.locator(".tag").inner_text() == "Sells more"
    assert card.locator("rect.series-0:not([height='0.0'])").count() == 8
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    card.get_by_text("Change the launch day").click()
    card.get_by_role("button", name="It was not launched").click()
    page.get_by_role("heading", name="Record a launch").wait_for()
    assert client.get("/v1/results").json() == {"bundles": []}
