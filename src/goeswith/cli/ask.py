"""The questions that a saved model answers: detect, complete, rank, explain and name."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from goeswith.cli.modelling import LanguageModel, LanguageModelUrl, namer_from
from goeswith.cli.terminal import note, print_json, print_table, say

if TYPE_CHECKING:
    from goeswith.bundler import Bundler
    from goeswith.data import Bundle
    from goeswith.policy import Entry

app = typer.Typer()

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="A folder that `discover` wrote.")]
Items = Annotated[list[str], typer.Argument(metavar="ITEM...", help="The shop's product ids.")]
Cart = Annotated[
    list[str] | None, typer.Argument(metavar="[ITEM...]", help="A cart's product ids.")
]
Count = Annotated[int, typer.Option("--k", "-k", min=1, help="How many at most.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


@app.command()
def detect(folder: Folder, items: Items, as_json: AsJson = False) -> None:
    """Find the bundles within a cart."""
    model = _open(folder)
    bundles, steps = model.detect(items), model.next_steps(items)
    if as_json:
        next_steps = [vars(step) | {"bundle": _fields(step.bundle)} for step in steps]
        print_json({"bundles": [_fields(entry) for entry in bundles], "next_steps": next_steps})
        return
    if bundles:
        rows = [(b.name, b.intent, f"{b.confidence:.0%}", _members(b, model)) for b in bundles]
        print_table(["Bundle", "Intent", "Confidence", "Products"], rows)
    else:
        say("No bundle: these products do not seem to share an intent.")
    for step in steps:
        say(step.reason)


@app.command()
def complete(
    folder: Folder,
    items: Cart = None,
    k: Count = 10,
    intent: Annotated[str | None, typer.Option(help='What it is for: "camping".')] = None,
    as_json: AsJson = False,
) -> None:
    """Suggest products to add to a cart."""
    model = _open(folder)
    suggestions = model.complete(items or [], k, intent=intent)
    if as_json:
        print_json({"suggestions": [asdict(suggestion) for suggestion in suggestions]})
    elif suggestions:
        rows = [(one.item, _title(one.item, model), one.reason) for one in suggestions]
        print_table(["Item", "Title", "Why"], rows)
    else:
        say("No other product on sale goes with these.")


@app.command()
def rank(
    folder: Folder,
    items: Cart = None,
    customer: Annotated[str | None, typer.Option(help="The shop's own customer id.")] = None,
    k: Count = 10,
    as_json: AsJson = False,
) -> None:
    """Rank the shop's bundles for a customer, a cart or both."""
    model = _open(folder)
    ranked = model.rank(customer, items, k)
    if customer is not None and model.shop.customers.find(customer) is None:
        note(f"The customer {customer!r} is unknown, so this ranking uses no history.")
    if as_json:
        print_json(
            {
                "bundles": [
                    vars(one) | {"bundle": _fields(model.as_chosen(one.bundle))} for one in ranked
                ]
            }
        )
    elif ranked:
        rows = [(r.bundle.name or r.bundle.id, _members(r.bundle, model), r.reason) for r in ranked]
        print_table(["Bundle", "Products", "Why"], rows)
    else:
        say("There is no bundle to offer.")


@app.command()
def explain(folder: Folder, items: Items, as_json: AsJson = False) -> None:
    """Say what a set of products is for, and why they belong together."""
    explanation = _open(folder).explain(items)
    if as_json:
        print_json(asdict(explanation))
    else:
        say(f"Intent: {explanation.intent}")
        say(explanation.reason)


@app.command()
def name(
    folder: Folder,
    items: Items,
    n: Annotated[int, typer.Option("--n", "-n", min=1, help="How many at most.")] = 3,
    llm_url: LanguageModelUrl = None,
    llm_model: LanguageModel = None,
    as_json: AsJson = False,
) -> None:
    """Suggest names for a set of products."""
    from goeswith.bundler import load

    names = load(folder, namer=namer_from(llm_url, llm_model)).name(items, n)
    if as_json:
        print_json({"names": names})
    else:
        for one in names:
            say(one)


def _open(folder: Path) -> "Bundler":
    from goeswith.bundler import load

    return load(folder)


def _fields(entry: "Entry") -> dict[str, object]:
    fields = {name: value for name, value in asdict(entry.bundle).items() if name != "layout"}
    shared = entry.to_json()
    return fields | {name: shared[name] for name in ("shape", "slots", "status", "price")}


def _title(item: str, model: "Bundler") -> str:
    catalogue = model.shop.catalogue
    return catalogue.label(catalogue.ids.number(item))


def _members(bundle: "Bundle", model: "Bundler") -> str:
    titles = [(item, _title(item, model)) for item in bundle.items]
    return " + ".join(item if item == title else f"{title} ({item})" for item, title in titles)
