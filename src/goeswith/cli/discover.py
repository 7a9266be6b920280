"""`goeswith discover` and `goeswith demo`: the main job."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from goeswith.cli import modelling, reading
from goeswith.cli.terminal import print_table, progress, say

if TYPE_CHECKING:
    from goeswith.data import Shop
    from goeswith.review import Entry, Proposals

app = typer.Typer()

DEFAULT_OUT = Path("goeswith-result")
SHOWN = 15

Out = Annotated[Path, typer.Option(metavar="DIR", help="The folder for the report and the model.")]


@app.command()
@reading.with_options
def discover(
    read: reading.Read,
    orders: reading.Orders = None,
    products: reading.Products = None,
    bundles: reading.Bundles = None,
    bundle_orders: reading.BundleOrders = None,
    top: Annotated[int, typer.Option(min=1, max=10_000, help="Bundles at most.")] = 50,
    out: Out = DEFAULT_OUT,
    rules: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Shop rules, in a TOML file.")
    ] = None,
    encoder: modelling.EncoderName = None,
    cluster: modelling.Cluster = None,
    llm_url: modelling.LanguageModelUrl = None,
    llm_model: modelling.LanguageModel = None,
    seed: Annotated[int, typer.Option(min=0, max=2**31 - 1, help="For what is random.")] = 0,
) -> None:
    """Find bundles in an order export, and write a report."""
    from goeswith import job, workers
    from goeswith.bundler import Bundler
    from goeswith.discovery import Rules

    shop_rules = Rules.from_toml(rules) if rules else None
    model = Bundler(seed, encoder, modelling.namer_from(llm_url, llm_model))
    with workers.cluster(cluster), progress() as step:
        step("Reading")
        shop = read(orders, products, bundles, bundle_orders)
        result = job.run(shop, out, model=model, top=top, rules=shop_rules, step=step)
    _print_result(shop, result, out)


@app.command()
def demo(out: Out = Path("goeswith-demo"), encoder: modelling.EncoderName = None) -> None:
    """Run `discover` on a small made-up shop."""
    from goeswith import job
    from goeswith.bundler import Bundler
    from goeswith.demo import NOTICE, write_shop
    from goeswith.ingest import read

    model, files = Bundler(encoder=encoder), out / "made-up-shop"
    with progress() as step:
        step("Reading")
        shop = read(*write_shop(files))
        result = job.run(shop, out, model=model, step=step, notice=NOTICE)
    _print_result(shop, result, out)
    say(f"Input:   {files}")


def _print_result(shop: "Shop", result: "Proposals", out: Path) -> None:
    if result.notice:
        say(result.notice)
    say(f"Read {len(shop.orders):,} orders and {len(shop.catalogue):,} products.")
    if dropped := shop.reading.dropped:
        reasons = "; ".join(f"{one.reason} {one.rows:,}" for one in dropped)
        say(f"Left out, of {shop.reading.rows_read:,} rows: {reasons}.")
    for note in shop.reading.notes:
        say(note)
    _print_entries("Bundle", result.bundles, SHOWN)
    if result.note:
        say(result.note)
    _print_entries("Idea (orders don't back it yet)", result.ideas, SHOWN - len(result.bundles))
    say()
    say(f"Report:  {out / 'report.html'}")
    say(f"Review:  goeswith serve {out}")


def _print_entries(heading: str, entries: Sequence["Entry"], room: int) -> None:
    if not entries or room <= 0:
        return
    rows = [
        (
            number,
            entry.name,
            entry.kind,
            f"{entry.evidence.orders:,}",
            f"{entry.price.suggested:,.2f}" if entry.price else "-",
            " + ".join(product.title for product in entry.products),
        )
        for number, entry in enumerate(entries[:room], 1)
    ]
    say()
    print_table(["", heading, "Kind", "Orders", "Price", "Products"], rows)
    if len(entries) > room:
        say(f"The report has {len(entries) - room} more.")
