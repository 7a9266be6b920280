"""Shopify's GraphQL Admin API: its cost limit, pages, jobs and `userErrors`."""

import re
import time
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import count
from typing import Any

from goeswith.data import InputError
from goeswith.publish import connection as http
from goeswith.publish.connection import Connection, RefusedError, ShopError

VERSION = "2026-10"
JOB_SECONDS = 600.0


@cache
def calls() -> dict[str, str]:
    """The text of each call, by name."""
    paragraphs = files(__package__).joinpath("calls.graphql").read_text("utf-8").split("\n\n")
    named = (re.match(r"(?:query|mutation) (\w+).*", text, re.DOTALL) for text in paragraphs)
    return {found[1]: found[0] for found in named if found}


class Api:
    def __init__(self, connection: Connection, token: str) -> None:
        url = connection.url
        if not (url.host.endswith(".myshopify.com") or http.on_this_machine(url)):
            raise InputError("Give the shop's address at Shopify, as in my-shop.myshopify.com.")
        connection.url = url.copy_with(path="/")
        self._connection, self._token = connection, token

    def sign_in(self) -> None:
        """A token of the form id:secret is an app's credentials, which buy one for a day."""
        client, _, secret = self._token.partition(":")
        token = self._token
        if secret:
            form = {
                "grant_type": "client_credentials",
                "client_id": client,
                "client_secret": secret,
            }
            answer = self._connection.call("POST", "/admin/oauth/access_token", data=form)
            if answer.status >= 400 or answer.body is None:
                raise ShopError(
                    f"{self._connection.name} does not accept the app's id and secret. Is the app "
                    "installed there?"
                )
            token = answer.body["access_token"]
        self._connection.secrets.append(token)
        self._connection.headers["X-Shopify-Access-Token"] = token

    def query(self, name: str, *, repeatable: bool = True, **variables: Any) -> Any:
        """The call's one field."""
        request = {"query": calls()[name], "variables": variables}
        path, shop, failures = f"/admin/api/{VERSION}/graphql.json", self._connection.name, 0
        for attempt in range(http.TRIES_WHEN_THROTTLED):
            status, _, body = self._connection.call(
                "POST", path, json=request, repeatable=repeatable
            )
            if status >= 400 or not isinstance(body, dict):
                raise ShopError(f"{shop} does not answer as an open Shopify shop does ({status}).")
            if not (errors := body.get("errors")):
                return next(iter(body["data"].values()))
            codes = {error.get("extensions", {}).get("code") for error in errors}
            failures += "THROTTLED" not in codes
            passing = "INTERNAL_SERVER_ERROR" in codes and repeatable and failures < http.TRIES
            if not ("THROTTLED" in codes or passing):
                raise self._refusal(errors)
            time.sleep(_until_restored(body) or http.pause(attempt))
        raise ShopError(f"{shop} is too busy to answer.")

    def change(self, name: str, *, repeatable: bool = True, **variables: Any) -> Any:
        payload = self.query(name, repeatable=repeatable, **variables)
        if payload["userErrors"]:
            raise self._refusal(payload["userErrors"])
        return payload

    def pages(self, name: str, within: str = "", **variables: Any) -> Iterator[Any]:
        """Every node of a list, which is the call's field or is `within` it."""
        after = None
        while True:
            found = self.query(name, after=after, **variables)
            page = found[within] if within else found
            yield from page["nodes"]
            if not page["pageInfo"]["hasNextPage"]:
                return
            if after == (after := page["pageInfo"]["endCursor"]):
                raise ShopError(f"{self._connection.name} keeps sending the same page.")

    def finished(self, job: str) -> str:
        """Wait for a product's job, and return the product's id."""
        deadline = time.monotonic() + JOB_SECONDS
        for attempt in count():
            time.sleep(http.pause(min(attempt, 4)) / 4)
            state = self.query("Job", id=job)
            if state["userErrors"]:
                raise self._refusal(state["userErrors"])
            if state["status"] == "COMPLETE":
                return str(state["product"]["id"])
            if time.monotonic() > deadline:
                break
        raise ShopError(f"{self._connection.name} is taking too long to save a product.")

    def _refusal(self, errors: Any) -> RefusedError:
        said = "; ".join(dict.fromkeys(error["message"] for error in errors))
        return RefusedError(f"{self._connection.quote(said)}.")


def _until_restored(body: Any) -> float:
    """The seconds until the shop has the points for a throttled call; 0 if it does not say."""
    cost = body.get("extensions", {}).get("cost", {})
    if not (bucket := cost.get("throttleStatus")) or not bucket["restoreRate"]:
        return 0
    lacking = max(cost["requestedQueryCost"] - bucket["currentlyAvailable"], 0)
    return min(lacking / bucket["restoreRate"], http.LONGEST_PAUSE_SECONDS)
