import pytest

from goeswith import Slot
from goeswith.policy import sku_of
from goeswith.review import create, launch
from tests.results.tea_shop import LAUNCH, export

OPTIONS = tuple(f"S-{n}" for n in range(4))


@pytest.fixture
def sku(shop):
    id_ = create(shop.review.run, [Slot(OPTIONS, "Sundry", pick=3)], {"price": 12})
    launch(shop.review.run, [id_], LAUNCH)
    return sku_of(shop.review[id_])


@pytest.mark.parametrize(("own_line", "each"), [(True, None), (True, 0), (True, 4), (False, 4)])
def test_a_deal_is_counted_however_its_choices_are_written(shop, sku, own_line, each):
    lines = [(sku, 1, 12)] * own_line + [
        (item, 1, each) for item in OPTIONS[1:] if each is not None
    ]
    outcome = shop.outcome(export(after=[lines]))
    after = outcome.after
    assert (after.orders, after.sets_as_bundle, after.sets_loose, after.revenue) == (56, 56, 0, 672)
    assert (outcome.verdict, outcome.discount_given) == ("sells more", 56 * 3)
    assert shop.review[outcome.entry.id].price.regular == 15


def test_a_discount_at_the_checkout_is_assumed_and_said_to_be(shop, sku):
    outcome = shop.outcome(export(after=[[(item, 1, 5) for item in OPTIONS[1:]]]))
    assert (outcome.after.sets_loose, outcome.discount_given) == (56, 56 * 3)
    assert "168.00 is the discount if each got the deal" in outcome.notes[0]


def test_a_launch_outlasts_all_of_its_products(shop, sku):
    orders = export()
    outcome = shop.outcome(orders.filter(~orders["sku"].is_in(OPTIONS)))
    assert (outcome.verdict, outcome.after.orders, outcome.change) == ("too early", 0, None)
