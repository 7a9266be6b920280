from tests.annotation.conftest import scene, scene_of  # noqa: F401
