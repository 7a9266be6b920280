import pytest
from fastapi.testclient import TestClient

from goeswith import InputError
from goeswith.service.access import Keys
from goeswith.service.app import create_app
from tests.review.corner_shop import DOG, DOG_ID, GARDEN_ID, TEA_ID, WRITING_ID

OWNER, STOREFRONT = "owner-key-0123456789", "storefront-key-0123456789"
SHOP = "https://shop.example"
OPEN = {"/health", "/docs", "/openapi.json"}
OWNERS_CALLS = [
    ("PATCH", f"/v1/bundles/{TEA_ID}"),
    ("POST", "/v1/bundles"),
    ("POST", "/v1/stock"),
    ("GET", "/v1/products"),
    ("POST", "/upload"),
    ("POST", "/stock"),
    ("PUT", "/v1/rules"),
    ("GET", "/v1/rules"),
    *(("GET", page) for page in ("/", "/card", "/cart", "/export/csv", "/report.html")),
]


@pytest.fixture
def client(live):
    app = create_app(live, Keys(OWNER, STOREFRONT), [f"{SHOP}/"])

    def client(key=None, **headers):
        headers |= {"Authorization": f"Bearer {key}"} if key else {}
        return TestClient(app, base_url="http://bundles.example", headers=headers)

    return client


@pytest.mark.parametrize("key", [None, "wrong-key-0123456789"])
def test_without_the_key_only_health_and_the_description_answer(client, key):
    for method, path in [*OWNERS_CALLS, ("POST", "/v1/complete"), ("GET", "/v1/bundles")]:
        assert client(key).request(method, path, json={}).status_code == 401
    for path in OPEN:
        response = client(key).get(path)
        assert (response.status_code, TEA_ID in response.text) == (200, False)


def test_the_storefront_key_only_asks_about_carts(client):
    storefront, customer = client(STOREFRONT), {"customer": "buyer1@example.com"}
    assert storefront.post("/v1/complete", json={"items": ["pot"]}).is_success
    assert storefront.post("/v1/rank", json=customer).status_code == 403
    assert client(OWNER).post("/v1/rank", json=customer).json()["unknown"] == []
    for method, path in OWNERS_CALLS:
        assert storefront.request(method, path, json={}).status_code in (401, 403)


def test_the_storefront_sees_no_books_and_only_what_is_approved(client):
    client(OWNER).patch(f"/v1/bundles/{GARDEN_ID}", json={"status": "rejected"})
    for id_ in (TEA_ID, WRITING_ID):
        client(OWNER).patch(f"/v1/bundles/{id_}", json={"status": "approved"})
    storefront = client(STOREFRONT)
    listed = storefront.get("/v1/bundles").json()["bundles"]
    ranked = [one["bundle"] for one in storefront.post("/v1/rank", json={}).json()["bundles"]]
    detected = storefront.post("/v1/detect", json={"items": ["pen", "ink"]}).json()["bundles"]
    assert (len(listed), len(ranked), len(detected)) == (2, 2, 1)
    for bundle in [*listed, *ranked, *detected, storefront.get(f"/v1/bundles/{TEA_ID}").json()]:
        assert (bundle["evidence"], bundle["price"]["sets_sold"]) == (None, None)
    for id_ in (GARDEN_ID, DOG_ID):
        assert storefront.get(f"/v1/bundles/{id_}").status_code == 404
    for task, field in {"detect": "bundles", "name": "names", "explain": "reason"}.items():
        assert not storefront.post(f"/v1/{task}", json={"items": DOG}).json()[field]


def test_the_owners_link_leaves_the_key_in_a_cookie(client):
    browser = client()
    assert 'name="item" value="pot"' in browser.get("/cart?item=pot").text
    assert "not the owner" in browser.get(f"/?key={STOREFRONT}").text
    response = browser.get(f"/cart?item=pot&key={OWNER}")
    assert (response.status_code, response.url.query) == (200, b"item=pot")
    assert "httponly" in response.history[0].headers["set-cookie"].lower()
    assert browser.post("/v1/stock", json={"stock": {}}).is_success
    assert not browser.post("/v1/stock", json={"stock": {}}, headers={"Origin": SHOP}).is_success


def test_only_the_allowed_site_may_call_from_a_browser(client):
    asking = {"Access-Control-Request-Method": "POST"}
    asking["Access-Control-Request-Headers"] = "authorization, content-type"
    assert client(Origin=SHOP).options("/v1/complete", headers=asking).is_success
    answer = client(STOREFRONT, Origin=SHOP).post("/v1/complete", json={})
    assert (answer.status_code, answer.headers["access-control-allow-origin"]) == (200, SHOP)
    other = client(STOREFRONT, Origin="https://other.example")
    assert other.post("/v1/complete", json={}).status_code == 403


@pytest.mark.parametrize("keys", [("short", ""), (OWNER, OWNER), ("", STOREFRONT)])
def test_weak_keys_are_refused(keys):
    with pytest.raises(InputError):
        Keys(*keys)


def test_another_site_is_not_let_in_without_a_key(live):
    with pytest.raises(InputError, match="GOESWITH_STOREFRONT_KEY"):
        create_app(live, origins=[SHOP])


def test_a_public_address_is_refused_without_a_key(live, cli):
    ran = cli("serve", live.folder, "--host", "0.0.0.0", env={"GOESWITH_KEY": ""})
    assert (ran.returncode, "GOESWITH_KEY" in ran.stderr) == (1, True)
