"""One question to a language model behind an OpenAI-compatible address."""

import json
import re
import time
from typing import Any

import httpx2

from goeswith.data import GoeswithError, InputError

TIMEOUT_SECONDS = 60.0
LARGEST_ANSWER = 1_000_000  # bytes
_THINKING = re.compile(r"<think>.*?(</think>|$)", re.DOTALL)
_PATH = "/chat/completions"
# Repeatable and brief. A reasoning model refuses these, or spends every token on thinking, and is
# then asked without them.
_SETTINGS = {"temperature": 0, "seed": 0, "max_tokens": 100}


class Chat:
    """Errors name the host and the cause, never the key or anything that the server sent."""

    def __init__(self, url: str, model: str, api_key: str | None) -> None:
        self._url = _endpoint(url)
        self._model = model
        self._settings = _SETTINGS
        key = (api_key or "").strip()
        if not (key.isascii() and key.isprintable()):
            raise InputError("The language model's key holds characters that no key has.")
        self._headers = {"Authorization": f"Bearer {key}"} if key else {}

    def ask(self, messages: list[dict[str, str]]) -> str:
        status, body = self._post({"model": self._model, "messages": messages, **self._settings})
        refused = status == httpx2.codes.BAD_REQUEST
        answer = "" if refused and self._settings else self._content(status, body)
        if answer or not self._settings:
            return answer
        self._settings = {}
        return self.ask(messages)

    def _content(self, status: int, body: bytes) -> str:
        if status != httpx2.codes.OK:
            raise self._error(f"answered {status} {httpx2.codes.get_reason_phrase(status)}".strip())
        try:
            content = str(json.loads(body)["choices"][0]["message"]["content"] or "")
        except (ValueError, LookupError, TypeError, RecursionError):
            raise self._error("did not answer with a chat completion") from None
        return _THINKING.sub("", content).strip()

    def _post(self, request: dict[str, Any]) -> tuple[int, bytes]:
        deadline, body = time.monotonic() + TIMEOUT_SECONDS, b""
        try:
            # httpx2 follows no redirect, so the key goes to this address alone.
            with httpx2.stream(
                "POST", self._url, json=request, headers=self._headers, timeout=TIMEOUT_SECONDS
            ) as response:
                for chunk in response.iter_bytes():
                    body += chunk
                    if len(body) > LARGEST_ANSWER:
                        raise self._error(f"sent more than {LARGEST_ANSWER:,} bytes")
                    if time.monotonic() > deadline:
                        raise httpx2.ReadTimeout("")
                return response.status_code, body
        except httpx2.TimeoutException:
            raise self._error(f"did not answer within {TIMEOUT_SECONDS:g} seconds") from None
        except httpx2.HTTPError:
            raise self._error("could not be reached") from None

    def _error(self, what: str) -> GoeswithError:
        return GoeswithError(f"The language model at {self._url.netloc.decode()} {what}")


def _endpoint(url: str) -> httpx2.URL:
    refusal = InputError("The language model's address must look like http://localhost:8080/v1.")
    try:
        base = httpx2.URL(url.strip())
    except httpx2.InvalidURL:
        raise refusal from None
    if base.scheme not in ("http", "https") or not base.host:
        raise refusal
    return base.copy_with(path=(base.path.rstrip("/").removesuffix(_PATH) or "/v1") + _PATH)
