"""`goeswith publish`."""

import sys
from typing import Annotated

import typer

from goeswith.cli.ask import Folder
from goeswith.cli.terminal import note, say

DETAILS_SHOWN = 5

app = typer.Typer()


@app.command()
def publish(
    folder: Folder,
    to: Annotated[str, typer.Option(metavar="PLATFORM", help="shopify or woocommerce.")],
    shop: Annotated[
        str, typer.Option(metavar="URL", envvar="GOESWITH_SHOP", help="The shop's address.")
    ],
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show everything that would change, and stop.")
    ] = False,
    links: Annotated[
        bool, typer.Option(help="Also link each product to those that go well with it.")
    ] = True,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Don't ask before changing.")] = False,
) -> None:
    """Create or update the approved bundles as drafts in your shop.

    The token is read from GOESWITH_SHOPIFY_TOKEN or GOESWITH_WOOCOMMERCE_TOKEN.
    """
    from goeswith.data import InputError
    from goeswith.publish import ShopError, planned
    from goeswith.review import Review

    with planned(Review.open(folder), to.lower(), shop, links) as plan:
        for step in plan.steps:
            say(step.sentence)
            shown = step.details if dry_run else step.details[:DETAILS_SHOWN]
            for line in shown:
                say(f"  {line}")
            if more := len(step.details) - len(shown):
                say(f"  and {more:,} more, which --dry-run lists")
        for sentence in plan.notes:
            say(sentence)
        sys.stdout.flush()
        if not plan.steps:
            raise InputError(f"Nothing can be published to {plan.shop}.")
        if dry_run:
            note("Nothing was changed.")
            return
        if plan.changes and not yes and sys.stdin.isatty():
            typer.confirm(f"Do this in {plan.shop}?", abort=True, err=True)
        refused = 0
        for step, reason in plan.run():
            note(f"Refused: {step.sentence} {reason}" if reason else f"Done: {step.sentence}")
            refused += bool(reason)
        if refused:
            raise ShopError(f"{plan.shop} refused {refused} of {len(plan.changes)} changes.")
        note(f"{plan.shop} is up to date. What is new stays off sale until you activate it there.")
