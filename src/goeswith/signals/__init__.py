"""What the orders and the titles say, each computed once and shared by every task."""

from goeswith.signals.orders import OrderSignals
from goeswith.signals.signals import Signals
from goeswith.signals.titles import TitleSignals
from goeswith.signals.types import Corrections, ProductTypes

__all__ = ["Corrections", "OrderSignals", "ProductTypes", "Signals", "TitleSignals"]
