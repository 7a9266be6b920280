"""`goeswith batch`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from goeswith.cli.ask import Count, Folder
from goeswith.cli.export import refuse_own_file
from goeswith.cli.modelling import Cluster
from goeswith.cli.terminal import note, progress

if TYPE_CHECKING:
    from goeswith.batch import Table

app = typer.Typer()
batch = typer.Typer(no_args_is_help=True, help="Score every product or customer into one file.")
app.add_typer(batch, name="batch")


def _table_file(path: Path) -> Path:
    if path.suffix.lower() not in (".csv", ".parquet"):
        raise typer.BadParameter("name a .csv or .parquet file.")
    return path


Out = Annotated[
    Path, typer.Option(metavar="FILE", callback=_table_file, help="A .csv or .parquet file.")
]


@batch.command()
def products(folder: Folder, out: Out, k: Count = 10, cluster: Cluster = None) -> None:
    """Suggest products to go with each product on sale."""
    from goeswith.batch import for_products
    from goeswith.review import Review

    refuse_own_file(out, folder)
    _write(for_products(Review.open(folder), k), out, cluster)


@batch.command()
def customers(
    folder: Folder,
    file: Annotated[
        Path,
        typer.Argument(metavar="FILE", help="An order or customer export, or one id a line."),
    ],
    out: Out,
    k: Count = 3,
    column: Annotated[
        str | None, typer.Option(metavar="HEADER", help="The column of customer ids.")
    ] = None,
    approved: Annotated[
        bool,
        typer.Option("--approved/--preview", help="A preview also ranks proposed bundles."),
    ] = True,
    cluster: Cluster = None,
) -> None:
    """Rank bundles for each customer in a file."""
    from goeswith.batch import for_customers
    from goeswith.ingest import read_customer_ids
    from goeswith.review import Review

    if out.exists() and file.exists() and out.samefile(file):
        raise typer.BadParameter("--out must not be the file of customers.")
    refuse_own_file(out, folder)
    review, ids = Review.open(folder), read_customer_ids(file, column)
    _write(for_customers(review, ids, k, approved), out, cluster)
    if unknown := sum(review.model.shop.customers.find(id_) is None for id_ in ids):
        note(
            f"{unknown:,} of {len(ids):,} customers are unknown and get the shop's best bundles. "
            "Ids must be of the same kind as in the orders; --column picks another column."
        )


def _write(table: "Table", out: Path, cluster: str | None) -> None:
    from goeswith import workers
    from goeswith.batch import write_csv, write_parquet
    from goeswith.store import replacing

    write = write_csv if out.suffix.lower() == ".csv" else write_parquet
    with progress() as step, workers.cluster(cluster), replacing(out) as file:
        step("Scoring")
        count = write(table, file)
    note(f"Wrote {count:,} rows to {out}.")
