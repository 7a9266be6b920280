"""Putting approved bundles and links into a shop, through its own API."""

from goeswith.publish.connection import ShopError
from goeswith.publish.publisher import PLATFORMS, SHOP_VARIABLE, Plan, planned, token_variable
from goeswith.publish.steps import Step

__all__ = ["PLATFORMS", "SHOP_VARIABLE", "Plan", "ShopError", "Step", "planned", "token_variable"]
