import importlib.util
import shutil

import numpy as np
import pytest

from goeswith.naming import LanguageModelNamer, TemplateNamer, chat, faults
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


def test_a_real_model_names_a_bundle(url, monkeypatch, caplog):
    monkeypatch.setattr(chat, "TIMEOUT_SECONDS", 600)  # one thread of a busy machine
    signals, items = signals_of(TITLES), np.arange(3)
    templates = TemplateNamer().fit(signals).names(items, "", 5)
    answers, ask = [], chat.Chat.ask
    monkeypatch.setattr(chat.Chat, "ask", lambda *given: answers.append(ask(*given)) or answers[-1])

    names = LanguageModelNamer(url, "smollm2", "right").fit(signals).names(items, "", 5)
    assert not caplog.records
    assert answers[0].split()  # so small a model may say anything, which the checks must withstand
    assert all(name in templates or name.lower() in answers[0].lower() for name in names)
    assert not any(faults(name, TITLES) for name in names)

    assert LanguageModelNamer(url, "smollm2", "wrong").fit(signals).names(items, "", 5) == templates
    assert "401 Unauthorized" in caplog.text
