import os
from functools import partial

import pytest

from goeswith import job
from goeswith.aside import aside
from goeswith.demo import write_shop


def test_the_work_is_done_by_another_process():
    with aside("os") as start:
        assert start(os.getpid)() not in (os.getpid(), None)


def test_the_work_of_a_lost_process_is_done_here():
    with aside("a_module_that_is_missing") as start:
        assert start(os.getpid)() == os.getpid()


def test_an_error_in_the_work_reaches_the_caller():
    with aside("os") as start, pytest.raises(ValueError, match="teapot"):
        start(partial(int, "teapot"))()


@pytest.mark.parametrize("theme", ["", "afternoon tea"])
def test_the_trial_list_is_the_same_in_a_second_process(tmp_path, monkeypatch, theme):
    def backtest(folder):
        run = job.Job(tmp_path / folder)
        shop = run.read(*write_shop(tmp_path / "shop"))
        return run.run(shop, rules={"theme": theme}).backtest

    here = backtest("here")
    monkeypatch.setattr(job, "_is_worth_a_process", lambda shop: True)
    monkeypatch.setattr("goeswith.evaluation.bundle_list.judge_list", None)  # but not there
    assert backtest("apart") == here
    assert here["held"]
