import csv
import io

import numpy as np

from goeswith import Bundler, review
from goeswith.policy import Proposals
from tests.shops import make_shop


def test_only_approved_bundles_are_exported_to_stdout_or_a_file(cli, tmp_path):
    sets, folder = [["pot", "jug"], ["fork", "glove"]], tmp_path / "result"
    titles = {item: item.title() for items in sets for item in items}
    model = Bundler().fit(make_shop(titles, sets * 9, prices=np.full(4, 5.0)))
    tea, garden = map(model.describe, sets)
    model.proposing(Proposals(bundles=[tea, garden])).save(folder)

    refused = cli("export", folder, "--to", "shopify", "--out", tmp_path / "none.csv")
    assert refused.returncode
    assert "No bundle is approved" in refused.stderr
    assert not (tmp_path / "none.csv").exists()

    review.edit(review.Review.open(folder).run, [tea.id], {"status": "approved", "name": "Thé"})
    printed = cli("export", folder, "--to", "woocommerce", encoding="utf-8")
    (row,) = csv.DictReader(io.StringIO(printed.stdout))
    assert (row["Name"], row["Type"]) == ("Thé", "woosb")
    assert "Update existing products" in printed.stderr

    assert cli("export", folder, "--to", "woocommerce", "--out", tmp_path).stdout == ""
    assert (tmp_path / "woocommerce-bundles.csv").read_text("utf-8") == printed.stdout

    for name in ("decisions.sqlite", "goeswith.json", "bundles.csv"):
        before = (folder / name).read_bytes()
        assert (
            "part of the result"
            in cli("export", folder, "--to", "csv", "--out", folder / name).stderr
        )
        assert (folder / name).read_bytes() == before
