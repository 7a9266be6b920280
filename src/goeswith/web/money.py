"""Amounts of money in words."""

_SYMBOLS = {"USD": "$", "GBP": "£", "EUR": "€", "INR": "₹"}


def money(amount: float, currency: str = "", places: int = 2) -> str:
    """An amount with its symbol in front or its code behind; bare if the currency is unknown."""
    symbol, figure = _SYMBOLS.get(currency, currency), f"{amount:,.{places}f}"
    return f"{figure} {symbol}" if symbol.isalpha() else symbol + figure
