import json
import subprocess
import sys

import numpy as np
import pytest
from scipy import sparse

from goeswith import InputError, store


def publish(folder, text):
    with store.publish(folder) as draft:
        draft.write_model({"text": text})
        draft.file("report.html").write_text(text)


def held(folder):
    return store.read(folder).state["text"], (folder / "report.html").read_text()


def test_state_comes_back_as_it_went(tmp_path):
    matrix = sparse.csr_array(np.eye(3, dtype=np.float32))
    times = np.array(["2025-01-01"], "datetime64[s]")
    with store.publish(tmp_path) as draft:
        draft.write_model({"a": [matrix, {"t": times}], "n": np.int32(4), "none": np.empty(0)})
    state = store.read(tmp_path).state
    assert (state["a"][0] != matrix).nnz == 0
    assert state["a"][1]["t"] == times
    assert (state["n"], len(state["none"])) == (4, 0)


def test_objects_are_never_pickled(tmp_path):
    with pytest.raises(ValueError, match="pickle"), store.publish(tmp_path) as draft:
        draft.write_model({"object": object()})


def test_a_new_run_replaces_the_old_and_leaves_other_files(tmp_path):
    publish(tmp_path, "first")
    (tmp_path / "model-notes").mkdir()
    publish(tmp_path, "second")
    assert held(tmp_path) == ("second", "second")
    assert {path.name for path in tmp_path.glob("model-*")} == {
        "model-notes",
        store.stamp(tmp_path),
    }


def test_a_failed_run_leaves_the_previous_result(tmp_path):
    def interrupted():
        with store.publish(tmp_path) as draft:
            draft.file("report.html").write_text("half")
            raise KeyboardInterrupt

    publish(tmp_path, "first")
    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert held(tmp_path) == ("first", "first")


@pytest.mark.parametrize(("dies_in", "kept"), [("_commit", "first"), ("_settle", "second")])
def test_a_killed_run_leaves_one_whole_result(tmp_path, dies_in, kept):
    publish(tmp_path, "first")
    script = (
        "import os, sys; from pathlib import Path; from goeswith.store import folder\n"
        "from tests.store.test_folder import publish\n"
        f"folder.{dies_in} = lambda _: os._exit(9)\n"
        "publish(Path(sys.argv[1]), 'second')"
    )
    assert subprocess.call([sys.executable, "-c", script, tmp_path]) == 9
    assert held(tmp_path) == (kept, kept)
    publish(tmp_path, "third")
    assert len([*tmp_path.glob("model-*"), *tmp_path.glob("draft-*")]) == 1


def test_a_zeroed_array_is_noticed(tmp_path):
    with store.publish(tmp_path) as draft:
        draft.write_model({"array": np.ones(1000)})
    (file,) = tmp_path.glob("model-*/0.npy")
    file.write_bytes(file.read_bytes()[:-4000] + bytes(4000))
    with pytest.raises(InputError, match="damaged"):
        store.read(tmp_path)


def test_a_failed_run_spares_a_model_whose_manifest_is_lost(tmp_path):
    publish(tmp_path, "first")
    (tmp_path / "goeswith.json").unlink()
    with pytest.raises(KeyboardInterrupt), store.publish(tmp_path):
        raise KeyboardInterrupt
    assert store.salvage(tmp_path).state == {"text": "first"}


def test_a_newer_format_is_neither_opened_nor_replaced(tmp_path):
    (tmp_path / "goeswith.json").write_text(json.dumps({"format": 99}))
    for use in (store.read, lambda folder: publish(folder, "ours")):
        with pytest.raises(InputError, match="newer goeswith"):
            use(tmp_path)


def test_a_missing_or_damaged_result_is_named(tmp_path):
    with pytest.raises(InputError, match="holds no goeswith result"):
        store.read(tmp_path)
    publish(tmp_path, "first")
    (tmp_path / store.stamp(tmp_path) / "state.json").write_text("{")
    with pytest.raises(InputError, match="damaged"):
        store.read(tmp_path)
