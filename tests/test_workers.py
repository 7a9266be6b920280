import json
import os
import signal
import sys

import polars as pl
import pytest

from goeswith import demo, workers
from goeswith.data import MissingExtraError


def square_or_die(number, flag):
    """The first worker to get part 3 is killed, as if its machine had gone."""
    if number == 3 and not flag.exists():
        flag.touch()
        os.kill(os.getpid(), signal.SIGKILL)
    return number**2, os.getpid()


def test_a_killed_workers_parts_run_again_elsewhere(tmp_path):
    with workers.cluster("local"):
        results = list(workers.map_parts(square_or_die, range(8), tmp_path / "died"))
    assert (tmp_path / "died").exists()
    assert [square for square, _ in results] == [number**2 for number in range(8)]
    assert os.getpid() not in {pid for _, pid in results}


def test_a_cluster_over_parts_gives_the_list_of_one_machine(cli, tmp_path):
    orders, _ = demo.write_shop(tmp_path)
    (tmp_path / "parts").mkdir()
    for number, part in enumerate(pl.read_csv(orders, infer_schema=False).iter_slices(1501)):
        part.write_parquet(tmp_path / "parts" / f"{number}.parquet")
    cli("discover", orders, "--out", tmp_path / "alone")
    run = cli("discover", tmp_path / "parts", "--cluster", "local", "--out", tmp_path / "cluster")
    assert run.returncode == 0, run.stderr
    alone, cluster = (
        json.loads((tmp_path / name / "bundles.json").read_text()) for name in ("alone", "cluster")
    )
    assert alone["bundles"] == cluster["bundles"] != []


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(MissingExtraError, match=r"\.\[cluster\]"), workers.cluster("local"):
        pass
