"""A whole study in Chromium, from an order export to a model that has learned from it."""

import json

from playwright.sync_api import expect

import goeswith
from benchmarks.labelling_load import Server
from goeswith.annotation.labels import Label
from tests.annotation.studies import THEME_OF, THEMES, TITLES, baskets, right_answer

IDS = {title: item for item, title in TITLES.items()}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 720}, "has_touch": True, "is_mobile": True}


def on_page(page):
    """The right answer to the session shown, as product numbers and intents."""
    items = [IDS[title] for title in page.locator(".product .title").all_inner_texts()]
    return len(items), [([items.index(i) for i in x.items], x.intent) for x in right_answer(items)]


def answer_by_keyboard(page):
    size, bundles = on_page(page)
    if not bundles:
        page.keyboard.type("nn")
    for n, (members, intent) in enumerate(bundles):
        if n:
            page.keyboard.press("Shift+Enter")
        keys = "y" if len(members) == size else "".join(str((m + 1) % 10) for m in members)
        page.keyboard.type(keys + intent)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def answer_by_touch(page):
    size, bundles = on_page(page)
    whole = bool(bundles) and len(bundles[0][0]) == size
    page.get_by_role("radio", name="Yes" if whole else "No").tap()
    if whole:
        page.get_by_label("What is the bundle for?").fill(bundles[0][1])
    elif size > 2:
        page.get_by_role("radio", name="Yes" if bundles else "No").last.tap()
        for n, (members, intent) in enumerate(bundles):
            if n:
                page.get_by_role("button", name="Add another").tap()
            for member in members:
                page.locator(".product").nth(member).tap()
            page.get_by_label("What this bundle is for").last.fill(intent)
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    with page.expect_navigation():
        page.get_by_role("button", name="Save").tap()


def do_task(page, answer):
    for choice in page.locator("select").all():
        choice.select_option(index=1)
    page.get_by_role("button", name="Continue").click()
    with page.expect_navigation(url="**/1?"):
        page.get_by_role("button", name="Start").click()
    for _ in range(5):
        answer(page)
    for option in page.get_by_label("Medium").all():
        option.check()
    page.get_by_role("button", name="Finish").click()
    return page.get_by_label("Completion code").inner_text()


def test_slips_can_be_put_right_from_the_keyboard(visit, scene_of):
    study = scene_of(labelled=False).study
    server = Server(study.folder)
    try:
        page = visit(server.owner_link)
        page.goto(f"{server.link}owner/honeypots/4")
        page.keyboard.type("y")
        page.keyboard.press("Escape")
        page.keyboard.type("ny1alone\n")
        expect(page.locator(".picks :invalid")).to_be_focused()
        page.keyboard.type("233")
        for keys in ("34unwanted", "45\n4K films"):
            page.keyboard.press("Shift+Enter")
            page.keyboard.type(keys)
        page.get_by_role("button", name="Remove").nth(1).click()
        with page.expect_navigation():
            page.keyboard.press("Enter")
        page.goto(f"{server.link}owner/honeypots/4")
        page.get_by_role("navigation", name="Honeypots").get_by_text("2").click(trial=True)
        expect(page.locator(".product .badge")).to_have_text(list("AABB"))
    finally:
        server.kill()
    session = study.sessions("honeypot")[3]
    assert session.truth == [
        Label(session.items[:2], "alone"),
        Label(session.items[3:5], "4K films"),
    ]


def test_three_workers_teach_a_model(visit, cli, tmp_path):
    def run(*arguments):
        done = cli(*arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    orders, study, labels = tmp_path / "orders.csv", tmp_path / "study", tmp_path / "labels"
    lines = [f"{n},{item},{TITLES[item]}" for n, items in enumerate(baskets()) for item in items]
    orders.write_text("\n".join(["order,item,title", *lines]))
    sizes = "--sessions=4", "--honeypots=1"
    run("annotate", "new", orders, "--out", study, *sizes, "--reliable-seconds=0")

    server = Server(study)
    try:
        owner = visit(server.owner_link)
        with owner.expect_navigation():
            owner.get_by_role("link", name="Honeypots").click()
        answer_by_keyboard(owner)
        codes = []
        for n, device in enumerate((DESKTOP, DESKTOP, PHONE)):
            page = visit(f"{server.link}?PROLIFIC_PID=p{n}", **device)
            answer = answer_by_touch if device is PHONE else answer_by_keyboard
            codes.append(do_task(page, answer))
        owner.reload()
        expect(owner.locator(".tasks .tag")).to_have_text(["accepted"] * 3)
        expect(owner.locator(".tasks code")).to_have_text(codes[::-1])
    finally:
        server.kill()
    assert "Sessions complete: 4 of 4" in run("annotate", "status", study)

    run("annotate", "export", study, "--out", labels)
    run("discover", orders, "--bundles", labels, "--out", tmp_path / "result")
    model = goeswith.load(tmp_path / "result")
    assert len(model.shop.sessions) == 4
    learned = model.shop.bundles
    assert len(learned) == json.loads((labels / "statistics.json").read_text())["bundles"] > 0
    for bundle in learned:
        assert {THEME_OF[TITLES[item]] for item in bundle.items} == {bundle.intent}
    assert model.explain(learned[0].items).intent.lower() in THEMES
