"""Decisions and answers across kills, new runs and damage."""

import re
import signal
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Event

import pytest

from goeswith.review import Review, edit
from tests.review.corner_shop import DOG_ID, TEA_ID, corner_shop, discover


def test_an_approval_survives_a_kill_and_a_run_while_the_service_is_up(live, start):
    process, client = start(live.folder)
    assert client.patch(f"/v1/bundles/{TEA_ID}", json={"status": "approved"}).is_success
    process.kill()

    _, client = start(live.folder)
    first, done = client.get("/health").json()["result"], Event()

    def shop():
        statuses = set()
        while not done.wait(0.01):
            statuses.add(client.post("/v1/complete", json={"items": ["pot"]}).status_code)
        return statuses

    with ThreadPoolExecutor(1) as pool:
        shopper = pool.submit(shop)
        try:
            discover(live.folder, corner_shop(times=(55, 40, 40, 40)))
            # Only the service's own watcher can change what /health says.
            assert any(
                done.wait(0.1) or client.get("/health").json()["result"] != first
                for _ in range(600)
            )
        finally:
            done.set()
    assert shopper.result() == {200}
    tea = client.get(f"/v1/bundles/{TEA_ID}").json()
    assert (tea["status"], tea["evidence"]["orders"]) == ("approved", 55)


def test_another_programs_decision_counts_at_once(api, live):
    assert DOG_ID in api.post("/v1/rank", json={}).text
    edit(Review.open(live.folder).run, [DOG_ID], {"status": "rejected"})
    assert DOG_ID not in api.post("/v1/rank", json={}).text


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_an_interrupt_stops_it_quietly_and_no_request_is_logged(live, start):
    process, client = start(live.folder, GOESWITH_KEY="owner-key-0123456789")
    assert client.get("/?key=owner-key-0123456789").status_code == 303
    process.send_signal(signal.SIGINT)
    process.wait(60)
    assert not re.search("owner-key|Traceback", process.stderr.read())


def test_a_damaged_result_leaves_the_last_good_one_in_service(api, live, caplog):
    (live.folder / "goeswith.json").write_text("{")
    for _ in range(2):
        assert api.get(f"/v1/bundles/{TEA_ID}").is_success
    assert caplog.text.count("Still serving") == 1


def test_a_folder_without_a_result_gets_a_sentence(tmp_path, cli):
    ran = cli("serve", tmp_path)
    assert (ran.returncode, ran.stderr.count("\n")) == (1, 1)
    assert "no goeswith result" in ran.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize("stop", ["terminate", "kill"])
def test_a_stop_during_an_upload_leaves_no_raw_export(live, start, tmp_path, stop):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    process, client = start(live.folder, TMPDIR=str(scratch))
    with closing(sqlite3.connect(live.folder / "decisions.sqlite")) as decisions:
        decisions.execute("BEGIN EXCLUSIVE")  # holds the job up before it has read the file
        client.post("/upload", files={"orders": ("orders.csv", "order,email,item\n")})
        assert list(scratch.rglob("*.csv"))
        getattr(process, stop)()
        process.wait(60)
    if stop == "kill":  # nothing can run on a kill, so the next start clears up
        start(TMPDIR=str(scratch))[1].get("/health")
    assert list(scratch.rglob("*.csv")) == []
