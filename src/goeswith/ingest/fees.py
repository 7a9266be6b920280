"""Telling fees from products, by general words and by how they are sold."""

import numpy as np
import polars as pl

from goeswith.data import Mask
from goeswith.ingest.words import fees as words
from goeswith.ingest.words.cells import folded

# What the orders say of a product, each a column of flags. `unshipped`: it is not sent. `uncoded`:
# it has no stock code. `odd`: its code is unlike the others. `erratic`: its price keeps changing.
_SIGNS = ("unshipped", "uncoded", "odd", "erratic")

# Texts are given a trailing space, so that each word can be matched with the space after it.
_FILLER = f"(?:(?:{words.HEADS}|{words.QUALIFIERS}) )*"
_AMOUNT = r"(?:(?:\d+|eur|euros?|gbp|usd|chf) )*"
_ANY_WORD = f"(?:^| )(?:{words.CODES}|{words.OPENINGS}|{words.DOUBTFUL}) "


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
        lead = folded(title.str.replace(f"(?is)(?:{words.CLAUSE_END}).*", "")) + " "
        suspects = suspects.with_columns(lead=lead, category=folded(pl.col("category")))
        fees[suspects.filter(_verdict())["row"].to_numpy()] = True
    return fees


def _verdict() -> pl.Expr:
    def ends_in(heads: str) -> pl.Expr:
        included = _has("lead", f" (?:{words.INCLUDED}) ")
        return _has("lead", f"(?:^| )(?:{heads}) {_AMOUNT}$") & ~included

    untitled, odd = pl.col("title").is_null(), pl.col("odd")
    any_head = f"(?:^| )(?:{words.HEADS}) "
    certain = (
        (_has("lead", f"^{_FILLER}$") & _has("lead", any_head))
        | ends_in(words.ENDINGS)
        | _has("lead", f"^(?:{words.OPENINGS}) ")
    )
    fee_code = ~pl.col("uncoded") & _has("code", f"^(?:(?:{words.CODES}) )+{_FILLER}$")
    fee_category = _has("category", f"^(?:{words.CODES})$")
    evidence = pl.any_horizontal("unshipped", "erratic", odd, fee_code, fee_category)
    return (
        certain
        | (ends_in(words.LIKELY) & pl.col("uncoded"))
        | (evidence & (ends_in(words.HEADS) | _has("whole", f"^(?:{words.DOUBTFUL}) $")))
        | (fee_code & _has("whole", f"^{_FILLER}$"))  # SHIP-1, "DHL Express"
        | (fee_code & odd & (untitled | _has("whole", any_head)))  # ADJUST, "Adjustment by hand"
        | (untitled & odd & pl.col("erratic"))
    )


def _has(column: str, pattern: str) -> pl.Expr:
    # Unicode's idea of a letter or digit would make these long patterns slow to compile.
    plain = pattern.replace(r"\w", "[a-z]").replace(r"\d", "[0-9]")
    return pl.col(column).str.contains(plain).fill_null(False)
