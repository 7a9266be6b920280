import gzip
import json
import os
import shutil
from pathlib import Path

import pytest

from goeswith.publish import connection, planned, token_variable
from goeswith.publish.shopify.api import VERSION
from goeswith.review import Review
from tests.conftest import missing
from tests.publish import tea_shop
from tests.publish.shopify import Shopify
from tests.publish.woocommerce import WooCommerce


@pytest.fixture(scope="session")
def schema():
    """Shopify's published Admin schema."""
    from graphql import build_client_schema

    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    path = cache / "goeswith-ci" / "shopify" / f"admin_{VERSION}.json.gz"
    if not path.exists():
        missing(f"needs Shopify's schema at {path}, where .ci/run puts it")
    return build_client_schema(json.loads(gzip.decompress(path.read_bytes()))["data"], True)


@pytest.fixture(scope="session")
def _discovered(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tea-shop")
    tea_shop.discover(folder)
    return folder


@pytest.fixture
def folder(_discovered, tmp_path):
    return shutil.copytree(_discovered, tmp_path / "result")


@pytest.fixture
def open_shop(request, monkeypatch):
    """Start a stand-in, with its token in the environment and pauses cut short."""
    monkeypatch.setattr(connection, "FIRST_PAUSE_SECONDS", 0.0001)
    for platform in ("shopify", "woocommerce"):
        monkeypatch.delenv(token_variable(platform), raising=False)

    def open_shop(platform):
        shop = (
            Shopify(request.getfixturevalue("schema")) if platform == "shopify" else WooCommerce()
        )
        request.addfinalizer(shop.close)
        monkeypatch.setenv(token_variable(platform), shop.token)
        return shop

    return open_shop


@pytest.fixture(params=["shopify", "woocommerce"])
def shop(request, open_shop):
    return open_shop(request.param)


@pytest.fixture
def publish(folder):
    """Approve these bundles too, publish, and return all that was said."""

    def publish(shop, *names, links=False):
        tea_shop.approve(folder, *names)
        with planned(Review.open(folder), shop.platform, shop.url, links) as plan:
            refusals = [f"Refused: {reason}" for _, reason in plan.run() if reason]
            return " ".join([*(step.sentence for step in plan.steps), *plan.notes, *refusals])

    return publish
