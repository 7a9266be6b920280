"""Calls to one shop. The token goes to its address alone, and into no message."""

import json
import time
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import httpx2

from goeswith import __version__
from goeswith.data import GoeswithError, InputError
from goeswith.web.answers import TooLargeError, read_body, seconds_to_wait

TIMEOUT_SECONDS = 60.0
FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 1.0, 60.0
TRIES, TRIES_WHEN_THROTTLED = 4, 12
LARGEST_ANSWER = 64 * 2**20  # bytes
LONGEST_QUOTE = 300  # characters


class ShopError(GoeswithError):
    """The shop can't be worked with just now."""


class RefusedError(ShopError):
    """The shop refused one call. Others may still succeed."""


class Answer(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: Any  # None unless it is JSON


class Connection:
    def __init__(self, url: httpx2.URL, secrets: Sequence[str]) -> None:
        self.url, self.secrets = url, [*secrets]
        self.headers = {"User-Agent": f"goeswith/{__version__}", "Accept": "application/json"}
        # It follows no redirect. A proxy could read plain HTTP, so none is used for that.
        self._client = httpx2.Client(timeout=TIMEOUT_SECONDS, trust_env=url.scheme == "https")

    @property
    def name(self) -> str:
        return self.url.netloc.decode()

    def close(self) -> None:
        self._client.close()

    def call(self, method: str, path: str, *, repeatable: bool = True, **request: Any) -> Answer:
        """Waits while the shop throttles. Only a `repeatable` call is sent again after a failure,
        since a call that got no answer may still have been carried out.
        """
        failures, wait = 0, 0.0
        for attempt in range(TRIES_WHEN_THROTTLED):
            time.sleep(wait)
            wait = pause(attempt)
            try:
                answer = self._send(method, path, request)
            except TooLargeError:
                raise ShopError(f"{self.name} sent more than {LARGEST_ANSWER >> 20} MB.") from None
            except httpx2.HTTPError as error:
                fault = _fault(error)
            else:
                if answer.status != httpx2.codes.TOO_MANY_REQUESTS and answer.status < 500:
                    return self._checked(answer)
                asked = seconds_to_wait(answer.headers.get("retry-after", ""), wait)
                wait = min(asked, LONGEST_PAUSE_SECONDS) or wait
                if answer.status < 500:
                    continue
                fault = f"failed with error {answer.status}"
            failures += 1
            if failures == TRIES or not repeatable:
                raise ShopError(f"{self.name} {fault}.")
        raise ShopError(f"{self.name} is too busy to answer.")

    def quote(self, said: object) -> str:
        """The shop's own words, short and without the token."""
        text = str(said)
        for secret in sorted(filter(None, self.secrets), key=len, reverse=True):
            text = text.replace(secret, "…")
        return " ".join(text.split())[:LONGEST_QUOTE].rstrip(".")

    def _send(self, method: str, path: str, request: Mapping[str, Any]) -> Answer:
        url = self.url.copy_with(path=self.url.path.rstrip("/") + path)
        with self._client.stream(method, url, headers=self.headers, **request) as response:
            body = read_body(response, LARGEST_ANSWER, TIMEOUT_SECONDS)
        try:
            return Answer(response.status_code, response.headers, json.loads(body))
        except (ValueError, RecursionError):
            return Answer(response.status_code, response.headers, None)

    def _checked(self, answer: Answer) -> Answer:
        if httpx2.codes.is_redirect(answer.status):
            target = self.quote(answer.headers.get("location", "").partition("?")[0])
            raise ShopError(
                f"{self.name} redirects to {target}, where the token is not sent. If that is your "
                "shop, give its address."
            )
        if answer.status in (httpx2.codes.UNAUTHORIZED, httpx2.codes.FORBIDDEN):
            raise ShopError(f"{self.name} does not accept the token, or it may not write products.")
        return answer


def pause(attempt: int) -> float:
    return min(FIRST_PAUSE_SECONDS * 2**attempt, LONGEST_PAUSE_SECONDS)


def address(text: str) -> httpx2.URL:
    """A shop's address, which must be HTTPS unless it is on this machine."""
    text = text.strip()
    try:
        url = httpx2.URL(text if "://" in text else f"https://{text}")
    except (httpx2.InvalidURL, ValueError):
        url = httpx2.URL()
    if url.scheme not in ("http", "https") or not url.host or url.userinfo or url.query:
        raise InputError("The shop's address must look like https://shop.example, with no key.")
    if url.scheme == "http" and not on_this_machine(url):
        raise InputError("The shop's address must start with https://, to keep the token secret.")
    return url.copy_with(fragment=None)


def on_this_machine(url: httpx2.URL) -> bool:
    from goeswith.web.guard import is_loopback  # it loads the web framework

    return is_loopback(url.host)


def _fault(error: httpx2.HTTPError) -> str:
    if isinstance(error, httpx2.TimeoutException):
        return f"did not answer within {TIMEOUT_SECONDS:g} seconds"
    if "CERTIFICATE_VERIFY_FAILED" in str(error):
        return "has a certificate that can't be trusted"
    return "could not be reached" if isinstance(error, httpx2.ConnectError) else "broke off"
