from contextlib import ExitStack

import pytest

from tests.annotation.studies import Scene


@pytest.fixture
def scene_of(tmp_path):
    with ExitStack() as stack:

        def make(**options):
            scene = Scene(tmp_path / "study", **options)
            stack.enter_context(scene.study)
            return scene

        yield make


@pytest.fixture
def scene(scene_of):
    return scene_of()
