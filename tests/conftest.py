import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

SHARED = Path(__file__).resolve().parents[2] / "shared"

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


def missing(reason):
    """Skip on a developer's machine; in CI nothing may be missing."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="session", autouse=True)
def _isolated(tmp_path_factory):
    """Tests download nothing and keep out of the user's cache, unless they ask for `minilm`."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GOESWITH_ENCODER", "lexical")
        patch.setenv("GOESWITH_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        missing("needs the public data sets and export cases in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def minilm():
    """The default title encoder."""
    from goeswith.data import GoeswithError
    from goeswith.text import open_encoder

    encoder = open_encoder("minilm")
    try:
        encoder.encode(["teapot"])
    except GoeswithError:
        missing("needs the title encoder, which could not be downloaded")
    return encoder


@pytest.fixture(scope="session")
def torch():
    try:
        import torch
    except ImportError:
        missing("needs the 'paper' extra")
    return torch


@pytest.fixture(scope="session")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        missing("needs chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path)
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def cli():
    """Run the command in a process of its own, as a user would."""

    def run(*arguments, env=None, **options):
        return subprocess.run(
            [sys.executable, "-m", "goeswith", *map(str, arguments)],
            capture_output=True,
            text=True,
            timeout=300,
            env=os.environ | (env or {}),
            **options,
        )

    return run
