"""One table, however it was saved."""

import bz2
import gzip
import io
import json
import lzma
import subprocess
import sys
import zipfile

import polars as pl
import pytest
import xlsxwriter

from goeswith.data import InputError
from goeswith.ingest import limits, read, read_customer_ids, read_stock, read_table
from tests.ingest.views import baskets, dropped, everything

CSV = "order,item,quantity\n1,Café £2 €3,1\n1,Jam,2\n2,Jam,1\n"
BASKETS = [["Café £2 €3", "Jam"], ["Jam"]]


def zipped(**members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(f"{name}.csv", text)
    return data.getvalue()


SAVED = {
    **{name: CSV.encode(name) for name in ("utf-8-sig", "utf-16", "cp1252")},
    "windows line ends": CSV.replace("\n", "\r\n"),
    "old mac line ends": CSV.replace("\n", "\r"),
    "no last line end": CSV.rstrip(),
    "tabs": CSV.replace(",", "\t"),
    "bars": CSV.replace(",", "|"),
    "separator line": "sep=;\n" + CSV.replace(",", ";"),
    "spaces and quotes": CSV.replace("Jam", '"Jam"').replace(",", ", "),
    "capitals": CSV.replace("order,item", "ORDER , Item"),
    "split accents": CSV.replace("é", "e\u0301"),
    "titles and totals": f'Report\n"Sales, May",\n\n{CSV},,\nTotal,3 lines,4\nPrinted today',
    "header again": CSV.replace("2,Jam", "order,item,quantity\n2,Jam"),
    "number on first line only": CSV.replace("1,Jam", ",Jam"),
    "cut off": CSV + "3,Ja",
    "cut off and saved again": CSV + "3,Ja,\n",
    "cut off in quotes": CSV + '3,"Jam, lar',
    "cut off in a letter": (CSV + "3,Café").encode()[:-1],
    "gzip": gzip.compress(CSV.encode()),
    "bzip2": bz2.compress(CSV.encode()),
    "xz": lzma.compress(CSV.encode()),
    "zip": zipped(orders=CSV, notes="Exported by hand"),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_the_way_of_saving_does_not_matter(shop_of, content):
    assert baskets(shop_of(content)) == BASKETS


def test_a_late_accent_is_decoded(shop_of):
    text = "order,item\n" + "1,Jam\n" * 20_000 + "2,Pâté\n"
    assert baskets(shop_of(text.encode("cp1252"))) == [["Jam"], ["Pâté"]]


@pytest.mark.parametrize(("encoding", "title"), [("gbk", "松针小笼包"), ("cp932", "湯のみセット")])
def test_chinese_and_japanese_spreadsheets_are_decoded(shop_of, encoding, title):
    assert baskets(shop_of(f"order,item\n1,{title}\n".encode(encoding))) == [[title]]


def test_another_encoding_can_be_named(shop_of):
    with pytest.raises(InputError, match="text encoding"):
        shop_of("Заказ,Наименование\n1,Чай\n".encode("cp1251"))
    assert baskets(shop_of("order,item\n1,Чай\n".encode("cp1251"), encoding="cp1251")) == [["Чай"]]


def test_inch_marks_do_not_join_rows(shop_of):
    shop = shop_of('order,item\n1,Pan 10"\n1,"Lid, glass"\n2,Pan 8"\n')
    assert baskets(shop) == [["Lid, glass", 'Pan 10"'], ['Pan 8"']]


def test_one_overlong_row_among_thousands_is_counted(shop_of):
    shop = shop_of("order,item\n2,Jam, large\n" + "1,Jam\n" * 2000)
    assert dropped(shop) == {"more cells than the header": 1}


def test_a_workbook_is_read_from_every_sheet_of_orders(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "orders.xlsx") as book:
        book.add_worksheet("Notes").write(0, 0, "Exported by hand")
        for name, order in (("May", 1), ("June", 2)):
            sheet = book.add_worksheet(name)
            for row, cells in enumerate([["Sales"], ["Order", "SKU"], [order, 417]]):
                sheet.write_row(row + 1, 1, cells)
    shop = read(tmp_path / "orders.xlsx")
    assert baskets(shop) == [["417"], ["417"]]
    assert "(sheet Notes) was passed over" in shop.reading.notes[0]


def test_a_stray_cell_in_the_far_corner_is_refused(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "orders.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["order", "item"])
        sheet.write("XFD1048576", "x")
    with pytest.raises(InputError, match="stray cell"):
        read(tmp_path / "orders.xlsx")


@pytest.mark.parametrize("write", [json.dumps, lambda rows: "\n".join(map(json.dumps, rows))])
def test_nested_json_gives_a_line_for_each_item(file, write):
    events = [
        {"ecommerce": {"transaction_id": 1}, "items": [{"item_id": "A"}, {"item_id": "B"}]},
        {"ecommerce": {"transaction_id": 2}, "items": [{"item_id": "A"}]},
    ]
    assert baskets(read(file(write(events), "events.json"))) == [["A", "B"], ["A"]]


def test_a_cut_off_json_line_is_counted(file):
    shop = read(file('{"order": 1, "item": "A"}\n{"order": 2, "it', "orders.jsonl"))
    assert dropped(shop) == {"cut-off last row": 1}


def test_a_json_key_counts_wherever_it_first_comes(file):
    early = '{"order": 1, "items": [{"sku": "A"}]}\n' * 30_000
    late = '{"order": 2, "void": true, "items": [{"sku": "A", "title": "Jug"}]}\n'
    shop = read(file(early + late, "orders.jsonl"))
    assert (dropped(shop), shop.catalogue.titles) == ({"cancelled or failed": 1}, ["Jug"])
    with pytest.raises(InputError, match="Line 30,001 "):
        read(file(early + late.replace(",", "", 1) + late, "orders.jsonl"))


def test_nan_in_json_is_a_blank(file):
    assert baskets(read(file('{"order": 1, "item": "A", "price": NaN}\n', "a.jsonl"))) == [["A"]]


def test_a_long_note_on_every_row_of_a_sheet_is_refused(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "orders.xlsx") as book:
        book.add_worksheet().write_column(0, 0, ["note " * 6000] * 5000)
    with pytest.raises(InputError, match="long note"):
        read(tmp_path / "orders.xlsx")


def test_a_folder_may_hold_returns_and_earlier_results(file):
    folder = file("order,item\n1,A\n2,B\n", "shop/orders.csv").parent
    file("order,why\n2,Too small\n", "shop/Retouren 2025.csv")
    file("customer,rank,items,score,reason\nc1,1,A | B,0.5,Often\n", "shop/picks.csv")
    file("{}", "shop/result/goeswith.json")
    file("order,item\n9,Z\n", "shop/result/bundles.csv")
    assert baskets(read(folder)) == [["A"]]


def test_a_header_may_be_longer_than_the_first_block(shop_of):
    header = ",".join(f"Product of the range number {n}" for n in range(3000))
    rows = "".join(",".join("01"[n % 1000 == row] for n in range(3000)) + "\n" for row in range(4))
    assert shop_of(f"{header}\n{rows}").orders.sizes.tolist() == [3] * 4


def test_frames_read_as_files_do(file):
    import pandas as pd

    path = file("order,item,customer,time\n1,7,12,2025-03-04 10:00:00\n2,8,,2025-03-05 11:00:00\n")
    frames = [pd.read_csv(path, parse_dates=["time"]), pd.read_csv(path, index_col="order")]
    for frame in [*frames, pl.read_csv(path, try_parse_dates=True), pl.scan_csv(path)]:
        shop = read(frame)
        assert everything(shop) == everything(read(path))
        assert shop.customers.find("12") == 0


def test_pandas_frames_need_no_pyarrow():
    script = (
        "import sys; sys.modules['pyarrow'] = None; import goeswith, pandas as pd\n"
        "print(goeswith.read(pd.DataFrame({'order': ['a', 'a', 'b'], 'item': ['x', 7, None]})))"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "1 orders, 2 products" in run.stdout, run.stderr


REFUSED = {
    "is empty": b" \n",
    "no rows": "order,item\n",
    "is a picture": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(200),
    "is a PDF": b"%PDF-1.7\n%\x81\x8d\n1 0 obj\n",
    "is a web page": "<!DOCTYPE html>\n<p>Sign in, please</p>",
    "is a binary file": bytes(range(256)) * 2,
    "damaged": gzip.compress(CSV.encode())[:-12],
    "Row 2 below the header": "order,item\n1,Jam\n1,Tea, loose\n",
    "quotation mark": 'order,item\n1,"Jam\n2,Tea\n3,Tea\n4,Tea\n',
    "5.81E": "order,item\n5.81004E+12,Jam\n",
    "32 levels": '{"order": 1, "item": ' + "[" * 5000 + "]" * 5000 + "}\n",
    "10,000 characters": f"order,item\n1,{'x' * 10_001}\n",
    "limit is 50,000": "order,item" + ",x" * 50_000 + "\n1,Jam\n",
    "limit is 20,000": "order,item\n" + "".join(f"1,{n}\n" for n in range(20_001)),
    "line of over 16 MB": gzip.compress(b"order,item\n" + b"x" * (17 << 20), 1),
}


@pytest.mark.parametrize(("cause", "content"), REFUSED.items(), ids=REFUSED)
def test_an_unusable_file_is_refused_with_its_cause(shop_of, cause, content):
    with pytest.raises(InputError, match=cause):
        shop_of(content)


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped(orders=data)])
def test_a_file_that_unpacks_out_of_all_proportion_is_refused(shop_of, monkeypatch, pack):
    monkeypatch.setattr(limits, "most_unpacked", lambda packed: 10 * packed)
    with pytest.raises(InputError, match="unpacks to over"):
        shop_of(pack(b"order,item\n" + b"1,Jam\n" * 100_000))


def test_a_missing_file_and_a_part_without_a_header_are_named(file, tmp_path):
    with pytest.raises(InputError, match=r"orders\.csv does not exist"):
        read(tmp_path / "orders.csv")
    file("order,item,price\n1,Jam,2.50\n", "parts/1.csv")
    file("2,Jam,2.50\n2,Tea,3.10\n", "parts/2.csv")
    with pytest.raises(InputError, match=r"2\.csv has no header"):
        read(tmp_path / "parts")


def test_any_table_can_be_read_as_text(file):
    table = read_table(file("Code;Größe\n007; 1,5 \n;\n8;\n".encode("cp1252")))
    assert table.to_dict(as_series=False) == {"Code": ["007", "8"], "Größe": ["1,5", None]}


def test_stock_is_summed_over_rows_and_blank_is_unknown(file):
    assert read_stock(file("SKU;Bestand\nA;3\nB;\nA;1,5\nC;0\n")) == {"A": 4.5, "C": 0}
    with pytest.raises(InputError, match="stock of no product"):
        read_stock(file("item,stock\nA,plenty\n"))


@pytest.mark.parametrize(
    "text", ["07\n9\n07\n", "customer\n07\n9\n", "Town,Kunden-Nr\nA,07\nB,9\n"]
)
def test_customer_ids_are_read_with_or_without_a_header(file, text):
    assert read_customer_ids(file(text)) == ["07", "9"]
