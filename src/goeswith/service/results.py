"""The Results page and its calls."""

from datetime import date
from typing import Annotated, Any

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse
from pydantic import Field

from goeswith.results import outcome, outcomes, wording
from goeswith.results.estimate import Verdict
from goeswith.review import launch, undo_launch
from goeswith.service import answers, asked
from goeswith.service.bundles import BundleId
from goeswith.service.live import Folder, Latest
from goeswith.service.pages import render

router = APIRouter(tags=["After the launch"])


class LaunchDay(asked.Body):
    day: Annotated[date, Field(strict=False)] | None = None
    """Its first day on sale, as 2025-03-31. By default today, unless one is recorded."""


class Launched(answers.Answer):
    id: str
    launched: date | None


class BreakEven(answers.Answer):
    discount: float
    """Given in the days of `change`."""
    earned_per_set: float
    in_profit: bool
    """False where costs are not known, so that `needed` is the least it takes."""
    needed: int
    """The extra sets that would earn the discount back."""
    extra_sets: float
    interval: tuple[int, int]
    progress: float
    """`extra_sets` over `needed`."""


class Result(answers.Answer):
    id: str
    name: str
    launched: date
    verdict: Verdict
    """On how often the set sells, as a bundle or loose."""
    summary: str
    advice: str
    notes: list[str]
    before: outcome.Period | None
    after: outcome.Period | None
    change: outcome.Change | None
    """Null if the orders do not cover both sides of the launch."""
    discount_given: float | None
    break_even: BreakEven | None
    weeks: list[outcome.Week]


class Results(answers.Answer):
    bundles: list[Result]


@router.get("/v1/results", response_model=Results)
def list_results(review: Latest) -> Any:
    """How each launched bundle has sold, against what would have sold anyway."""
    return {"bundles": [one.to_json() for one in outcomes(review.model)]}


@router.put("/v1/launches/{id:path}", response_model=Launched)
def record_launch(id_: BundleId, body: LaunchDay, review: Latest, live: Folder) -> Any:
    """Record that a bundle went on sale, which approves it."""
    (launched,) = launch(review.run, [id_], body.day)
    live.after_write()
    return {"id": id_, "launched": launched.day}


@router.delete("/v1/launches/{id:path}", response_model=Launched)
def forget_launch(id_: BundleId, review: Latest, live: Folder) -> Any:
    """Forget a launch that was recorded by mistake."""
    undo_launch(review.run, [id_])
    live.after_write()
    return {"id": id_, "launched": None}


@router.get("/results", include_in_schema=False)
def results_page(request: Request, review: Latest) -> HTMLResponse:
    found, times = outcomes(review.model), review.model.shop.orders.times
    launched = {one.entry.id for one in found}
    return render(
        request,
        "results.html",
        review=review,
        outcomes=found,
        waiting=[entry for entry in review.bundles("approved") if entry.id not in launched],
        latest=str(times[-1]) if times is not None and len(times) else "",
        today=date.today().isoformat(),
        wording=wording,
    )
