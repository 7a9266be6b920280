import json
import socket
import threading
import time
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from goeswith import Bundler
from goeswith.data import InputError
from goeswith.naming import LanguageModelNamer, TemplateNamer, chat
from tests.naming.contract import TITLES, NamerContract, signals_of
from tests.shops import make_shop

KEY = "sk-very-secret"
TEA = np.arange(3)


def completion(text, finish="stop"):
    choice = {"message": {"content": text}, "finish_reason": finish}
    return 200, json.dumps({"choices": [choice]}).encode()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers["Authorization"], body))
        status, answer = self.server.answer(body)
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.send_header("Retry-After", self.server.retry_after)
        self.end_headers()
        self.wfile.write(answer)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch, tmp_path):
    monkeypatch.setenv("GOESWITH_CACHE", str(tmp_path))
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as mock:
        mock.requests, mock.url = [], f"http://127.0.0.1:{mock.server_port}/v1"
        mock.retry_after = ""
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


@pytest.mark.parametrize(
    "first",
    [
        (400, b"{}"),
        (422, b"{}"),
        completion(None),
        completion("<think>Hm</think>Orchard Set", "length"),
    ],
)
def test_a_refused_or_unfinished_request_is_made_again_without_settings(server, first):
    server.answer = lambda body: first if "max_tokens" in body else completion("Orchard Tea Time")
    assert namer_at(server.url).names(TEA, "", 1) == ["Orchard Tea Time"]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((401, KEY.encode()), "answered 401 Unauthorized"),
        ((400, b""), "answered 400 Bad Request"),
        (completion("Orchard Tea Time", "length"), "gave an answer that was cut off"),
        (completion("<think>Orchard Tea Time"), "gave only its reasoning, or nothing"),
        (completion("Orchard Tea Time</think>"), "gave only its reasoning, or nothing"),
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
    assert f"{cause}, so goeswith goes on without its answer." in caplog.text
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


@pytest.mark.parametrize(
    ("header", "waits"), [("7", [7, 7]), ("", [1, 2]), ("date", [20, 20]), ("3600", [])]
)
def test_a_busy_server_is_waited_for_as_it_asks(server, monkeypatch, header, waits):
    slept = []
    monkeypatch.setattr(chat.time, "sleep", slept.append)
    server.retry_after = formatdate(time.time() + 20, usegmt=True) if header == "date" else header
    server.answer = lambda _: completion("Orchard Tea Time") if server.requests[2:] else (429, b"")
    assert namer_at(server.url).names(TEA, "", 1) == (
        ["Orchard Tea Time"] if waits else templates(1)
    )
    assert slept == pytest.approx(waits, abs=10 * (header == "date"))


MENU = {
    "Gulyas": "Stew",
    "Porkolt": "Stews",
    "Langos": "Flatbread",
    "Lecso": "Vegan Stew",
    "Somloi": "Other",
    "Fox Mug": "never asked",
}
BUNDLES = {
    "Gulyas; Langos": "having a stew night with flatbread | Luxury Set | Stew & Flatbread Combo",
    "Langos; Porkolt": "going camping | Porkolt & Langos Time",
}


def by_line(body):
    lines = (line.partition(". ") for line in body["messages"][-1]["content"].splitlines())
    return completion("\n".join(f"{n}. {(MENU | BUNDLES)[text]}" for n, _, text in lines))


def test_types_intents_and_names_come_in_batches_are_checked_and_are_asked_once(server):
    server.answer = by_line
    baskets = [["Gulyas", "Langos"], ["Langos", "Porkolt"]]
    for _ in range(2):
        namer = LanguageModelNamer(server.url, "small")
        model = Bundler(namer=namer).fit(make_shop({title: title for title in MENU}, baskets))
        types = model.signals.types
        assert [(types.label(item), types.source(item)) for item in range(6)] == [
            ("Stew", "model"),
            ("Stew", "model"),
            ("Flatbread", "model"),
            ("Lecso", "title"),
            ("Somloi", "title"),
            ("Mug", "title"),
        ]
        good, unsupported = namer.intents([np.array([0, 2]), np.array([1, 2])])
        assert (good, unsupported) == ("having a stew night with flatbread", "")
        described = model.describe(["Gulyas", "Langos"])
        assert (described.name, described.intent) == ("Stew & Flatbread Combo", good)
        assert len(server.requests) == 2


def test_lines_that_do_not_match_the_questions_are_not_used(server):
    server.answer = lambda _: completion("1. Stew\n3. Stew")
    assert LanguageModelNamer(server.url, "small").types(["Gulyas", "Langos", "Lecso"]) == [""] * 3
