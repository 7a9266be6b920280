"""What publishing promises on every platform."""

from datetime import date
from itertools import count

import pytest

from goeswith.data import InputError
from goeswith.policy import launches_in, sku_of
from goeswith.publish import ShopError, connection, planned, token_variable
from goeswith.review import Review, edit, restock
from tests.publish.tea_shop import BUNDLES, approve

TEA = "Tea Set"


def change(folder, id_, **values):
    edit(Review.open(folder).run, [id_], values)


def launched(folder):
    launches = launches_in(Review.open(folder).model.policy.decisions)
    return {id_: launch.day for id_, launch in launches.items()}


def test_a_draft_has_its_price_and_parts_and_nothing_else_changes(shop, publish, folder):
    before, began = shop.others(), date.today()
    publish(shop, TEA, links=True)
    (bundle,) = shop.made()
    assert shop.summary(bundle) == (TEA, False, 44.99, {"pot": 1, "jug": 2})
    assert "<strong>2 × Milk Jug</strong>" in shop.description(bundle)
    assert shop.others() == before
    assert launched(folder) in ({TEA: began}, {TEA: date.today()})


def test_planning_changes_nothing(shop, folder):
    approve(folder, *BUNDLES)
    with planned(Review.open(folder), shop.platform, shop.url) as plan:
        assert "Create 'Tea Set' as a draft: Teapot & Lid + 2 × Milk Jug for £44.99." in str(plan)
    assert (shop.writes, launched(folder)) == ([], {})


def test_a_second_run_writes_nothing(shop, publish):
    publish(shop, *BUNDLES, links=True)
    shop.requests.clear()
    assert "is up to date" in publish(shop, links=True)
    assert shop.writes == []


def test_edits_update_the_bundle_and_keep_what_the_owner_did_in_the_shop(shop, publish, folder):
    publish(shop, TEA)
    (bundle,) = shop.made()
    shop.finish(bundle, "In my own words")
    change(folder, TEA, name="Tea & Two", price=41)
    assert "Update the name, price of 'Tea & Two' (on sale)" in publish(shop)
    assert shop.made() == [bundle]
    assert shop.summary(bundle) == ("Tea & Two", True, 41, {"pot": 1, "jug": 2})
    assert shop.description(bundle) == "In my own words"

    change(folder, TEA, items=["pot", "pen"])
    publish(shop)
    assert shop.summary(bundle)[1:] == (True, 41, {"pot": 1, "pen": 1})
    assert "up to date" in publish(shop)


def test_a_run_that_is_cut_off_at_any_write_can_be_finished(shop, open_shop, publish):
    names = TEA, "Cook's Set", "Any 3 Jams"
    publish(shop, *names, links=True)
    for last in range(1, len(shop.writes) + 1):
        again = open_shop(shop.platform)

        def cut(request, again=again, last=last):
            if len(again.writes) >= last:
                return "lose" if request is again.writes[last - 1] else "fail"
            return None

        again.fault = cut
        with pytest.raises(ShopError, match="Publish again"):
            publish(again, links=True)
        again.fault = lambda request: None
        publish(again, links=True)
        assert again.state() == shop.state()


@pytest.mark.parametrize("fault", ["throttle", "fail"])
def test_it_waits_and_tries_again(shop, open_shop, publish, fault):
    publish(shop, TEA, links=True)
    flaky, calls = open_shop(shop.platform), count()
    spared = flaky.is_write if fault == "fail" else lambda request: False
    flaky.fault = lambda request: fault if next(calls) % 2 and not spared(request) else None
    publish(flaky, links=True)
    assert flaky.state() == shop.state()


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ("hang", "did not answer within"),
        ("throttle", "too busy"),
        ("fail", "failed with error 502"),
        ((200, b"<html>Coming soon</html>", {}), "does not answer as"),
        ((200, {"data": {"shop": None}}, {}), "does not understand"),
    ],
)
def test_a_shop_that_stays_unwell_gets_a_sentence(shop, publish, folder, monkeypatch, fault, said):
    monkeypatch.setattr(connection, "TIMEOUT_SECONDS", 0.05 if fault == "hang" else 60)
    shop.fault = lambda request: fault
    with pytest.raises(ShopError, match=said):
        publish(shop, TEA)
    assert launched(folder) == {}


