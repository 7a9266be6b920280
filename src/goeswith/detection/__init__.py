"""The detection task."""

from goeswith.detection.detector import BundleDetector
from goeswith.detection.protocol import Detected, Detector
from goeswith.detection.training import Weights, train_weights

__all__ = ["BundleDetector", "Detected", "Detector", "Weights", "train_weights"]
