import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from goeswith.data import InputError
from goeswith.naming import LanguageModelNamer, TemplateNamer, chat
from tests.naming.contract import TITLES, NamerContract, signals_of

KEY = "sk-very-secret"
TEA = np.arange(3)


def completion(text):
    return 200, json.dumps({"choices": [{"message": {"content": text}}]}).encode()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers["Authorization"], body))
        status, answer = self.server.answer(body)
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(answer)

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as mock:
        mock.requests, mock.url = [], f"http://127.0.0.1:{mock.server_port}/v1"
        mock.answer = lambda _: completion("Everyday Favourites")
        threading.Thread(target=mock.serve_forever, args=[0.01]).start()
        yield mock
        mock.shutdown()


def namer_at(url):
    return LanguageModelNamer(url, "small", KEY).fit(signals_of(TITLES, categories=["Margin"] * 6))


def templates(n):
    return TemplateNamer().fit(signals_of(TITLES)).names(TEA, "", n)


class TestLanguageModelNamer(NamerContract):
    @pytest.fixture
    def method(self, server):
        return LanguageModelNamer(server.url, "small")


def test_good_names_are_tidied_and_lead_the_templates(server):
    lines = [
        "<think>\nOrchard Jug Set\n</think>Here are some names:",
        '1. **"orchard tea time"**',
        "2. Luxury Silver Tea Set",
        "3. Orchard OR-1182",
        "4. Orchard Tea Time.",
        "5. Orchard Teapot",
        "- COSY TEA CORNER",
    ]
    server.answer = lambda _: completion("\n".join(lines))
    names = namer_at(server.url).names(TEA, "", 3)
    assert names == ["Orchard Tea Time", "Cosy Tea Corner", *templates(1)]


@pytest.mark.parametrize("path", ["", "/v1", "/v1/", "/v1/chat/completions"])
def test_only_titles_are_sent_and_only_once(server, path):
    namer = namer_at(server.url.removesuffix("/v1") + path)
    namer.names(TEA, "private intent", 1)
    namer.names(TEA, "private intent", 12)
    [(asked, authorization, body)] = server.requests
    assert (asked, authorization, body["model"]) == (
        "/v1/chat/completions",
        f"Bearer {KEY}",
        "small",
    )
    assert body["messages"][-1]["content"].split("\n- ")[1:] == sorted(TITLES[:3])
    assert not any(text in json.dumps(body) for text in ("private", "Margin", "S0"))


@pytest.mark.parametrize("first", [(400, b"{}"), completion(None), completion("<think>Hm")])
def test_a_reasoning_model_is_asked_again_without_settings(server, first):
    server.answer = lambda body: first if "max_tokens" in body else completion("Orchard Tea Time")
    assert namer_at(server.url).names(TEA, "", 1) == ["Orchard Tea Time"]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((401, KEY.encode()), "answered 401 Unauthorized"),
        ((400, b""), "answered 400 Bad Request"),
        ((307, b""), "answered 307 Temporary Redirect"),
        ((200, b"<html>"), "did not answer with a chat completion"),
        ((200, b'{"choices": []}'), "did not answer with a chat completion"),
        ((200, b" " * 1_000_001), "sent more than 1,000,000 bytes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failure_gives_templates_and_a_warning_without_the_key(server, caplog, answer, cause):
    server.answer = lambda _: answer
    with caplog.at_level("DEBUG"):
        assert namer_at(server.url).names(TEA, "", 2) == templates(2)
    assert f"{cause}, so names come from templates." in caplog.text
    assert KEY not in caplog.text
    assert {path for path, _, _ in server.requests} == {"/v1/chat/completions"}


def test_a_silent_server_is_given_up_on(monkeypatch, caplog):
    monkeypatch.setattr(chat, "TIMEOUT_SECONDS", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        namer = namer_at(f"http://127.0.0.1:{silent.getsockname()[1]}/v1")
        assert all(namer.names(np.array([0, other]), "", 1) for other in range(1, 5))
    assert caplog.text.count("did not answer within 0.1 seconds") == 2


@pytest.mark.parametrize("url", ["localhost:8080", "file:///tmp/model", "http://", "http://a:b"])
def test_a_bad_address_is_refused(url):
    with pytest.raises(InputError, match="must look like"):
        LanguageModelNamer(url, "small")


def test_a_bad_key_is_refused_without_being_shown(server):
    with pytest.raises(InputError, match="key holds") as refusal:
        LanguageModelNamer(server.url, "small", f"{KEY}\nX: y")
    assert KEY not in str(refusal.value)
