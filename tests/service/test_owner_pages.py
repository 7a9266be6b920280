import re
import tempfile
import time
from html import unescape

import numpy as np
import pytest
from fastapi.testclient import TestClient

from goeswith.data import bundle_id
from goeswith.service.app import create_app
from goeswith.service.live import Live
from tests.review.corner_shop import GARDEN_ID, TEA_ID, corner_shop, discover
from tests.shops import make_shop

MARKUP = "<img src=x onerror=alert(1)>"
ORDERS = "Zettel;Ding\n" + "".join(f"{n};a{n % 9}\n{n};b{n % 9}\n" for n in range(180))
PAGES = [
    "/",
    "/build?item=pot&intent=tea",
    f"/build?item={MARKUP}&intent={MARKUP}",
    "/cart?item=pot&item=jug&item=nonesuch",
    "/export",
    "/results",
    "/upload",
    "/rules",
    "/types",
    f"/types?of={MARKUP}&q={MARKUP}",
    "/stock",
    f"/stock?q={MARKUP}",
    "/docs",
    "/report.html",
    f"/card?id={TEA_ID}",
    f"/editor?id={TEA_ID}",
]
LATER_SHOPS = {
    "markup in titles": lambda: corner_shop(titles={"pot": f"Teapot {MARKUP}"}),
    "no prices or dates": lambda: corner_shop(days=None, prices=np.full(50, np.nan)),
    "products gone": lambda: corner_shop(without=["pot", "gloves"]),
    "nothing left": lambda: make_shop({"a": ""}, [["a"]]),
}


@pytest.mark.parametrize("shop", LATER_SHOPS)
def test_every_page_draws_whatever_the_shop_becomes(api, live, shop):
    api.patch(f"/v1/bundles/{TEA_ID}", json={"status": "approved", "name": MARKUP, "price": 9})
    api.patch(f"/v1/bundles/{GARDEN_ID}", json={"status": "rejected"})
    discover(live.folder, LATER_SHOPS[shop]())
    for page in PAGES:
        response = api.get(page)
        assert (response.status_code, "<img" in response.text) == (200, False), page


def test_a_fresh_report_follows_the_decisions(api):
    api.patch(f"/v1/bundles/{TEA_ID}", json={"name": "High Tea"})
    api.patch(f"/v1/bundles/{GARDEN_ID}", json={"status": "rejected"})
    report = api.get("/report.html").text
    assert ("High Tea" in report, GARDEN_ID in report) == (True, False)


def test_build_says_when_fewer_products_fit_than_were_asked_for(api):
    short, whole = (api.get(f"/build?intent=garden&size={size}").text for size in (5, 2))
    assert ("This has 2, not 5" in short, "This has" in whole) == (True, False)
    assert all("Garden Trowel" in page and "Garden Gloves" in page for page in (short, whole))
    alone = api.get("/build?intent=trowel&item=trowel").text
    assert ("Only Garden Trowel fits" in alone, "<article" in alone) == (True, False)


def test_no_example_on_the_api_page_changes_anything(api):
    def held():
        return [api.get(f"/v1/{part}").json() for part in ("bundles", "rules", "types", "results")]

    for bundle in api.get("/v1/bundles").json()["bundles"]:
        assert api.put(f"/v1/launches/{bundle['id']}", json={"day": "2025-06-01"}).is_success
    before = held()
    forms = re.findall(
        r'data-method="(\w+)".*?value="(.*?)"(.*?)</form>', api.get("/docs").text, re.S
    )
    assert "DELETE" in [method for method, *_ in forms]
    for method, path, rest in forms:
        body = unescape("".join(re.findall('rows="3">(.*?)<', rest)))
        answer = api.request(method, path, content=body)
        assert answer.is_success or "This call changes" in rest, path
        assert held() == before, path


@pytest.fixture
def empty(tmp_path, monkeypatch):
    (tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "scratch"))
    yield TestClient(create_app(Live(tmp_path / "result")), base_url="http://localhost")
    assert list((tmp_path / "scratch").iterdir()) == []


def upload(client, files, **options):
    job = client.post("/upload", files=files, data=options).json()
    while job["state"] == "running":
        time.sleep(0.05)
        job = client.get("/upload/progress").json()
    return job


def test_before_an_upload_there_is_only_the_upload_page(empty):
    assert 'type="file"' in empty.get("/").text
    assert empty.get("/health").json() == {"status": "ok", "result": None}
    assert empty.post("/v1/complete", json={}).status_code == 409
    assert empty.post("/upload", data={"top": 5}).status_code == 422
    bookmarked = empty.get("/rules", headers={"Accept": "text/html"})
    assert (bookmarked.status_code, ">There is no result yet" in bookmarked.text) == (409, True)


def test_an_upload_takes_options_and_rules_and_stays_in_its_folder(empty, tmp_path):
    files = {"orders": ("../../orders.csv", ORDERS), "rules": ("r.toml", 'ban_products = ["a1"]')}
    job = upload(empty, files, columns="order=Zettel\r\nitem=Ding", drop="a2")
    assert (job["state"], len(job["steps"]) > 1) == ("done", True)
    bundles = empty.get("/v1/bundles").json()["bundles"]
    assert {bundle["items"][0]["id"][1] for bundle in bundles} == set("0345678")
    assert {path.name for path in tmp_path.iterdir()} == {"result", "scratch"}


def test_an_unusable_upload_gets_a_sentence_with_the_files_own_name(empty, tmp_path):
    job = upload(empty, {"orders": ("orders.csv", ORDERS), "rules": ("rules.toml", "ban = 1")})
    assert (job["state"], job["error"].split()[0]) == ("failed", "rules.toml")
    assert not (tmp_path / "result").exists()


def test_an_upload_keeps_whatever_it_is_not_given_anew(empty):
    def first_bundle(**files):
        assert (
            upload(empty, {n: (f"{n}.csv", text) for n, text in files.items()})["state"] == "done"
        )
        return empty.get(f"/v1/bundles/{bundle_id(['a0', 'b0'])}").json()

    upload(empty, {"orders": ("orders.csv", ORDERS)}, columns="order=Zettel\nitem=Ding", drop="a2")
    assert "order=Zettel" in empty.get("/upload").text
    priced = first_bundle(products="item,title,price\na0,Teapot,30\nb0,Milk Jug,12\n")
    assert (priced["evidence"]["orders"], priced["price"]["regular"]) == (20, 42)
    newer = first_bundle(orders=ORDERS + "999;a0\n999;b0\n")
    assert (newer["evidence"]["orders"], newer["price"]["regular"]) == (21, 42)
    assert '"a2"' not in empty.get("/v1/bundles").text
