"""Times one pair beside the study's two BERT passes: `python -m benchmarks.pair_speed FILE`. Needs the `train` extra.

The two take turns, so that a busy moment slows both.
"""

import sys
from itertools import islice
from pathlib import Path
from time import perf_counter

import torch
from transformers import AutoModel, AutoTokenizer

from bot.batch import read_pairs
from model import Scorer

BERT = "google-bert/bert-base-uncased"
PAIRS, TURN = 200, 20


def study_passes():
    tokenizer = AutoTokenizer.from_pretrained(BERT)
    encoders = [AutoModel.from_pretrained(BERT) for _ in ("informational", "emotional")]

    @torch.inference_mode()
    def run(post, reply):
        inputs = tokenizer(post, reply, truncation=True, return_tensors="pt")
        return [encoder(**inputs) for encoder in encoders]

    return run


def main(path):
    pairs = [(pair.post, pair.reply) for pair in islice(read_pairs(path), PAIRS)]
    runners = {"Heard": Scorer().score, "Two BERT passes": study_passes()}
    seconds = dict.fromkeys(runners, 0.0)
    for at in range(0, len(pairs), TURN):
        for name, run in runners.items():
            run(*pairs[0])
            started = perf_counter()
            for pair in pairs[at : at + TURN]:
                run(*pair)
            seconds[name] += perf_counter() - started
    for name, total in seconds.items():
        print(f"{name}: {1000 * total / len(pairs):.1f} ms a pair")
    print(f"Heard is {seconds['Two BERT passes'] / seconds['Heard']:.1f} times faster")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
