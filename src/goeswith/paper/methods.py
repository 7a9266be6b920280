"""The published methods by name."""

from dataclasses import replace
from importlib.util import find_spec
from typing import Any

from goeswith.data import MissingExtraError
from goeswith.paper.apriori import Apriori
from goeswith.paper.knn import BundleKnn, ItemKnn
from goeswith.paper.settings import settings_for
from goeswith.paper.vectors import ItemVectors

VAES = ("mean-vae", "concat-vae", "concat-cvae")
AUTHORS = "-authors"  # after a VAE's name: with the published settings
METHODS = {
    "detection": ("apriori",),
    "completion": ("itemknn", "bprmf", *VAES, "tsf", *(name + AUTHORS for name in VAES)),
    "ranking": ("itemknn", "bprmf", "dam", "attlist", "gcn", "bgcn", "crosscbr"),
}
TITLES = {
    "apriori": "Apriori",
    "itemknn": "ItemKNN",
    "bprmf": "BPRMF",
    "mean-vae": "mean-VAE",
    "concat-vae": "concat-VAE",
    "concat-cvae": "concat-CVAE",
    "tsf": "TSF",
    "dam": "DAM",
    "attlist": "AttList",
    "gcn": "GCN",
    "bgcn": "BGCN",
    "crosscbr": "CrossCBR",
}
TITLES |= {name + AUTHORS: f"{TITLES[name]}, authors' settings" for name in VAES}


def needs_torch(name: str) -> bool:
    return name in TITLES and name not in ("apriori", "itemknn")


def require_torch(feature: str) -> None:
    if find_spec("torch") is None:
        raise MissingExtraError(feature, "paper")


def build(
    task: str,
    name: str,
    seed: int = 0,
    domain: str = "",
    vectors: ItemVectors | None = None,
    **changes: Any,
) -> Any:
    """An unfitted method, with its settings for the domain apart from `changes`."""
    if name == "apriori":
        return Apriori(**changes)
    settings = replace(settings_for(task, name, domain), **changes)
    if name == "itemknn":
        return (ItemKnn if task == "completion" else BundleKnn)(settings.neighbours, vectors)
    require_torch(f"The method {name}")
    from goeswith.paper.neural import NETWORKS, Learner

    return Learner(NETWORKS[task, name.removesuffix(AUTHORS)], settings, seed, vectors)
