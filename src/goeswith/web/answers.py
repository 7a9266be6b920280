"""Reading another server's answer without waiting for ever or filling memory."""

import re
import time
from email.utils import mktime_tz, parsedate_tz

import httpx2


class TooLargeError(httpx2.HTTPError):
    """The answer went on past the limit."""


def read_body(response: httpx2.Response, most_bytes: int, seconds: float) -> bytes:
    """The client's own timeout is for each chunk, so it never stops an answer that trickles."""
    deadline, body = time.monotonic() + seconds, bytearray()
    for chunk in response.iter_bytes():
        body += chunk
        if len(body) > most_bytes:
            raise TooLargeError("")
        if time.monotonic() > deadline:
            raise httpx2.ReadTimeout("")
    return bytes(body)


def seconds_to_wait(retry_after: str, default: float) -> float:
    """A Retry-After header has seconds or a date."""
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", retry_after):
        return float(retry_after)
    date = parsedate_tz(retry_after)
    return max(mktime_tz(date) - time.time(), 0) if date else default
