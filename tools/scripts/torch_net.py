#!/usr/bin/env python3
"""Trains the net of an exported model in PyTorch for some seconds, and prints its positions a second.
Usage: torch_net.py NET.npz POSITIONS.csv THREADS [THREADS...]

The features are found beforehand and off the clock, and are few enough to stay in the cache. Both favour PyTorch.
"""

import csv
import random
import sys
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import torch  # type: ignore[import-not-found, unused-ignore]

sys.path.append(str(Path(__file__).parents[2] / "examples"))
from evaluate_npz import reversi

# As in evalsmith: a step has 16 chunks, each with 128 positions of one stage.
CHUNKS, CHUNK = 16, 128
STEPS, SECONDS = 8, 10.0
Batch = tuple[Any, Any, Any]
"""The stage of each chunk, the rows of each position, and the labels."""


def batches(model: dict[str, Any], table: Path) -> list[Batch]:
    with table.open() as lines:
        samples = list(csv.DictReader(lines))
    by_stage, chunks = defaultdict(list), []
    for sample in random.Random(1).sample(samples, len(samples)):
        cells, mover = sample["position"].split()
        contents = {"X": -1, "O": -1, "-": 0, mover: 1}
        ply, features = reversi(model, {(i % 8, i // 8): contents[cell] for i, cell in enumerate(cells)})
        stage = int(model["stage_by_ply"][ply])
        by_stage[stage].append(([int(row) for row, *_ in features], float(sample["label"]) / 16))
        if len(by_stage[stage]) == CHUNK:
            chunks.append((stage, by_stage.pop(stage)))
        if len(chunks) == STEPS * CHUNKS:
            break
    steps = [chunks[first : first + CHUNKS] for first in range(0, len(chunks) - CHUNKS + 1, CHUNKS)]
    return [
        (
            torch.tensor([stage for stage, _ in step]),
            torch.tensor([rows for _, chunk in step for rows, _ in chunk]),
            torch.tensor([label for _, chunk in step for _, label in chunk]),
        )
        for step in steps
    ]


def pace(model: dict[str, Any], steps: list[Batch]) -> float:
    (rows, width), (stages, hidden) = model["rows"].shape, model["hidden_bias"].shape
    vectors = torch.nn.EmbeddingBag(rows, width, mode="sum", sparse=True)
    torch.nn.init.normal_(vectors.weight, std=0.02)
    shapes = [(1, width), (width, hidden), (1, hidden), (hidden, 1), (1, 1)]
    layers = [torch.nn.Parameter(0.1 * torch.randn(stages, *shape)) for shape in shapes]
    optimisers = [torch.optim.SGD(vectors.parameters(), lr=0.3), torch.optim.Adam(layers, lr=0.002, fused=True)]

    def learn(batch: Batch) -> None:
        sum_bias, weights, bias, output_weights, output_bias = (layer[batch[0]] for layer in layers)
        sums = (vectors(batch[1]).view(CHUNKS, CHUNK, width) + sum_bias).relu()
        outputs = torch.baddbmm(output_bias, torch.baddbmm(bias, sums, weights).relu(), output_weights)
        torch.nn.functional.huber_loss(outputs.view(-1), batch[2], delta=0.5).backward()
        for optimiser in optimisers:
            optimiser.step()
            optimiser.zero_grad()

    learn(steps[0])
    started, taken = time.monotonic(), 0
    while time.monotonic() < started + SECONDS:
        learn(steps[taken % len(steps)])
        taken += 1
    return taken * CHUNKS * CHUNK / (time.monotonic() - started)


def main() -> None:
    model = dict(np.load(sys.argv[1]))
    steps = batches(model, Path(sys.argv[2]))
    for threads in sys.argv[3:]:
        torch.set_num_threads(int(threads))
        print(pace(model, steps))


if __name__ == "__main__":
    main()
