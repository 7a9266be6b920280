import io
import json
import zipfile

import polars as pl
import pytest

from goeswith.data import Catalogue, InputError
from goeswith.export import TARGETS, export
from goeswith.store import replacing

NOTHING = Catalogue.of([])


def test_csv_has_a_row_for_each_bundle(entry, exported):
    rows, _ = exported("csv", [entry("a", "b", name="Thé"), entry("c", "d", name="@cmd")])
    assert [(row["name"], row["items"]) for row in rows] == [("Thé", "a | b"), ("'@cmd", "c | d")]


def test_json_has_products_and_prices(entry):
    (bundle,) = json.loads(export("json", [entry("007", "b")], NOTHING).content)["bundles"]
    assert [item["id"] for item in bundle["items"]] == ["007", "b"]
    assert bundle["price"]["suggested"] == 26.99


def test_a_workbook_keeps_text_as_text_and_prices_as_numbers(entry):
    titles = ["{=SUM(A1)}", "https://example.com"]
    content = export("xlsx", [entry("007", "b", name="=1+1", titles=titles)], NOTHING).content
    sheets = pl.read_excel(content, sheet_id=0)
    assert sheets["Bundles"].select("name", "suggested_price").row(0) == ("=1+1", 26.99)
    assert sheets["Products"].select("item", "title").rows() == [
        ("007", titles[0]),
        ("b", titles[1]),
    ]
    with zipfile.ZipFile(io.BytesIO(content)) as parts:
        cells = b"".join(parts.read(f"xl/worksheets/sheet{n}.xml") for n in (1, 2))
    assert b"<f" not in cells
    assert b"hyperlink" not in cells


@pytest.mark.parametrize("to", [to for to, target in TARGETS.items() if not target.linkable])
def test_no_bundles_is_said(to):
    with pytest.raises(InputError, match="No bundle is approved"):
        export(to, [], NOTHING)


def test_an_unknown_target_lists_the_known(entry):
    with pytest.raises(InputError, match=r"'etsy'.*shopify"):
        export("etsy", [entry("a", "b")], NOTHING)


def test_a_failed_write_leaves_the_earlier_file(tmp_path):
    def fail(path):
        with replacing(path) as file:
            file.write(b"half")
            raise KeyboardInterrupt

    path = tmp_path / "out.csv"
    path.write_text("earlier")
    with pytest.raises(KeyboardInterrupt):
        fail(path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]
