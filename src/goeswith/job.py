"""The main job: from a shop to a result folder."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from goeswith import report, review, store
from goeswith.bundler import Bundler
from goeswith.data import Shop
from goeswith.discovery import Rules
from goeswith.review import Proposals, proposals


def run(
    shop: Shop,
    out: str | Path,
    *,
    model: Bundler,
    top: int = 50,
    rules: Rules | None = None,
    step: Callable[[str], None] = lambda step: None,
    notice: str = "",
) -> Proposals:
    """Fit the model, find bundles that respect the folder's decisions, and publish them there.

    `step` is told of each stage as it starts, and `notice` becomes a banner on every page.
    """
    model.fit(shop)
    result = replace(review.renew(model, Path(out), top, rules or Rules(), step), notice=notice)
    step("Writing the report")
    listing = result.dumps().encode()
    with store.publish(out) as draft:
        model.offering([entry.bundle for entry in result.bundles if not entry.unavailable]).write(
            draft
        )
        (draft.path / proposals.FILE).write_bytes(listing)
        draft.file("bundles.json").write_bytes(listing)
        draft.file("bundles.csv").write_bytes(report.sheet(result))
        draft.file("report.html").write_bytes(report.page(result, model.signals).encode())
    return result
