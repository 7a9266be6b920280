"""What the study runs."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from goeswith import paper
from goeswith.bench.methods import OURS
from goeswith.data import InputError
from goeswith.ingest.bundlerec import is_bundlerec

_SECOND_LEAK = (OURS, "itemknn", "bgcn")  # also run without the overlap of a customer's bundles
_BLIND_TO_ORDERS = ("itemknn", "bprmf", "attlist")


@dataclass(frozen=True, order=True)
class Cell:
    task: str
    domain: str
    protocol: str
    method: str
    pretrained: bool = False

    @property
    def twin(self) -> "Cell":
        """The cell whose runs stand for this one: the ranking protocols differ only in orders."""
        same = (self.task, self.protocol) == (
            "ranking",
            "strict",
        ) and self.method in _BLIND_TO_ORDERS
        return replace(self, protocol="paper") if same else self

    @property
    def label(self) -> str:
        return paper.TITLES.get(self.method, self.method) + (" +pre" if self.pretrained else "")


@dataclass(frozen=True)
class Domain:
    folder: Path
    pretrain: Path | None


def find_domains(data: Path) -> dict[str, Domain]:
    """The domains in the BundleRec layout at or under `data`, each with its pre-training file."""
    root = (data / "bundlerec" if (data / "bundlerec").is_dir() else data).resolve()
    folders = [root] if is_bundlerec(root) else sorted(filter(is_bundlerec, root.glob("*")))
    if not folders:
        raise InputError(f"{data} holds no BundleRec domain: run `goeswith data get bundlerec`.")
    return {folder.name: Domain(folder, _pretraining_file(folder)) for folder in folders}


def _pretraining_file(folder: Path) -> Path | None:
    places = (folder, folder.parent.parent / f"bundlerec_{folder.name}_pretrain")
    files = (path for place in places for path in sorted(place.glob("user_item_pretrain.csv*")))
    return next(files, None)


def plan_cells(domains: Mapping[str, Domain]) -> Iterator[Cell]:
    for task, published in paper.METHODS.items():
        for name, domain in domains.items():
            for method in (*published, OURS):
                pretrainable = task != "detection" and method not in (OURS, "crosscbr")
                extra = ["no-overlap"] if task == "ranking" and method in _SECOND_LEAK else []
                for pretrained in (False, True) if pretrainable and domain.pretrain else (False,):
                    for protocol in ("paper", "strict", *extra):
                        yield Cell(task, name, protocol, method, pretrained)
