"""What to charge for a bundle, and what its discount has to earn back."""

from goeswith.pricing.parts import minor_units
from goeswith.pricing.price import Price, Terms, Tier, priced
from goeswith.pricing.suggesting import suggest

__all__ = ["Price", "Terms", "Tier", "minor_units", "priced", "suggest"]
