import numpy as np
import pytest

from tests.review.corner_shop import DOG_ID, TEA_ID, TITLES, corner_shop, discover
from tests.shops import make_shop

HOSTILE = {
    "pot": "</script><img src=x onerror=\"document.title='run'\"> Teapot",
    "jug": "{{ 7 * 7 }} \"' Jug " + "w" * 200,
}
SHOPS = {
    "plain": corner_shop,
    "hostile titles": lambda: corner_shop(titles=HOSTILE),
    "no prices or dates": lambda: corner_shop(days=None, prices=np.full(50, np.nan)),
    "catalogue only": lambda: make_shop(TITLES),
    "nothing to find": lambda: make_shop({"a": ""}, [["a"]]),
}


@pytest.fixture
def opened(browser, tmp_path):
    """Open a shop's report on a phone. It must fetch nothing and raise nothing."""
    page, trouble = browser.new_page(viewport={"width": 360, "height": 740}), []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("request", lambda sent: sent.url.endswith("report.html") or trouble.append(sent.url))

    def open_report(shop):
        discover(tmp_path, shop)
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield open_report
    page.close()
    assert trouble == []


@pytest.mark.parametrize("shop", SHOPS)
def test_any_shops_report_fits_a_phone(opened, shop):
    page = opened(SHOPS[shop]())
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert not {"None", "nan"} & set(page.inner_text("main").split())


def test_titles_stay_text(opened):
    page = opened(corner_shop(titles=HOSTILE))
    assert all(title in page.inner_text(f"#{TEA_ID}") for title in HOSTILE.values())
    assert page.locator("img").count() == 0


def test_search_sorting_and_the_map_lead_to_cards(opened):
    page = opened(corner_shop(times=(40, 40, 40, 70), titles={"pot": "Régency Théière"}))
    shown = page.locator("#bundles .bundle:visible")
    page.select_option("[name=sort]", "orders")
    assert (shown.count(), shown.first.get_attribute("id")) == (4, DOG_ID)
    page.fill("[name=text]", "THEIERE jug")
    assert [card.get_attribute("id") for card in shown.all()] == [TEA_ID]
    page.select_option("[name=kind]", "collection")
    assert page.inner_text("#shown") == "Nothing matches."
    page.click(f"#map a[href='#{DOG_ID}']")
    assert page.is_visible(f"#{DOG_ID}:target")


def test_ideas_are_marked_and_show_no_figures(opened):
    page = opened(make_shop(TITLES))
    cards = page.locator(".bundle")
    assert cards.count() == page.get_by_text("Untested idea").count() > 0
    assert page.locator(".figures").count() == 0
