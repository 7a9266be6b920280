"""Train the detection weights that ship with goeswith, on training splits only.

goeswith data get bundlerec_generation
python scripts/train_detection.py FOLDER_OF_DOMAINS
"""

import argparse
import json
from pathlib import Path

from goeswith import detection
from goeswith.detection.weights import shipped_file
from goeswith.evaluation import Generation, Plan
from goeswith.evaluation.generation import is_generation
from goeswith.signals import Signals
from goeswith.text import open_encoder
from goeswith.text.encoders import DEFAULT, LEXICAL

DECIMALS = 4


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the shipped detection weights.")
    parser.add_argument("data", type=Path, help="the folder that holds the three domains")
    domains = sorted(filter(is_generation, parser.parse_args().data.glob("*")))
    if not domains:
        parser.error("that folder holds no domain with a train.jsonl")
    shops = [Generation(domain).split(Plan(task="detection")).shop for domain in domains]
    for encoder in (DEFAULT, LEXICAL):
        weights = detection.train_weights([Signals(shop, open_encoder(encoder)) for shop in shops])
        text = json.dumps(
            weights.state(), default=lambda a: a.astype(float).round(DECIMALS).tolist()
        )
        file = Path(detection.__file__).parent / "shipped" / shipped_file(encoder)
        file.write_text(text + "\n", encoding="utf-8")
        print(f"Wrote {file}")


if __name__ == "__main__":
    main()
