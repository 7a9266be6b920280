import shutil
from copy import copy

import pytest

from tests.results.tea_shop import TeaShop


@pytest.fixture(scope="session")
def approved(tmp_path_factory):
    return TeaShop(tmp_path_factory.mktemp("tea") / "result")


@pytest.fixture
def shop(approved, tmp_path):
    shop = copy(approved)
    shop.folder = shutil.copytree(approved.folder, tmp_path / "result", symlinks=True)
    return shop
