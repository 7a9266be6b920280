"""Publishing through Shopify's Admin API."""

from goeswith.publish.shopify.shop import Shopify

__all__ = ["Shopify"]