def test_one_refusal_stops_nothing_else_and_never_repeats_the_token(shop, publish, folder):
    refusal = shop.refusal(f"Not with {shop.token}")
    shop.fault = lambda r: refusal if shop.is_write(r) and b"Milk Jug" in r.body else None
    assert "Refused: Not with …." in publish(shop, TEA, "Cook's Set")
    assert list(launched(folder)) == [shop.summary(one)[0] for one in shop.made()] == ["Cook's Set"]


def test_links_cover_the_catalogue_and_follow_those_it_has_at_that_moment(shop, folder):
    approve(folder, TEA)
    shop.set_links("ink", map(str, range(10)))
    with planned(Review.open(folder), shop.platform, shop.url) as plan:
        shop.set_links("pot", ["7"])
        list(plan.run())
    assert (shop.links("pot"), shop.links("pen")) == (["7", "jug"], ["ink"])
    assert len(shop.links("ink")) == 10
    assert not any(shop.links(str(sundry)) for sundry in range(20))


def test_nothing_sold_out_goes_out(shop, publish, folder):
    restock(Review.open(folder).run, {"mitt": 0})
    shop.sell_out("jug")
    shop.sell_out("ink")
    said = publish(shop, TEA, "Cook's Set", links=True)
    assert "it needs Milk Jug (sold out in the shop)" in said
    assert "holds mitt (sold out)" in said
    assert (shop.made(), shop.links("pen"), shop.links("apron")) == ([], [], [])


def test_a_product_that_it_did_not_make_is_left_alone(shop, publish, folder):
    shop.add(sku_of(Review.open(folder)[TEA]))
    assert "was not published from here" in publish(shop, TEA)
    assert shop.writes == []


def test_a_bundle_that_is_no_longer_approved_is_pointed_out(shop, publish, folder):
    publish(shop, TEA)
    shop.finish(shop.made()[0], "")
    change(folder, TEA, status="rejected")
    assert "'Tea Set' is still on sale" in publish(shop, "Cook's Set")


def test_a_rejection_during_a_run_stands(shop, folder):
    approve(folder, TEA)
    with planned(Review.open(folder), shop.platform, shop.url, links=False) as plan:
        change(folder, TEA, status="rejected")
        list(plan.run())
    assert Review.open(folder)[TEA].status == "rejected"


def test_only_one_run_at_a_time(shop, publish, folder):
    approve(folder, TEA)
    first = planned(Review.open(folder), shop.platform, shop.url, links=False)
    with first, pytest.raises(ShopError, match="Another run"):
        publish(shop)


def test_the_token_follows_no_redirect_and_no_proxy(shop, open_shop, publish, monkeypatch):
    elsewhere = open_shop(shop.platform)
    for name in ("http_proxy", "HTTP_PROXY", "no_proxy", "NO_PROXY"):
        monkeypatch.setenv(name, "" if name.lower() == "no_proxy" else elsewhere.url)
    shop.fault = lambda request: (307, b"", {"Location": elsewhere.url + request.path})
    with pytest.raises(ShopError, match="redirects"):
        publish(shop, TEA)
    assert elsewhere.requests == []


def test_a_wrong_or_missing_token_is_named_but_not_shown(shop, publish, monkeypatch):
    monkeypatch.setenv(token_variable(shop.platform), shop.token + "x")
    with pytest.raises(ShopError, match="does not accept the token"):
        publish(shop, TEA)
    monkeypatch.delenv(token_variable(shop.platform))
    with pytest.raises(InputError, match=token_variable(shop.platform)):
        publish(shop)


@pytest.mark.parametrize(
    "text", ["http://shop.example", "ftp://shop.example", "https://ck:cs@shop.example", "", "a:b"]
)
def test_an_unsafe_address_is_refused(text):
    with pytest.raises(InputError, match="https://"):
        connection.address(text)
