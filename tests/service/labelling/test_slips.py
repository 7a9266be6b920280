"""Restarts, reloads, double clicks and wrong keys, in Chromium."""

import shutil
from contextlib import ExitStack
from random import Random

import pytest
from playwright.sync_api import expect

from benchmarks.labelling_load import Server
from goeswith.annotation.tasks import Pool, new_ticket
from goeswith.annotation.verdicts import task_answers
from tests.annotation.studies import Scene


@pytest.fixture
def serve():
    with ExitStack() as stack:

        def start(study, port=0):
            server = Server(study.folder, port)
            stack.callback(server.kill)
            return server

        yield start


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with Scene(tmp_path_factory.mktemp("study"), sessions=100, first_batch=100).study as study:
        server = Server(study.folder)
        yield study, server.link
        server.kill()


@pytest.fixture
def basket(visit, served):
    """The page of a basket of over three products, which is neither the first nor the last."""
    study, link = served
    pool = Pool(study, random=Random(0))
    tasks = iter(lambda: pool.start(ticket := new_ticket(), ticket, {}), None)
    task, number = next(
        (task, n) for task in tasks for n in (2, 3, 4) if len(task.questions[n - 1].items) > 3
    )
    for position in range(number - 1):
        pool.answer(task, position, [])
    return visit(f"{link}task/{task.ticket}/{number}")


def stop_the_clock(page):
    """However slow the machine, no time now passes between two keys or clicks."""
    page.clock.install(time="2025-01-01")
    page.clock.pause_at("2025-01-02")


def save(page, keys=""):
    page.keyboard.type(keys)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def filled(page):
    script = "[...new FormData(document.querySelector('form.answer'))].filter(([, v]) => v)"
    return " ".join(f"{name}={value}" for name, value in page.evaluate(script))


def test_a_task_its_draft_and_its_code_outlive_browser_and_server(
    browser, scene_of, serve, tmp_path
):
    study = scene_of(first_batch=4, workers_per_session=1, staff=True, completion_code="PAID").study
    server = serve(study)

    def restarted():
        path = shutil.which("chromium") or shutil.which("chromium-browser")
        return browser.browser_type.launch_persistent_context(
            tmp_path / "profile", executable_path=path
        )

    with restarted() as window:
        page = window.new_page()
        page.goto(server.link)
        page.get_by_label("Your name").focus()
        save(page, "Ann")
        save(page)
        for _ in range(4):
            save(page, "ygifts")
        page.keyboard.type("yhalf typed")
    server.kill()
    server = serve(study, server.port)
    with restarted() as window:
        page = window.new_page()
        page.goto(server.link)
        expect(page.locator("h1")).to_have_text("Basket 5 of 5")
        assert filled(page) == "whole=yes intent=half typed"
        save(page)
        page.get_by_label("Anything else?").fill("A comment")
        page.reload()
        expect(page.get_by_label("Anything else?")).to_have_value("A comment")
        with page.expect_navigation():
            page.get_by_role("button", name="Finish").click()
        assert page.evaluate("localStorage.length") == 0
        page.goto(server.link)
        expect(page.get_by_label("Completion code")).to_have_text("PAID")
    with browser.new_page() as stranger:
        stranger.goto(f"{server.link}?worker=Ann")
        expect(stranger.locator("h1")).to_have_text("Nothing left for now")


def test_a_reload_or_a_step_back_keeps_what_is_being_answered(basket):
    basket.keyboard.type("12first")
    for keys in ("23unwanted", "34third"):
        basket.keyboard.press("Shift+Enter")
        basket.keyboard.type(keys)
    basket.get_by_role("button", name="Remove").nth(1).click()
    typed, address = filled(basket), basket.url
    assert typed.endswith("intent-A=first items-C=3 items-C=4 intent-C=third")
    basket.reload()
    assert filled(basket) == typed
    with basket.expect_navigation():
        basket.get_by_role("link", name="Back to the last").click()
    save(basket)
    assert (basket.url, filled(basket)) == (address, typed)
    expect(basket.locator(".product .badge")).to_have_text(list("AACC"))
    save(basket)
    basket.goto(address)
    assert filled(basket) == typed.replace("-C", "-B")


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("yn", "whole=no"),
        ("ynn", "whole=no some=no"),
        ("nyn", "whole=no some=no"),
        ("yn12nuts", "whole=no some=yes items-A=1 items-A=2 intent-A=nuts"),
        ("ynuts and bolts", "whole=yes intent=nuts and bolts"),
        ("yNylon", "whole=yes intent=Nylon"),
        ("y\nN95 masks", "whole=yes intent=N95 masks"),
    ],
)
def test_n_takes_a_yes_back_unless_it_starts_a_word(basket, keys, expected):
    stop_the_clock(basket)
    basket.keyboard.type(keys)
    assert filled(basket) == expected


def test_a_double_click_votes_once(visit, scene_of, serve):
    study = scene_of(kind="judge").study
    task = Pool(study).start(new_ticket(), "w", {})
    page = visit(f"{serve(study).link}task/{task.ticket}/1")
    box = page.get_by_role("button", name="Yes").bounding_box()
    spot = box["x"] + 20, box["y"] + 20
    stop_the_clock(page)
    with page.expect_navigation():
        page.mouse.click(*spot)
    page.mouse.click(*spot)
    page.clock.resume()
    with page.expect_navigation():
        page.get_by_role("button", name="No").click()
    votes = [answer if answer is None else bool(answer) for _, answer in task_answers(study, 1)]
    assert votes == [True, False, None, None, None]
