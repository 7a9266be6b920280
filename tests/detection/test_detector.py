import pytest

from goeswith.detection import BundleDetector
from tests.detection.contract import DetectorContract


class TestBundleDetector(DetectorContract):
    @pytest.fixture
    def method(self):
        return BundleDetector()
