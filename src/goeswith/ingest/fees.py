"""Telling fees from products, by general words and by how they are sold."""

import polars as pl

from goeswith.data import Mask
from goeswith.ingest.words import fees as words
from goeswith.ingest.words.cells import folded

_FILLER = f"(?:(?:{words.HEADS}|{words.QUALIFIERS}) )*"
_ONLY_FEE_WORDS = f"^{_FILLER}(?:{words.HEADS}) {_FILLER}$"
_AMOUNT = r"(?:(?:\d+|eur|euros?|gbp|usd|chf) )*"


def _matches(text: pl.Expr, pattern: str) -> pl.Expr:
    # Folded text has no letters that need Unicode's costly idea of a word.
    return text.str.contains(pattern.replace(r"\w", "[a-z]").replace(r"\d", "[0-9]"))


def are_fees(products: pl.DataFrame) -> Mask:
    """For each row of `id`, `title` and `category`, and these signs, which may be missing:

    `unshipped`: the shop says that it is not sent. `odd`: it lacks the kind of code that the other
    products have. `erratic`: it hardly ever has the same price twice.
    """
    signs = {
        sign: pl.lit(False) for sign in ("unshipped", "odd", "erratic") if sign not in products
    }
    title = pl.coalesce(pl.col("title").replace("", None), "id")
    texts = products.with_columns(
        **signs,
        whole=folded(title) + " ",
        # The trailing space lets each word be matched with the space after it.
        lead=folded(title.str.replace(f"(?s){words.CLAUSE_END}.*", "")) + " ",
        code=folded(pl.col("id").str.replace_all(r"\d", " ")) + " ",
    )
    whole, lead, code = pl.col("whole"), pl.col("lead"), pl.col("code")
    untitled = pl.col("title").fill_null("") == ""
    doubtful = _matches(whole, f"^(?:{words.DOUBTFUL}) $")
    certain = (
        (_matches(lead, _ONLY_FEE_WORDS) & ~_matches(lead, f"^(?:{words.DOUBTFUL}) $"))
        | _matches(lead, f"(?:^| )(?:{words.ALWAYS}) {_AMOUNT}$|^(?:{words.OPENING})$")
    ) & ~_matches(lead, f" (?:{words.INCLUDED}) ")
    suspect = doubtful | _matches(lead, f"(?:^| )(?:{words.HEADS}) {_AMOUNT}$")
    fee_code = _matches(
        code, f"^(?:(?:{words.CODES}|{words.QUALIFIERS}) )*(?:{words.CODES}) {_FILLER}$"
    )
    fee_code &= pl.col("id") != title
    evidence = (
        pl.col("unshipped")
        | pl.col("odd")
        | pl.col("erratic")
        | fee_code
        | _matches(folded(pl.col("category")), f"^(?:{words.CODES})$").fill_null(False)
    )
    verdict = (
        certain
        | (suspect & evidence)
        | (fee_code & _matches(whole, f"^{_FILLER}$"))  # SHIP-1, "DHL Express"
        | (untitled & pl.col("odd") & (pl.col("erratic") | _matches(code, f"^(?:{words.CODES}) $")))
    )
    return texts.select(verdict.fill_null(False)).to_series().to_numpy()
