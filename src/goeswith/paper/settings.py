"""Each method's settings: the authors', apart from those that make the VAEs learn.

The authors tuned some for each domain; other data gets those for Food.
"""

from dataclasses import dataclass, replace
from typing import Any

DOMAINS = ("electronic", "clothing", "food")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Each method reads the fields that its paper names."""

    width: int = 20
    learning_rate: float = 0.001
    regularisation: float = 0.0  # lambda, inside the loss
    l1: float = 0.0  # the weight of a VAE's L1 penalty
    weight_decay: float = 0.0  # Adam's
    batch: int = 128
    negatives: int = 1
    dropout: float = 0.0
    edge_dropout: float = 0.0  # BGCN's "node dropout"
    # Unless None, a VAE's training input lacks one item, and others by this chance.
    item_dropout: float | None = None
    train_vectors: bool = False  # whether a VAE trains the item vectors that it reads
    layers: int = 1
    heads: int = 1
    hidden: int = 100
    alpha: float = 0.0  # the weight of a VAE's divergence, or of CrossCBR's contrast
    neighbours: int = 10
    epochs: int = 100
    check_every: int = 5  # epochs between validations
    patience: int = 3  # validations in a row without a gain, after which training stops


_VAE = Settings(l1=1e-3, dropout=0.5, epochs=50, check_every=10, patience=2)
# Chosen on Food's validation part: see benchmarks/vae_settings.py.
_TUNED_VAE = Settings(
    learning_rate=1e-2,
    weight_decay=1e-3,
    alpha=1e-3,
    batch=256,
    dropout=0.2,
    item_dropout=0.5,
    train_vectors=True,
    epochs=80,
    check_every=20,
    patience=1,
)
_BPRMF = Settings(negatives=2)
_GRAPH = Settings(batch=2048, layers=2, epochs=1000, patience=10)

# What is fixed, and what is tuned for each of `DOMAINS`.
_TABLE: dict[tuple[str, str], tuple[Settings, dict[str, tuple[Any, Any, Any]]]] = {
    ("completion", "itemknn"): (Settings(), {}),
    ("completion", "bprmf"): (
        _BPRMF,
        {"learning_rate": (1e-4, 1e-4, 1e-2), "regularisation": (1e-3, 1e-2, 1e-2)},
    ),
    ("completion", "mean-vae"): (_TUNED_VAE, {}),
    ("completion", "concat-vae"): (_TUNED_VAE, {}),
    ("completion", "concat-cvae"): (_TUNED_VAE, {}),
    ("completion", "mean-vae-authors"): (
        replace(_VAE, learning_rate=1e-4),
        {
            "regularisation": (1e-3, 1e-4, 1e-3),
            "alpha": (1e-2, 1e-3, 1e-3),
            "batch": (64, 128, 64),
        },
    ),
    ("completion", "concat-vae-authors"): (
        _VAE,
        {
            "learning_rate": (1e-4, 1e-3, 1e-4),
            "regularisation": (1e-2, 1e-3, 1e-4),
            "alpha": (1e-3, 1e-1, 1e-3),
            "batch": (128, 64, 64),
        },
    ),
    ("completion", "concat-cvae-authors"): (
        replace(_VAE, batch=64),
        {
            "learning_rate": (1e-3, 1e-3, 1e-4),
            "regularisation": (1e-3, 1e-4, 1e-3),
            "alpha": (1e-2, 1e-2, 1e-3),
        },
    ),
    ("completion", "tsf"): (
        Settings(weight_decay=1e-4, dropout=0.1, hidden=2048, check_every=4, patience=1),
        {"heads": (2, 1, 1), "layers": (1, 1, 2), "batch": (64, 128, 128)},
    ),
    ("ranking", "itemknn"): (Settings(), {}),
    ("ranking", "bprmf"): (
        replace(_BPRMF, learning_rate=1e-4),
        {"regularisation": (1e-3, 1e-2, 1e-4)},
    ),
    ("ranking", "dam"): (
        Settings(
            learning_rate=1e-2,
            weight_decay=1e-3,
            batch=1024,
            dropout=0.5,
            epochs=800,
            check_every=40,
        ),
        {},
    ),
    ("ranking", "attlist"): (
        Settings(negatives=2, dropout=0.5, epochs=60, check_every=3),
        {"learning_rate": (1e-3, 1e-4, 1e-3), "hidden": (100, 50, 50), "batch": (64, 128, 256)},
    ),
    ("ranking", "gcn"): (
        _GRAPH,
        {
            "learning_rate": (1e-2, 1e-3, 1e-2),
            "regularisation": (1e-2, 1e-4, 1e-4),
            "dropout": (0.3, 0.5, 0.5),
        },
    ),
    ("ranking", "bgcn"): (
        _GRAPH,
        {
            "learning_rate": (1e-3, 1e-3, 1e-2),
            "regularisation": (1e-3, 1e-4, 1e-3),
            "dropout": (0.1, 0.0, 0.1),
            "edge_dropout": (0.0, 0.0, 0.1),
        },
    ),
    ("ranking", "crosscbr"): (
        Settings(
            width=64, weight_decay=1e-4, alpha=0.04, edge_dropout=0.2, batch=2048, patience=20
        ),
        {},
    ),
}


def settings_for(task: str, name: str, domain: str) -> Settings:
    fixed, tuned = _TABLE[task, name]
    column = DOMAINS.index(domain.lower()) if domain.lower() in DOMAINS else -1
    return replace(fixed, **{field: values[column] for field, values in tuned.items()})
