"""Files for people and programs, in the shapes of bundles.csv and bundles.json."""

import io
import json
from collections.abc import Sequence

from goeswith.export.outgoing import Outgoing
from goeswith.policy import Proposals
from goeswith.policy.proposals import FORMAT
from goeswith.report.sheet import COLUMNS, sheet


def as_csv(outgoing: Outgoing) -> tuple[bytes, list[str]]:
    return sheet(Proposals(bundles=outgoing.approved)), []


def as_json(outgoing: Outgoing) -> tuple[bytes, list[str]]:
    entries = [entry.to_json() for entry in outgoing.approved]
    currency = outgoing.catalogue.currency
    document = {"format": FORMAT, "currency": currency, "bundles": entries}
    return f"{json.dumps(document, indent=1, allow_nan=False)}\n".encode(), []


def as_workbook(outgoing: Outgoing) -> tuple[bytes, list[str]]:
    from xlsxwriter import Workbook

    bundles = outgoing.approved
    tables: dict[str, list[Sequence[object]]] = {
        "Bundles": [
            list(COLUMNS),
            *([cell(entry) for cell in COLUMNS.values()] for entry in bundles),
        ],
        "Products": [
            ("bundle", "name", "item", "title", "price"),
            *((b.id, b.name, p.id, p.title, p.price) for b in bundles for p in b.products),
        ],
    }
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as workbook:
        for name, (header, *rows) in tables.items():
            page = workbook.add_worksheet(name)
            # Left to itself, XlsxWriter makes formulas and links of text that looks like them.
            page.add_write_handler(str, type(page).write_string)
            page.write_row(0, 0, header, workbook.add_format({"bold": True}))
            for number, row in enumerate(rows, 1):
                page.write_row(number, 0, row)
            page.freeze_panes(1, 0)
            page.autofit(400)
    return file.getvalue(), []
