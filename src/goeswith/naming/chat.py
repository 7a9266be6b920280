"""One question to a language model behind an OpenAI-compatible address."""

import json
import re
import time
from typing import Any

import httpx2

from goeswith.data import GoeswithError, InputError
from goeswith.web.answers import TooLargeError, read_body, seconds_to_wait

TIMEOUT_SECONDS = 60.0
LARGEST_ANSWER = 1_000_000  # bytes
MOST_WAITS = 3
LONGEST_WAIT_SECONDS = 60.0
# Some servers put the opening tag in the prompt, so only the closing one comes back.
_THINKING = re.compile(r"^.*</think>|<think>.*", re.DOTALL)
_REASONING = ("reasoning", "reasoning_content")
_PATH = "/chat/completions"
_REFUSALS = (400, 422)
_BUSY = (httpx2.codes.TOO_MANY_REQUESTS, httpx2.codes.SERVICE_UNAVAILABLE)


class _Unusable(GoeswithError):
    """A refusal or an answer that a request without settings may put right."""


class Chat:
    """Errors name the host and the cause, never the key or anything that the server sent."""

    def __init__(self, url: str, model: str, api_key: str | None) -> None:
        self._url = _endpoint(url)
        self._model = model
        self._takes_settings = True
        self.identity = f"{self._url.netloc.decode()}{self._url.path} {model}"
        key = (api_key or "").strip()
        if not (key.isascii() and key.isprintable()):
            raise InputError("The language model's key holds characters that no key has.")
        self._headers = {"Authorization": f"Bearer {key}"} if key else {}

    def ask(self, messages: list[dict[str, str]], tokens: int) -> str:
        """The whole answer, without any reasoning."""
        request = {"model": self._model, "messages": messages}
        if self._takes_settings:
            try:
                return self._answer({**request, "temperature": 0, "seed": 0, "max_tokens": tokens})
            except _Unusable:
                # Some servers know no seed. A reasoning model may spend every token on thinking.
                self._takes_settings = False
        return self._answer(request)

    def _answer(self, request: dict[str, Any]) -> str:
        status, wait, body = self._post(request)
        for attempt in range(MOST_WAITS):
            seconds = seconds_to_wait(wait, default=2.0**attempt)
            if status not in _BUSY or seconds > LONGEST_WAIT_SECONDS:
                break
            time.sleep(seconds)
            status, wait, body = self._post(request)
        if status != httpx2.codes.OK:
            what = f"answered {status} {httpx2.codes.get_reason_phrase(status)}".strip()
            raise self._error(what, _Unusable if status in _REFUSALS else GoeswithError)
        try:
            choice = json.loads(body)["choices"][0]
            content = choice["message"].get("content") or ""
            if isinstance(content, list):
                content = "".join(part["text"] for part in content if part["type"] == "text")
            answer = _THINKING.sub("", content).strip()
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise self._error("did not answer with a chat completion") from None
        if choice.get("finish_reason") in ("length", "content_filter"):
            # Without a limit, a model that reasons may finish. One that rambles would not.
            reasoned = (
                answer != content.strip()
                or not answer
                or any(map(choice["message"].get, _REASONING))
            )
            raise self._error(
                "gave an answer that was cut off", _Unusable if reasoned else GoeswithError
            )
        if not answer:
            raise self._error("gave only its reasoning, or nothing", _Unusable)
        return answer

    def _post(self, request: dict[str, Any]) -> tuple[int, str, bytes]:
        try:
            # httpx2 follows no redirect, so the key goes to this address alone.
            with httpx2.stream(
                "POST", self._url, json=request, headers=self._headers, timeout=TIMEOUT_SECONDS
            ) as response:
                body = read_body(response, LARGEST_ANSWER, TIMEOUT_SECONDS)
                return response.status_code, response.headers.get("Retry-After", ""), body
        except TooLargeError:
            raise self._error(f"sent more than {LARGEST_ANSWER:,} bytes") from None
        except httpx2.TimeoutException:
            raise self._error(f"did not answer within {TIMEOUT_SECONDS:g} seconds") from None
        except httpx2.HTTPError:
            raise self._error("could not be reached") from None

    def _error(self, what: str, kind: type[GoeswithError] = GoeswithError) -> GoeswithError:
        return kind(f"The language model at {self._url.netloc.decode()} {what}")


def _endpoint(url: str) -> httpx2.URL:
    refusal = InputError("The language model's address must look like http://localhost:8080/v1.")
    try:
        base = httpx2.URL(url.strip())
    except httpx2.InvalidURL:
        raise refusal from None
    if base.scheme not in ("http", "https") or not base.host:
        raise refusal
    return base.copy_with(path=(base.path.rstrip("/").removesuffix(_PATH) or "/v1") + _PATH)
