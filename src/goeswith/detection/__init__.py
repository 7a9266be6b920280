"""The detection task."""

from goeswith.detection.detector import BundleDetector
from goeswith.detection.learning import train_weights
from goeswith.detection.protocol import Detected, Detector
from goeswith.detection.weights import Weights

__all__ = ["BundleDetector", "Detected", "Detector", "Weights", "train_weights"]
