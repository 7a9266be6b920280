import shutil

import numpy as np
import pytest

from goeswith import InputError
from goeswith.text import open_encoder, sentence
from goeswith.text.cache import VectorCache

TITLES = ["Blue Teapot", "Blue Teapots", "Garden Spade", "", "Shovel for digging"]


def test_the_lexical_encoder_knows_spelling():
    vectors = open_encoder("lexical").encode(TITLES)
    assert vectors[0] @ vectors[1] > 0.7 > 0.3 > vectors[0] @ vectors[2]
    assert not vectors[3].any()


def test_the_default_encoder_knows_meaning(minilm):
    vectors = minilm.encode(TITLES)
    assert vectors[2] @ vectors[4] > vectors[2] @ vectors[0] + 0.15
    assert not vectors[3].any()


def test_vectors_depend_on_neither_the_order_nor_what_was_cached(minilm, tmp_path, monkeypatch):
    titles = [f"{size} {title}" for size in range(20) for title in TITLES]
    monkeypatch.setenv("GOESWITH_CACHE", str(tmp_path / "fresh"))
    fresh = minilm.encode(titles)
    monkeypatch.setenv("GOESWITH_CACHE", str(tmp_path / "used"))
    minilm.encode(titles[::3])
    assert np.array_equal(minilm.encode(titles[::-1])[::-1], fresh)
    alone = np.vstack([minilm.encode([title]) for title in titles])
    assert np.vecdot(alone, fresh).min() > 0.97


def test_a_new_title_leaves_the_other_batches_as_they_were():
    titles = [f"Teapot {number}" for number in range(1000)]
    before, after = (set(sentence._batches(each)) for each in (titles, [*titles, "Teapot 5b"]))
    assert len(before) > 30
    assert len(before - after) == 1


def test_a_model_folder_works_like_the_download(minilm, tmp_path):
    for file in (sentence.TOKENIZER, sentence.NETWORKS[0]):
        shutil.copy(sentence._download(file), tmp_path)
    assert np.array_equal(open_encoder(tmp_path).encode(TITLES), minilm.encode(TITLES))


def test_a_mistyped_or_incomplete_folder_is_named(tmp_path):
    with pytest.raises(InputError, match="or a folder"):
        open_encoder(tmp_path / "missing")
    with pytest.raises(InputError, match=r"needs tokenizer\.json"):
        open_encoder(tmp_path).encode(TITLES)


def test_the_cache_encodes_each_batch_once(tmp_path, monkeypatch):
    monkeypatch.setenv("GOESWITH_CACHE", str(tmp_path))
    asked = []

    def encode(batches):
        asked.extend(batches)
        return [np.array([[len(text)] for text in batch], np.float16) for batch in batches]

    VectorCache("test").vectors([("a", "bb")], encode)
    assert VectorCache("test").vectors([("ccc",), ("a", "bb")], encode).tolist() == [[3], [1], [2]]
    assert asked == [("a", "bb"), ("ccc",)]


def test_a_broken_cache_does_not_stop_the_run(tmp_path, monkeypatch):
    monkeypatch.setenv("GOESWITH_CACHE", str(tmp_path))
    (tmp_path / "test.sqlite").write_text("not a database" * 100)
    vectors = VectorCache("test").vectors([("a",)], lambda _: [np.ones((1, 2), np.float16)])
    assert vectors.tolist() == [[1, 1]]


def test_titles_in_a_script_that_the_model_cannot_read_differ(minilm):
    rice, more_rice, soup = minilm.encode(["ข้าวผัดกุ้ง", "ข้าวผัดไก่", "ต้มยำทะเล"])
    assert 0.99 > rice @ more_rice > rice @ soup
