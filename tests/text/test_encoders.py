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


def test_a_vector_depends_on_neither_its_batch_nor_the_cache(minilm):
    alone = minilm.encode(TITLES[:1])[0]
    for _ in range(2):
        assert np.array_equal(minilm.encode(TITLES)[0], alone)


def test_a_model_folder_works_like_the_download(minilm, tmp_path):
    for file in (sentence.TOKENIZER, sentence.NETWORKS[0]):
        shutil.copy(sentence._download(file), tmp_path)
    assert np.array_equal(open_encoder(tmp_path).encode(TITLES), minilm.encode(TITLES))


def test_a_mistyped_or_incomplete_folder_is_named(tmp_path):
    with pytest.raises(InputError, match="or a folder"):
        open_encoder(tmp_path / "missing")
    with pytest.raises(InputError, match=r"needs tokenizer\.json"):
        open_encoder(tmp_path).encode(TITLES)


def test_the_cache_encodes_each_text_once(tmp_path, monkeypatch):
    monkeypatch.setenv("GOESWITH_CACHE", str(tmp_path))
    asked = []

    def encode(texts):
        asked.extend(texts)
        return np.array([[len(text)] for text in texts], np.float16)

    VectorCache("test").vectors(["a", "bb", "a"], encode)
    assert VectorCache("test").vectors(["ccc", "a"], encode).tolist() == [[3], [1]]
    assert asked == ["a", "bb", "ccc"]


def test_a_broken_cache_does_not_stop_the_run(tmp_path, monkeypatch):
    monkeypatch.setenv("GOESWITH_CACHE", str(tmp_path))
    (tmp_path / "test.sqlite").write_text("not a database" * 100)
    vectors = VectorCache("test").vectors(["a"], lambda _: np.ones((1, 2), np.float16))
    assert vectors.tolist() == [[1, 1]]


def test_titles_in_a_script_that_the_model_cannot_read_differ(minilm):
    rice, more_rice, soup = minilm.encode(["ข้าวผัดกุ้ง", "ข้าวผัดไก่", "ต้มยำทะเล"])
    assert 0.99 > rice @ more_rice > rice @ soup
