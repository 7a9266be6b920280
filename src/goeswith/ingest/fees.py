"""Telling fees from products, by general words and by how they are sold."""

import numpy as np
import polars as pl

from goeswith.data import Mask
from goeswith.ingest.words import folded, pattern

# What the orders say of a product, each a column of flags. `unshipped`: it is not sent. `uncoded`:
# it has no stock code. `odd`: its code is unlike the others. `erratic`: its price keeps changing.
_SIGNS = ("unshipped", "uncoded", "odd", "erratic")

_HEADS = ("fee_endings", "fee_likely", "fee_heads")
_HEAD, _CODE = pattern(*_HEADS), pattern(*_HEADS, "fee_codes")
# Texts are given a trailing space, so that each word can be matched with the space after it.
_FILLER = f"(?:{pattern(*_HEADS, 'fee_qualifiers')} )*"
_AMOUNT = "(?:(?:[0-9]+|eur|euros?|gbp|usd|chf) )*"
_ANY_WORD = f"(?:^| ){pattern(*_HEADS, 'fee_codes', 'fee_openings', 'fee_doubtful')} "
# What comes after these says where, how or why: "Shipping (DHL)", "Versand nach Wien".
_CLAUSE = r"(?is)(?:\s[-–—]\s|[:(（\[]|\s(?:to|via|nach|per|par|vers)\s).*"


def are_fees(products: pl.DataFrame) -> Mask:
    """For each row of `id`, `title`, `category` and whichever signs are known."""
    title = pl.coalesce("title", "id")
    texts = products.with_row_index("row").with_columns(
        **{sign: pl.lit(False) for sign in _SIGNS if sign not in products},
        whole=folded(title) + " ",
        code=folded(pl.col("id").str.replace_all(r"\d", " ")) + " ",
    )
    suspects = texts.filter(_has("whole", _ANY_WORD) | _has("code", _ANY_WORD) | pl.col("erratic"))
    fees = np.zeros(len(products), bool)
    if len(suspects):
        lead = folded(title.str.replace(_CLAUSE, "")) + " "
        suspects = suspects.with_columns(lead=lead, category=folded(pl.col("category")))
        fees[suspects.filter(_verdict())["row"].to_numpy()] = True
    return fees


def _verdict() -> pl.Expr:
    def ends_in(heads: str) -> pl.Expr:
        included = _has("lead", f" {pattern('fee_included')} ")
        return _has("lead", f"(?:^| ){heads} {_AMOUNT}$") & ~included

    untitled, odd = pl.col("title").is_null(), pl.col("odd")
    any_head = f"(?:^| ){_HEAD} "
    certain = (
        (_has("lead", f"^{_FILLER}$") & _has("lead", any_head))
        | ends_in(pattern("fee_endings"))
        | _has("lead", f"^{pattern('fee_openings')} ")
    )
    fee_code = ~pl.col("uncoded") & _has("code", f"^(?:{_CODE} )+{_FILLER}$")
    fee_category = _has("category", f"^{_CODE}$")
    evidence = pl.any_horizontal("unshipped", "erratic", odd, fee_code, fee_category)
    return (
        certain
        | (ends_in(pattern("fee_likely")) & pl.col("uncoded"))
        | (evidence & (ends_in(_HEAD) | _has("whole", f"^{pattern('fee_doubtful')} $")))
        | (fee_code & _has("whole", f"^{_FILLER}$"))  # SHIP-1, "DHL Express"
        | (fee_code & odd & (untitled | _has("whole", any_head)))  # ADJUST, "Adjustment by hand"
        | (untitled & ~pl.col("uncoded") & _has("whole", f"^{_CODE} $"))  # POST
        | (untitled & odd & pl.col("erratic"))
    )


def _has(column: str, words: str) -> pl.Expr:
    return pl.col(column).str.contains(words).fill_null(False)
