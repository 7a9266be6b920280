"""The detection task."""

from goeswith.detection.detector import BundleDetector
from goeswith.detection.protocol import Detected, Detector

__all__ = ["BundleDetector", "Detected", "Detector"]
