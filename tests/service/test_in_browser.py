import csv
import re

from playwright.sync_api import expect

from goeswith.demo import write_shop
from tests.review.corner_shop import TEA_ID, WRITING_ID


def button(within, name):
    return within.get_by_role("button", name=name).first


def test_from_upload_to_approval_to_export_on_a_phone(start, visit, tmp_path):
    def fits():
        return page.evaluate("document.documentElement.scrollWidth") == 360

    orders, products = write_shop(tmp_path / "files")
    (tmp_path / "empty.csv").touch()
    page = visit(start()[1].base_url, viewport={"width": 360, "height": 800})
    page.set_input_files("[name=orders]", tmp_path / "empty.csv")
    button(page, "Find bundles").click()
    expect(page.locator("form [role=alert]")).to_contain_text("empty")
    page.set_input_files("[name=orders]", orders)
    page.set_input_files("[name=products]", products)
    assert fits()
    button(page, "Find bundles").click()

    tea_set = page.locator(".bundle", has_text="Willow Stoneware Teapot").first
    first = page.locator(f"#{tea_set.get_attribute('id')}")
    second = page.locator(".bundle", has_text="Dog Collar").first
    expect(first).to_be_visible()
    price = first.locator(".offer b").inner_text()
    button(first, "Edit").click()
    editor = page.locator("dialog")
    editor.get_by_label("Name", exact=True).fill("Our <b>Own</b> Set")
    size = editor.locator("[data-remove]").count()
    button(editor, "Add").click()
    expect(editor.locator("[data-remove]")).to_have_count(size + 1)
    expect(editor.locator(".offer b")).not_to_have_text(price)
    editor.get_by_label("Your own price").fill("49.5")
    button(editor, "Done").click()
    button(first, "Approve").click()
    button(second, "Reject").click()
    expect(page.locator("[data-count]")).to_have_text([re.compile(r"\d+"), "1", "1"])
    assert fits()

    page.get_by_role("link", name="Export approved").click()
    with page.expect_download() as download:
        page.get_by_label("Download Shopify draft products").click()
    assert fits()
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        (row,) = csv.DictReader(file)
    assert {"Our <b>Own</b> Set", "49.50", "draft"} <= set(row.values())


def test_building_a_bundle_and_trying_a_cart(live, start, visit):
    page = visit(f"{start(live.folder)[1].base_url}/build")
    page.get_by_label("What is it for?").fill("walking the dog")
    page.get_by_label("Start from a product").fill("tray")
    button(page, "Regency Tea Tray").click()
    button(page, "Add to the list").click()
    expect(page.locator(".bundle:target")).to_contain_text(
        re.compile("walking the dog.*Tray", re.S)
    )

    page.get_by_role("link", name="Cart").click()
    page.get_by_label("Add a product").fill("pen")
    page.keyboard.press("Enter")
    button(page.locator("#suggested:has-text('this cart')"), "Add Fountain Pen Ink").click()
    expect(page.locator("#detected")).to_contain_text("See it on the list")
    page.get_by_role("checkbox", name="Fountain Pen Ink").click()
    expect(page.get_by_role("checkbox")).to_have_count(1)
    expect(page.locator("#detected")).to_have_count(0)
    page.go_back()
    expect(page.get_by_role("checkbox", name="Fountain Pen Ink")).to_be_checked()

    page.get_by_role("link", name="API").click()
    page.get_by_text("/v1/complete").click()
    button(page, "Send").click()
    expect(page.locator("pre").first).to_contain_text('"suggestions"')


def test_two_people_editing_one_bundle_lose_nothing(live, start, visit):
    _, client = start(live.folder)
    one, other = (visit(client.base_url) for _ in range(2))
    for page in (one, other):
        button(page.locator(f"#{TEA_ID}"), "Edit").click()
        expect(page.locator("dialog")).to_be_visible()
    one.locator("#edit-name").fill("First")
    button(one, "Remove Regency Milk Jug").click()
    expect(one.locator("[data-remove]")).to_have_count(2)

    other.locator("#edit-name").fill("Second")
    other.keyboard.press("Enter")
    expect(other.locator("dialog [role=alert]")).to_contain_text(re.compile("Someone else.*Second"))
    expect(other.locator("#edit-name")).to_have_value("First")
    button(other, "Done").click()
    button(other.locator(f"#{TEA_ID}"), "Approve").click()
    expect(other.locator("[data-count=approved]")).to_have_text("1")
    tea = client.get(f"/v1/bundles/{TEA_ID}").json()
    assert (tea["name"], tea["status"], len(tea["items"])) == ("First", "approved", 2)


def test_a_page_of_another_site_can_neither_read_nor_change(live, start, visit):
    _, client = start(live.folder)
    # The same server under its other name is another site, and its /health page has no limits.
    page = visit(f"http://localhost:{client.base_url.port}/health")
    outcomes = page.evaluate(
        """async ([url, body]) => (await Promise.allSettled([
            fetch("/v1/bundles"),
            fetch(`${url}/v1/bundles`),
            fetch(`${url}/v1/stock`, {method: "POST", mode: "no-cors", body}),
        ])).map((outcome) => outcome.status)""",
        [str(client.base_url), '{"stock": {"pot": 0}}'],
    )
    assert outcomes[:2] == ["fulfilled", "rejected"]
    assert client.get(f"/v1/bundles/{TEA_ID}").json()["unavailable"] == []


