from dataclasses import fields

import pytest
import schemathesis
from hypothesis import given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

import goeswith
from goeswith.discovery import Rules
from tests.review.corner_shop import (
    GARDEN_ID,
    TEA,
    TEA_ID,
    TITLES,
    WRITING,
    WRITING_ID,
    corner_shop,
    discover,
)

CART = [*TEA, *WRITING]


def ask(api, task, **body):
    response = api.post(f"/v1/{task}", json=body)
    assert response.status_code == 200, response.text
    return response.json()


def test_the_answers_are_those_of_python(api, live):
    model = goeswith.load(live.folder)
    suggestions = ask(api, "complete", items=["pot"], k=2)["suggestions"]
    assert [(one["item"], one["score"]) for one in suggestions] == [
        (one.item, one.score) for one in model.complete(["pot"], 2)
    ]
    assert (
        [one["title"] for one in suggestions] == [TITLES[one["item"]] for one in suggestions] != []
    )
    detected = [bundle["id"] for bundle in ask(api, "detect", items=CART)["bundles"]]
    assert detected == [bundle.id for bundle in model.detect(CART)] != []
    assert ask(api, "rank", items=["pen"])["bundles"][0]["bundle"]["id"] == WRITING_ID
    assert ask(api, "explain", items=TEA)["intent"] == model.explain(TEA).intent
    assert ask(api, "name", items=TEA, n=2)["names"] == model.name(TEA, 2)
    by_intent = ask(api, "complete", intent="garden", k=2)["suggestions"]
    assert {one["item"] for one in by_intent} == {"trowel", "gloves"}


@pytest.mark.parametrize("task", ["complete", "detect", "rank", "explain", "name"])
def test_unknown_ids_are_reported_and_the_rest_answered(api, task):
    expected = ask(api, task, items=CART) | {"unknown": ["nonesuch"]}
    assert ask(api, task, items=[*CART, "nonesuch", "nonesuch"]) == expected
    assert ask(api, task, items=["nonesuch"])["unknown"] == ["nonesuch"]


def test_nothing_is_suggested_for_a_cart_of_unknown_products(api):
    assert ask(api, "complete", items=["nonesuch"])["suggestions"] == []
    assert len(ask(api, "complete", items=[], k=3)["suggestions"]) == 3


def test_candidates_limit_the_answer_and_may_be_numbers(api):
    completed = ask(api, "complete", items=["pot"], candidates=["pot", 7, "nonesuch"])
    assert [one["item"] for one in completed["suggestions"]] == ["7"]
    ranked = ask(api, "rank", customer="stranger", candidates=[TEA_ID, "nonesuch"])
    assert [one["bundle"]["id"] for one in ranked["bundles"]] == [TEA_ID]
    assert (completed["unknown"], ranked["unknown"]) == (["nonesuch"], ["nonesuch", "stranger"])


def test_decisions_show_in_every_answer(api):
    changed = api.patch(f"/v1/bundles/{TEA_ID}", json={"status": "approved", "name": "High Tea"})
    assert changed.json() == api.get(f"/v1/bundles/{TEA_ID}").json()
    assert api.get("/v1/bundles?status=approved").json()["bundles"] == [changed.json()]
    (ranked,) = ask(api, "rank", approved_only=True)["bundles"]
    assert ranked["bundle"]["name"] == "High Tea"
    assert "High Tea" in [bundle["name"] for bundle in ask(api, "detect", items=CART)["bundles"]]
    api.patch(f"/v1/bundles/{GARDEN_ID}", json={"status": "rejected"})
    assert ask(api, "rank", candidates=[GARDEN_ID]) == {"bundles": [], "unknown": []}


@pytest.mark.parametrize(
    ("id_", "body", "status"),
    [
        ("nonesuch", {"status": "approved"}, 404),
        (TEA_ID, {"status": "published"}, 422),
        (TEA_ID, {"colour": "red"}, 422),
        (TEA_ID, {"add": ["nonesuch"]}, 422),
        (TEA_ID, {"price": 0}, 422),
        (TEA_ID, {"name": "Second", "revision": 0}, 409),
    ],
)
def test_a_bad_change_gets_a_sentence(api, id_, body, status):
    before = api.patch(f"/v1/bundles/{TEA_ID}", json={"name": "First"}).json()
    response = api.patch(f"/v1/bundles/{id_}", json=body)
    assert (response.status_code, type(response.json()["detail"])) == (status, str)
    assert api.get(f"/v1/bundles/{TEA_ID}").json() == before


def test_what_is_out_of_stock_is_not_suggested_until_it_is_back(api):
    def offered():
        items = [one["item"] for one in ask(api, "complete", items=["pen"])["suggestions"]]
        bundles = [one["bundle"]["id"] for one in ask(api, "rank", items=["pen"])["bundles"]]
        return (
            "ink" in items,
            WRITING_ID in bundles,
            api.get("/v1/products?q=INK").json()["products"] != [],
        )

    assert ask(api, "stock", stock={"ink": 0, "x": 1}) == {"updated": 1, "unknown": ["x"]}
    assert offered() == (False, False, False)
    ask(api, "stock", stock={"ink": 5})
    assert offered() == (True, True, True)


@pytest.mark.parametrize(
    "body",
    [
        b'{"k": 0}',
        b'{"k": 1001}',
        b'{"k": NaN}',
        b'{"k": true}',
        b'{"items": "pot"}',
        b'{"items": ["\\ud800"]}',
        b'{"\\ud800": 1}',
        b'{"items": [' + b'"a",' * 1000 + b'"a"]}',
        b"[" * 100_000,
        b"\xff",
    ],
    ids=lambda body: repr(body[:20]),
)
def test_a_bad_body_is_refused(api, body):
    assert api.post("/v1/complete", content=body).status_code in (400, 422)


def test_supplied_bundles_are_ranked_under_their_own_ids(api, live):
    discover(live.folder, corner_shop(bundles=[(TEA[:2], "elevenses", None)]))
    assert api.get("/v1/bundles/0").json()["intent"] == "elevenses"
    (ranked,) = ask(api, "rank", items=["pot"], approved_only=True)["bundles"]
    assert (ranked["bundle"]["id"], ranked["bundle"]["price"]["regular"]) == ("0", 20)


def test_a_refusal_does_not_repeat_a_customers_address(api):
    response = api.post("/v1/rank", json={"customer": ["buyer1@example.com"]})
    assert (response.status_code, "example.com" in response.text) == (422, False)


def test_schemathesis_finds_no_server_error_or_undocumented_answer(live, start):
    _, client = start(live.folder)
    schema = schemathesis.openapi.from_url(f"{client.base_url}/openapi.json")
    operations = [result.ok() for result in schema.get_all_operations()]
    assert len(operations) == 19
    for operation in operations:

        @settings(max_examples=20)
        @given(operation.as_strategy())
        def call(case):
            checks = [not_a_server_error, response_schema_conformance]
            case.call_and_validate(checks=checks, timeout=client.timeout.read)

        call()


def test_every_rule_can_be_set_and_read_back(api):
    assert api.get("/v1/rules").json().keys() == {field.name for field in fields(Rules)}
    rules = api.get("/v1/rules").json() | {"theme": "tea", "shapes": ["pick"], "discount": 0.2}
    assert api.put("/v1/rules", json=rules).json() == rules
    assert api.put("/v1/rules", json={"recipes": ["Teapot + Nonesuch"]}).status_code == 422
