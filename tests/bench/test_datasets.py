"""Downloads, from a server that the tests start on this machine."""

import io
import os
import shutil
import threading
from collections import defaultdict
from dataclasses import replace
from functools import partial
from hashlib import sha256
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from zipfile import ZipFile

import numpy as np
import pytest

from goeswith import bench
from goeswith.bench.datasets import fetch, find_dataset
from goeswith.data import GoeswithError
from goeswith.evaluation.generation import read_sessions
from tests.evaluation.layouts import TITLES, sessions, write_generation


@pytest.fixture
def mirror(tmp_path):
    root = tmp_path / "mirror"

    def folder_of(name):
        folder = root / find_dataset(name).address.removeprefix("https://")
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    handler = partial(SimpleHTTPRequestHandler, directory=root)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield SimpleNamespace(url=f"http://127.0.0.1:{server.server_port}", folder_of=folder_of)
        server.shutdown()


def publish_generation(folder, **changes):
    every = {np.int64(session["session"]): session for session in sessions()}
    bundles = {
        id_: [(b["intent"], ",".join(b["items"])) for b in session["bundles"]]
        for id_, session in every.items()
    }
    files = {
        "training_set": dict.fromkeys(list(every)[:45], "titles"),
        "test_set": dict.fromkeys(list(every)[51:], "titles"),
        "session_items": {id_: ",".join(session["items"]) for id_, session in every.items()},
        "session_bundles_deduplication": defaultdict(list, bundles),
        "item_titles": {np.str_(item): title for item, title in TITLES.items()},
    }
    for domain in ("electronic", "clothing", "food"):
        (folder / domain).mkdir()
        for name, value in (files | changes).items():
            np.save(folder / domain / name, value)


def test_pickled_files_become_the_generation_layout(mirror, tmp_path):
    publish_generation(mirror.folder_of("bundlerec_generation"))
    folder = fetch(find_dataset("bundlerec-generation"), tmp_path / "data", mirror.url)
    expected = write_generation(tmp_path / "expected")
    for part in ("train", "valid", "test"):
        assert read_sessions(folder / "food", part) == read_sessions(expected, part)
    assert bench.run("completion", folder, "pairs").units == 3 * 18


def test_a_pickle_that_would_run_code_is_refused(mirror, tmp_path):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    publish_generation(mirror.folder_of("bundlerec_generation"), item_titles={"1": MakesAFolder()})
    with pytest.raises(GoeswithError, match=r"refused: it asks to run \w+.mkdir"):
        fetch(find_dataset("bundlerec_generation"), tmp_path / "data", mirror.url)
    assert [path.name for path in tmp_path.iterdir()] == ["mirror"]


def test_the_published_files_pass_their_checksums(cli, shared, mirror, tmp_path):
    names = ["bundlerec", "youshu", "youshu_cold"]
    for name in names:
        shutil.copytree(shared / "data" / name, mirror.folder_of(name), dirs_exist_ok=True)
    done = cli("data", "get", *names, "--out", tmp_path / "data", "--mirror", mirror.url)
    assert done.stdout.count("Credit: ") == 3
    for name in names:
        for file in find_dataset(name).published:
            got, expected = (root / "data" / name / file for root in (tmp_path, shared))
            assert got.read_bytes() == expected.read_bytes()


def test_a_workbook_is_unpacked_checked_and_not_fetched_twice(mirror, tmp_path):
    packed = io.BytesIO()
    with ZipFile(packed, "w") as archive:
        archive.writestr("Online Retail.xlsx", b"rows")
    (served := mirror.folder_of("online_retail") / "online+retail.zip").write_bytes(
        packed.getvalue()
    )
    dataset = find_dataset("online_retail")
    with pytest.raises(GoeswithError, match="checksum differs"):
        fetch(dataset, tmp_path, mirror.url)
    dataset = replace(dataset, checksums={"Online Retail.xlsx": sha256(b"rows").hexdigest()})
    fetch(dataset, tmp_path, mirror.url)
    served.unlink()
    assert (fetch(dataset, tmp_path, mirror.url) / "Online Retail.xlsx").read_bytes() == b"rows"


def test_a_missing_file_leaves_nothing_and_another_folder_is_never_replaced(mirror, tmp_path):
    with pytest.raises(GoeswithError, match="answered 404"):
        fetch(find_dataset("youshu"), tmp_path, mirror.url)
    (tmp_path / "youshu").mkdir()
    with pytest.raises(GoeswithError, match="already exists"):
        fetch(find_dataset("youshu"), tmp_path, mirror.url)
    with pytest.raises(GoeswithError, match="choose one of bundlerec"):
        find_dataset("netflix")
