import importlib.util
import shutil

import numpy as np
import pytest

from goeswith.naming import LanguageModelNamer, TemplateNamer, chat, language_model
from tests.conftest import missing
from tests.naming.contract import signals_of
from tests.naming.small_model import convert, served

TITLES = ["Willow Yoga Mat 6mm", "Willow Yoga Block", "Willow Yoga Strap WS-20"]


@pytest.fixture
def url(torch, tmp_path):
    program = shutil.which("llama-server")
    if not program or not importlib.util.find_spec("gguf"):
        missing("needs llama.cpp's llama-server on PATH, and the gguf package")
    convert(tmp_path / "model.gguf")
    with served(program, tmp_path / "model.gguf", key="right") as address:
        yield address


def test_a_real_servers_whole_cut_off_and_refused_answers_are_told_apart(url, monkeypatch, caplog):
    monkeypatch.setattr(chat, "TIMEOUT_SECONDS", 600)  # one thread of a busy machine
    signals, items = signals_of(TITLES), np.arange(3)
    templates = TemplateNamer().fit(signals).names(items, "", 5)
    question = [{"role": "user", "content": "What is the capital of France? Answer in one word."}]
    assert "Paris" in chat.Chat(url, "smollm2", "right").ask(question, 100)

    monkeypatch.setattr(language_model, "NAME_TOKENS", 2)
    assert LanguageModelNamer(url, "smollm2", "right").fit(signals).names(items, "", 5) == templates
    assert "cut off" in caplog.text

    assert LanguageModelNamer(url, "smollm2", "wrong").fit(signals).names(items, "", 5) == templates
    assert "401 Unauthorized" in caplog.text
