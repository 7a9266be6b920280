import csv
import json

from typer.testing import CliRunner

from goeswith import UnknownIdError
from goeswith.cli.app import app
from tests.review.corner_shop import DOG_ID, GARDEN_ID, TEA_ID, discover


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def test_bundles_are_decided_by_id_or_name_and_listed(tmp_path, review):
    approved = run("approve", tmp_path, TEA_ID, review[DOG_ID].name.lower())
    assert approved.stdout.count("Approved: ") == 2
    run("reject", tmp_path, GARDEN_ID)
    run("reopen", tmp_path, DOG_ID)
    listed = json.loads(run("list", tmp_path, "--status", "approved", "--json").stdout)
    assert [entry["id"] for entry in listed["bundles"]] == [TEA_ID]
    (line,) = [line for line in run("list", tmp_path).stdout.splitlines() if "rejected" in line]
    assert "Garden Trowel + Garden Gloves" in line


def test_an_unknown_or_ambiguous_bundle_is_named(tmp_path, change):
    error = run("approve", tmp_path, "nonesuch").exception
    assert isinstance(error, UnknownIdError)
    assert error.ids == ["nonesuch"]
    for id_ in (TEA_ID, DOG_ID):
        change(id_, name="Twin")
    assert TEA_ID in str(run("approve", tmp_path, "Twin").exception)


def test_stock_is_updated_from_a_file(tmp_path, review):
    (tmp_path / "stock.csv").write_text("item,stock\nlead,0\npot,3\nspade,1\n")
    ran = run("stock", tmp_path, tmp_path / "stock.csv")
    assert ("2 of" in ran.stdout, "'spade'" in ran.stderr) == (True, True)
    assert [entry.id for entry in review.refreshed().bundles() if entry.unavailable] == [DOG_ID]


def test_types_are_corrected_in_their_own_listing_and_last(tmp_path, review):
    def types(*options):
        rows = csv.DictReader(run("types", tmp_path, *options).stdout.splitlines())
        return {row["item"]: (row["type"], row["source"]) for row in rows}

    before, listing = types(), run("types", tmp_path).stdout
    edited = listing.replace(f"Tea Tray,{before['tray'][0]}", "Tea Tray,Serveware")
    (tmp_path / "types.csv").write_text(edited)
    corrected = before | {"tray": ("Serveware", "owner")}
    assert types("--set", tmp_path / "types.csv") == corrected
    discover(tmp_path)
    assert types() == corrected
