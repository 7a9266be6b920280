"""Train the detection weights that ship with goeswith, on training splits only.

goeswith data get bundlerec_generation
python scripts/train_detection.py FOLDER_OF_DOMAINS
"""

import argparse
from pathlib import Path

import numpy as np

from goeswith import detection
from goeswith.detection.weights import ANY_ENCODER, SHIPPED
from goeswith.evaluation import Generation, Plan
from goeswith.evaluation.generation import is_generation
from goeswith.signals import Signals
from goeswith.text import open_encoder

SHIPPED_FOLDER = Path(detection.__file__).parent / "shipped"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds the three domains")
    domains = sorted(filter(is_generation, parser.parse_args().data.iterdir()))
    if not domains:
        parser.error("no domain with a train.jsonl is in that folder")
    shops = [Generation(domain).split(Plan(task="detection")).shop for domain in domains]
    for name in SHIPPED:
        encoder = open_encoder("minilm" if name == ANY_ENCODER else name)
        signals = [Signals(shop, encoder) for shop in shops]
        # Only MiniLM's coordinates mean something in a shop that sells other things.
        weights = detection.train_weights(signals, any_encoder=name != "minilm")
        np.savez_compressed(SHIPPED_FOLDER / f"{name}.npz", **weights.state())
        print(f"Wrote {SHIPPED_FOLDER / name}.npz")


if __name__ == "__main__":
    main()
