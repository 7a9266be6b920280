"""Sizes past which a file is refused. Each is well above anything a shop really exports."""

COLUMNS = 50_000  # a one-hot matrix has a column for each product
ROW_BYTES = 16 << 20
CELL_CHARACTERS = 10_000  # in the columns that are used
ORDER_PRODUCTS = 20_000
JSON_LEVELS = 32
WHOLE_FILE_BYTES = 2 << 30  # for formats that cannot be read a block at a time

_ALWAYS_UNPACKED = 64 << 20
_PACKING_RATIO = 300  # real exports pack 5 to 50 times


def most_in_memory(sheet: int) -> int:
    """The most bytes that a sheet of so many bytes of XML may take once it is read."""
    return (200 << 20) + 10 * sheet


def most_unpacked(packed: int) -> int:
    """The most bytes that so many compressed bytes may unpack to."""
    return _ALWAYS_UNPACKED + _PACKING_RATIO * packed
