"""The paper's nine research questions, answered from the study's own figures."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import TypeAlias

from goeswith.bench.study.cells import Cell
from goeswith.bench.study.journal import Figure
from goeswith.paper import AUTHORS

Table: TypeAlias = Mapping[Cell, Mapping[str, Figure]]
Pair: TypeAlias = tuple[Cell, Cell]  # the one that should lead if the answer is yes, and its rival

METRIC = "ndcg@10"
NOT_RUN = "Not run"
_USUAL_SD = 0.03  # stands in where a single run gives none
_TRADITIONAL = ("itemknn", "bprmf")
_PAPER_SAYS = (
    "Yes: they find most true bundles, often only in part.",
    "Yes: the authors judged 79.5%, 92.5% and 73.5% of 200 a domain sensible.",
    "Mostly: the VAEs beat BPRMF, which beats ItemKNN.",
    "Concatenation, slightly.",
    "Yes, greatly.",
    "Not always: ItemKNN beats BPRMF and even DAM.",
    "Yes: AttList beats DAM.",
    "No: the graph methods lead, and BGCN is best.",
    "Yes, in general.",
)


@dataclass(frozen=True)
class Answer:
    question: str
    verdict: str
    evidence: Sequence[str]
    paper: str = ""


def answer_all(table: Table, new_bundles: Mapping[str, int]) -> list[Answer]:
    """Under the paper's protocol, with pre-training wherever the study has it.

    The VAEs with the authors' settings take no part: they learn little beyond popularity.
    """
    run = {c: figures for c, figures in table.items() if c.protocol == "paper" and figures}

    def contest(task: str, ours: Sequence[str], theirs: Sequence[str]) -> list[Pair]:
        return list(_best_against_best(run, task, ours, theirs))

    def pretraining(task: str) -> list[Pair]:
        cells = (c for c in run if c.task == task and not c.method.endswith(AUTHORS))
        pairs = ((cell, replace(cell, pretrained=False)) for cell in cells if cell.pretrained)
        return [pair for pair in pairs if pair[1] in run]

    def compare(question: str, pairs: list[Pair], yes: str = "Yes", no: str = "No") -> Answer:
        return Answer(question, _verdict(run, pairs, yes, no), [_line(run, *p) for p in pairs])

    answers = [
        _detection(run),
        Answer(
            "Do they produce new bundles?",
            "Needs human judgement" if any(new_bundles.values()) else "None were found",
            [
                f"{name}: a sample of {n} predictions that match no label."
                for name, n in new_bundles.items()
            ],
        ),
        compare(
            "Is neural completion better than traditional?",
            contest("completion", ("mean-vae", "concat-vae"), _TRADITIONAL),
        ),
        compare(
            "Mean or concatenation?",
            contest("completion", ["concat-vae"], ["mean-vae"]),
            yes="Concatenation",
            no="Mean",
        ),
        compare("Does pre-training help completion?", pretraining("completion")),
        compare(
            "Is neural ranking better than traditional?",
            [p for name in ("dam", "attlist") for p in contest("ranking", [name], _TRADITIONAL)],
        ),
        compare("Does self-attention help ranking?", contest("ranking", ["attlist"], ["dam"])),
        compare(
            "Are user-bundle interactions enough?",
            contest("ranking", ("gcn", "bgcn"), ("bprmf", "dam", "attlist")),
            yes="No, the graph methods beat BPRMF, DAM and AttList",
            no="Yes, the graph methods trail",
        ),
        compare("Does pre-training help ranking?", pretraining("ranking")),
    ]
    return [replace(answer, paper=said) for answer, said in zip(answers, _PAPER_SAYS, strict=True)]


def _detection(run: Table) -> Answer:
    question = "Do category patterns detect good bundles?"
    found = {cell.domain: figures for cell, figures in run.items() if cell.method == "apriori"}
    if not found:
        return Answer(question, NOT_RUN, [])
    recall, coverage = (
        fmean(f[name].mean for f in found.values()) for name in ("recall", "coverage")
    )
    verdict = f"{'Yes' if recall > 0.5 else 'No'}: {recall:.0%} of true bundles are hit"
    evidence = [
        f"{domain}: precision {f['precision']}, recall {f['recall']}, coverage {f['coverage']}."
        for domain, f in found.items()
    ]
    return Answer(question, f"{verdict}, and a hit covers {coverage:.0%} of one", evidence)


def _best_against_best(
    run: Table, task: str, ours: Sequence[str], theirs: Sequence[str]
) -> Iterator[Pair]:
    for domain in dict.fromkeys(cell.domain for cell in run):
        cells = [cell for cell in run if (cell.task, cell.domain) == (task, domain)]
        pretrained = any(cell.pretrained for cell in cells)
        sides = [
            [cell for cell in cells if cell.method in names and cell.pretrained == pretrained]
            for names in (ours, theirs)
        ]
        if all(sides):
            first, second = (max(side, key=lambda c: run[c][METRIC].mean) for side in sides)
            yield first, second


def _lead(first: Figure, second: Figure) -> int:
    """1 or -1 if the means differ by over two standard errors, else 0."""
    error = sum((_USUAL_SD if f.sd is None else f.sd) ** 2 / f.runs for f in (first, second)) ** 0.5
    gap = first.mean - second.mean
    return (gap > 2 * error) - (gap < -2 * error)


def _verdict(run: Table, pairs: list[Pair], yes: str, no: str) -> str:
    if not pairs:
        return NOT_RUN
    leads = [_lead(run[first][METRIC], run[second][METRIC]) for first, second in pairs]
    wins, losses = leads.count(1), leads.count(-1)
    if wins and losses:
        return f"Mixed: ahead in {wins} and behind in {losses} of {len(pairs)} comparisons"
    if not wins and not losses:
        return "No clear difference"
    return f"{yes if wins else no}: in {wins or losses} of {len(pairs)} comparisons"


def _line(run: Table, first: Cell, second: Cell) -> str:
    ours, theirs = run[first][METRIC], run[second][METRIC]
    relation = ("is level with", "beats", "trails")[_lead(ours, theirs)]
    return f"{first.domain}: {first.label} ({ours}) {relation} {second.label} ({theirs})."
