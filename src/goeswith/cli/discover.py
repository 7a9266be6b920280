"""`goeswith discover` and `goeswith demo`: the main job."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from goeswith.cli import modelling, reading
from goeswith.cli.terminal import print_table, progress, say

if TYPE_CHECKING:
    from goeswith.data import Shop
    from goeswith.policy import Entry, Proposals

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
    top: Annotated[
        int | None, typer.Option(min=1, max=10_000, help="Bundles at most; 50 at first.")
    ] = None,
    out: Out = DEFAULT_OUT,
    rules: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Shop rules, in a TOML file.")
    ] = None,
    theme: Annotated[
        str | None, typer.Option(metavar="WORDS", help='Only bundles that fit; "" ends a theme.')
    ] = None,
    forget: Annotated[
        bool, typer.Option("--forget", help="Drop the folder's rules and reading options.")
    ] = False,
    encoder: modelling.EncoderName = None,
    cluster: modelling.Cluster = None,
    llm_url: modelling.LanguageModelUrl = None,
    llm_model: modelling.LanguageModel = None,
    seed: Annotated[
        int | None, typer.Option(min=0, max=2**31 - 1, help="For what is random.")
    ] = None,
) -> None:
    """Find bundles in an order export, and write a report.

    A folder's files, rules and options last until you give them anew.
    """
    from goeswith import workers
    from goeswith.discovery import Rules
    from goeswith.job import Job

    shop_rules = Rules.from_toml(rules) if rules else None
    namer, job = modelling.namer_from(llm_url, llm_model), Job(out, forget=forget)
    if theme is not None:
        standing = shop_rules.chosen if shop_rules else job.settings.get("rules", {})
        shop_rules = Rules.of({**standing, "theme": theme})
    with workers.cluster(cluster), progress() as step:
        step("Reading")
        shop = job.read(orders or None, products, bundles, bundle_orders, **read.keywords)
        result = job.run(
            shop, top=top, rules=shop_rules, seed=seed, encoder=encoder, namer=namer, step=step
        )
    _print_result(shop, result, out)
    in_force = {"Rules:  ": result.rules, "Options:": job.settings["reading"]}
    for label, chosen in in_force.items():
        if chosen:
            say(f"{label} {', '.join(chosen)} (they last until changed, or dropped with --forget)")


@app.command()
def demo(out: Out = Path("goeswith-demo"), encoder: modelling.EncoderName = None) -> None:
    """Run `discover` on a small made-up shop."""
    from goeswith.demo import NOTICE, write_shop
    from goeswith.job import Job

    job, files = Job(out), out / "made-up-shop"
    with progress() as step:
        step("Reading")
        shop = job.read(*write_shop(files))
        result = job.run(shop, encoder=encoder, step=step, notice=NOTICE)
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
            entry.offer() or "-",
            entry.contents,
        )
        for number, entry in enumerate(entries[:room], 1)
    ]
    say()
    print_table(["", heading, "Kind", "Orders", "Price", "Products"], rows)
    if len(entries) > room:
        say(f"The report has {len(entries) - room} more.")