def test_the_editor_loses_nothing_that_was_typed(live, start, visit):
    _, client = start(live.folder)
    page = visit(client.base_url)
    tea, editor = page.locator(f"#{TEA_ID}"), page.locator("dialog")
    button(tea, "Edit").click()
    page.locator("#edit-name").fill("Half typ")
    page.reload()
    expect(page.locator("#edit-name")).to_have_value("Half typ")
    page.locator("#edit-price").fill("4.555")
    button(editor, "Done").click()
    expect(page.locator("#edit-price")).to_be_focused()  # once every field has been tried
    expect(editor.locator("[role=alert]")).to_contain_text("not a clear amount")
    expect(page.locator("#edit-price")).to_have_value("4.555")
    page.locator("#edit-intent").fill("elevenses")
    page.keyboard.press("Escape")
    expect(page.locator("#edit-price")).to_be_focused()
    expect(editor.locator("[role=alert]")).to_contain_text("not a clear amount")
    page.locator("#edit-price").fill("9,99")
    button(editor, "Add").click()
    expect(editor.locator("[data-remove]")).to_have_count(4)
    expect(editor.locator("[data-pick]").first).to_be_focused()
    expect(editor).to_contain_text("The price has stayed")
    button(editor, "Done").click()
    expect(editor).to_be_hidden()
    button(tea, "Keep this price").click()
    expect(tea).not_to_contain_text("Check its price")
    button(tea, "Approve").dblclick(delay=300)
    expect(tea).to_contain_text("Undo approval")
    saved = client.get(f"/v1/bundles/{TEA_ID}").json()
    assert (saved["name"], saved["status"]) == ("Half typ", "approved")
    assert saved["price"]["suggested"] == 9.99


def test_rules_and_stock_are_kept_from_their_pages(live, start, visit, tmp_path):
    process, client = start(live.folder)
    page = visit(f"{client.base_url}/rules")
    page.get_by_label("Ban a product").fill("inks")
    button(page, "Fountain Pen Ink").click()
    page.get_by_label("Discount, in per cent").fill("12,5")
    button(page, "Save").click()
    expect(page.locator(f"#{TEA_ID}")).to_be_visible()
    expect(page.locator(f"#{WRITING_ID}")).to_have_count(0)

    (tmp_path / "stock.csv").write_text("SKU;Stock\njug;0\n")
    page.get_by_role("link", name="Stock").click()
    page.set_input_files("[name=file]", tmp_path / "stock.csv")
    button(page, "Update stock").click()
    expect(page.locator("tbody tr").first).to_contain_text(re.compile("Milk Jug.*Sold out", re.S))
    page.get_by_label("Stock of Regency Milk Jug").fill("4")
    page.keyboard.press("Tab")
    expect(page.locator(".lede")).to_contain_text("0 products are sold out")

    process.kill()
    page = visit(f"{start(live.folder)[1].base_url}/rules")
    expect(page.get_by_role("checkbox", name="Fountain Pen Ink")).to_be_checked()
    expect(page.get_by_label("Discount, in per cent")).to_have_value("12.5")


def test_products_are_moved_and_types_renamed_on_their_page(live, start, visit):
    page = visit(f"{start(live.folder)[1].base_url}/types?q=regency")
    page.get_by_role("checkbox", name="Product").check()
    page.get_by_label("Move the ticked").fill("Tableware")
    button(page, "Move").click()
    page.get_by_role("link", name="Tableware 4").click()
    page.get_by_label("Rename this type").fill("China")
    button(page, "Rename").click()
    expect(page.get_by_role("link", name="China 4")).to_be_visible()


def test_unclear_columns_are_asked_about_and_the_answer_is_remembered(start, visit, tmp_path):
    rows = (f"{n % 60};{n % 200};{n % 9}-{n % 2};{n % 7}\n" for n in range(400))
    (tmp_path / "till.csv").write_text("Aa;Bb;Cc;Dd\n" + "".join(rows))
    _, client = start()
    page = visit(client.base_url)
    page.set_input_files("[name=orders]", tmp_path / "till.csv")
    button(page, "Find bundles").click()
    page.get_by_label("What “Bb” holds").select_option("order")
    page.get_by_label("What “Cc” holds").select_option("item")
    expect(page.locator("form [role=alert]")).to_be_in_viewport()
    button(page, "Find bundles").click()
    expect(page.get_by_role("heading", name="Review bundles")).to_be_visible()
    assert "order=Bb" in client.get("/upload").text


def test_a_set_becomes_a_deal_in_the_editor_and_a_cart_is_told_of_it(live, start, visit):
    _, client = start(live.folder)
    page = visit(client.base_url)
    tea, editor = page.locator(f"#{TEA_ID}"), page.locator("dialog")
    button(tea, "Edit").click()
    editor.get_by_label("Add it as").select_option(label="a choice beside Regency Sugar Bowl")
    editor.get_by_label("Add any product").fill("tray")
    button(editor.locator(".matches"), "Regency Tea Tray").click()
    editor.get_by_label("What these products are called").fill("Extra")
    editor.get_by_label("Your own price").fill("15%")
    button(editor, "Done").click()
    expect(tea).to_contain_text(re.compile("any Extra.*Tea Tray.*15% off", re.S))
    button(tea, "Approve").click()
    expect(tea).to_contain_text("Undo approval")
    page.goto(f"{client.base_url}/cart?item=pot&item=jug")
    expect(page.locator("#trying")).to_contain_text(re.compile("Add any Extra .* save 4.50"))
