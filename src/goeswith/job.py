"""The main job: from a shop's files to a result folder, keeping whatever is not given anew."""

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

from goeswith import report, store
from goeswith.aside import aside
from goeswith.bundler import Bundler, changes
from goeswith.bundler.bundler import GivenRules
from goeswith.bundler.saving import Origin
from goeswith.data import Catalogue, InputError, Orders, Shop
from goeswith.data.offers import Offer
from goeswith.discovery import Rules, why_no_ideas
from goeswith.ingest import ColumnsError, Source, read
from goeswith.naming import Namer
from goeswith.policy import DecisionLog, Proposals
from goeswith.results import offers_in

DEFAULT_TOP = 50
MOST_IDEAS = 20
# About what a result takes on disk.
BYTES_PER_LINE, BYTES_PER_PRODUCT, BYTES_AT_LEAST = 16, 500, 2**20
# The lines for which the trial list gets a process. Fewer are too quick, and more too big to copy.
LINES_APART = range(50_000, 8_000_000)
_FOR_THE_TRIAL = "goeswith.bundler", "goeswith.evaluation.bundle_list", "scipy.special"


class Job:
    """One run into a folder. With `forget`, it starts from default rules and reading options."""

    def __init__(self, folder: str | Path, *, forget: bool = False) -> None:
        self.folder = Path(folder)
        store.check_room(self.folder)
        for path in (self.folder / name for name in report.FILES):
            if not report.is_ours(path):
                raise InputError(f"{path} is not goeswith's: move it, or choose another folder.")
        saved = store.salvage(self.folder)
        self._saved = saved.state if saved else {}
        self._origin = Origin.of(self.folder, saved, mending=True) if saved else None
        if self._origin:
            self._stored = self._origin.decisions
        else:
            with DecisionLog.open(self.folder) as log:
                self._stored = log.decisions()
        self.settings = dict(self._stored.settings)
        self.settings |= {"rules": {}, "reading": {}, "top": DEFAULT_TOP} if forget else {}
        self._notice = ""

    def read(
        self,
        orders: Source = None,
        products: Source = None,
        bundles: Source = None,
        bundle_orders: Source = None,
        **options: Any,
    ) -> Shop:
        """`goeswith.read`, with the folder's tables and options in place of those not given."""
        self._refuse_own_files([orders, products, bundles, bundle_orders])
        if orders is None and self._origin:
            self._notice = self._origin.proposals.notice
        elif orders is None and store.holds_result(self.folder):
            raise InputError(f"The result in {self.folder} is damaged: give the orders again.")
        earlier = self._stored.without_updated_stock(self._origin.shop) if self._origin else None
        kept: Mapping[str, Any] = self.settings.get("reading", {})
        columns = kept.get("columns", {}) | options.get("columns", {})
        chosen = {name: v for name, v in {**kept, **options, "columns": columns}.items() if v}
        tables, offers = (orders, products, bundles, bundle_orders), self._offers()
        try:
            shop = read(*tables, earlier=earlier, offers=offers, **chosen)
        except InputError as error:
            if isinstance(error, ColumnsError) and (
                stale := _not_in(error, kept.get("columns", {}))
            ):
                # The export's layout has changed, and the answers about the old one with it.
                standing = {p: h for p, h in kept["columns"].items() if p not in stale}
                self.settings["reading"] = {**kept, "columns": standing}
                return self.read(orders, products, bundles, bundle_orders, **options)
            if kept and not error.options:
                error.args = (f"{error} The last run's reading options were used.",)
                error.options = {"forget": []}
            raise
        self.settings["reading"] = chosen
        return shop

    def run(
        self,
        shop: Shop,
        *,
        top: int | None = None,
        rules: GivenRules = None,
        seed: int | None = None,
        encoder: str | None = None,
        namer: Namer | None = None,
        step: Callable[[str], None] = lambda step: None,
        notice: str = "",
    ) -> Proposals:
        """Fit a model, find bundles that respect the folder's decisions, and publish them there.

        `step` is told of each stage as it starts, and `notice` becomes a banner on every page.
        """
        size = shop.orders.baskets.nnz * BYTES_PER_LINE + len(shop.catalogue) * BYTES_PER_PRODUCT
        store.check_room(self.folder, BYTES_AT_LEAST + size)
        top = self.settings["top"] = top or self.settings.get("top", DEFAULT_TOP)
        seed = self._saved.get("seed", 0) if seed is None else seed
        model = Bundler(seed, encoder or self._saved.get("encoder"), namer)
        model.stored = self._stored
        model = model.fit(shop)
        model = model.under(replace(model.policy.decisions, settings=self.settings))
        previous = self._origin.proposals if self._origin else None

        step("Finding bundles")
        # A list that was made under other rules has no claim to stay.
        chosen = (model.policy.rules if rules is None else Rules.of(rules)).chosen
        earlier = previous.bundles if previous and Rules.of(previous.rules).chosen == chosen else ()
        incumbents = [entry.slots for entry in earlier if not entry.kept]
        # A language model's client stays in this process.
        apart = not namer and _is_worth_a_process(shop)
        with aside(*_FOR_THE_TRIAL) if apart else nullcontext(lambda work: work) as start:
            trial = start(model.backtest_task(top, rules))
            found = model.discover(top, rules, incumbents=incumbents)
            step("Learning what completes a cart")
            _ = model.completer  # fitted on first use: touching it here gives its wait a name
            step("Looking for ideas")
            ideas = model.ideas(min(top, MOST_IDEAS), kept=[e.slots for e in found if not e.kept])
            step("Checking against later orders")
            backtest = trial()
        result = replace(
            model.listing.proposals, ideas=ideas, backtest=backtest, notice=notice or self._notice
        )
        if not found and not ideas:
            result = replace(result, note=f"{result.note} {why_no_ideas(model.signals)}")
        if previous:
            result = changes.marked(result, previous, model.policy, model.ledger)
        model = model.proposing(result)
        step("Writing the report")
        model.save(self.folder)
        return model.listing.now()

    def _offers(self) -> list[Offer]:
        """The folder's bundles, which newer orders may have sold."""
        if self._origin is None:
            return offers_in(
                Shop(catalogue=Catalogue.of([]), orders=Orders.of([], 0)), self._stored
            )
        listed = self._origin.proposals
        return offers_in(self._origin.shop, self._stored, [*listed.bundles, *listed.ideas])

    def _refuse_own_files(self, sources: Iterable[Source]) -> None:
        for source in sources:
            if isinstance(source, list | tuple):
                self._refuse_own_files(source)
            elif isinstance(source, str | Path) and report.is_part_of_result(
                Path(source), self.folder
            ):
                raise InputError(f"This run would overwrite {source}: copy it elsewhere first.")


def _is_worth_a_process(shop: Shop) -> bool:
    dated = shop.orders.times is not None
    return dated and shop.orders.baskets.nnz in LINES_APART and (os.cpu_count() or 1) > 1


def _not_in(error: ColumnsError, columns: Mapping[str, str]) -> list[str]:
    """The parts of the error's table whose chosen headers it does not have."""
    headers = {header.casefold() for header in ("", *error.headers)}
    ours = (part for part in columns if (part.rpartition(".")[0] or "orders") == error.table)
    return [part for part in ours if columns[part].casefold() not in headers]
