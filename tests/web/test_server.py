import pytest
from fastapi import Request
from fastapi.testclient import TestClient

from goeswith.data import InputError
from goeswith.web import server
from goeswith.web.guard import MAX_BODY


def client_of(**options):
    app = server.new_app(body_limits={"/large": 2 * MAX_BODY}, **options)

    @app.api_route("/{path}", methods=["GET", "POST"])
    async def size(request: Request):
        return len(await request.body())

    return TestClient(app, base_url="http://localhost:8000")


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"Host": "127.0.0.1"},
        {"Host": "[::1]:8000"},
        {"Origin": "http://localhost:8000"},
        {"Sec-Fetch-Site": "same-origin"},
    ],
)
def test_programs_and_its_own_pages_are_answered(headers):
    response = client_of().post("/a", headers=headers, content=b"abc")
    assert response.json() == 3
    assert response.headers["content-security-policy"] == "frame-ancestors 'none'"
    assert response.headers["cache-control"] == "no-store"


@pytest.mark.parametrize("method", ["GET", "POST"])
@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example:8000"},
        {"Host": "127.0.0.1.example"},
        {"Origin": "https://other.example"},
        {"Origin": "http://localhost:3000"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"},
        {"X-Forwarded-For": "192.0.2.1"},
    ],
)
def test_other_sites_and_proxies_are_refused(method, headers):
    assert client_of().request(method, "/a", headers=headers).status_code == 403


def test_a_link_from_another_site_may_be_followed_but_its_form_may_not():
    headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert client_of().get("/a", headers=headers).status_code == 200
    assert client_of().post("/a", headers=headers).status_code == 403


def test_a_server_with_keys_answers_under_any_name():
    assert client_of(any_host=True).get("/a", headers={"Host": "shop.example"}).is_success


def test_bodies_are_limited_even_when_their_length_is_not_declared():
    client, body = client_of(), b"x" * (MAX_BODY + 1)
    assert client.post("/a", content=body).status_code == 413
    assert client.post("/a", content=iter([body])).status_code == 413
    assert client.post("/large", content=body).json() == len(body)


def test_it_listens_on_loopback_and_says_when_the_port_is_taken():
    with server.listen() as listener:
        port = listener.getsockname()[1]
        assert server.address(listener) == f"http://127.0.0.1:{port}"
        assert not server.is_public(listener)
        with pytest.raises(InputError, match=f"port {port}"):
            server.listen(port=port)
