import goeswith
from goeswith.demo import write_shop


def test_the_demo_shop_has_a_deal_of_each_shape(tmp_path):
    orders, products = write_shop(tmp_path)
    bundles = goeswith.Bundler().fit(goeswith.read(orders, products=products)).discover()
    shapes = {frozenset(slot.label or slot.items[0] for slot in b.slots): b.shape for b in bundles}
    assert shapes[frozenset({"TEA-POT", "TEA-JUG", "TEA-BWL"})] == "fixed"
    assert shapes[frozenset({"Tea", "Biscuits"})] == "choice"
    assert shapes[frozenset({"Jams"})] == "pick"
