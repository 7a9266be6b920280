"""The detection task."""

from goeswith.detection.protocol import Detected, Detector

__all__ = ["Detected", "Detector"]
