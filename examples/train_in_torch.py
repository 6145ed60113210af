#!/usr/bin/env python3
"""Trains a Reversi net in PyTorch on evalsmith's features, brings it back, and plays a match with it.
Usage: train_in_torch.py [GAMES...]
"""

import sys

import evalsmith
import torch

WIDTH, HIDDEN, STAGES, EPOCHS = 32, 16, 6, 2
# An output of 1 stands for a quarter of the best score.
DISCS = 16
SETTINGS: dict[str, int | list[str]] = {
    "stages": STAGES,
    "net.layers": [f"embeddings {WIDTH}", "relu", f"dense {HIDDEN} shared", "relu", "value"],
}


class Net(torch.nn.Module):  # type: ignore[misc, unused-ignore]
    """The layers of SETTINGS."""

    def __init__(self, rows: int) -> None:
        super().__init__()
        self.embeddings = torch.nn.EmbeddingBag(rows, WIDTH, mode="sum", sparse=True)
        torch.nn.init.normal_(self.embeddings.weight, std=0.01)
        self.embeddings_bias = torch.nn.Parameter(torch.full((STAGES, WIDTH), 0.1))
        self.dense = torch.nn.Linear(WIDTH, HIDDEN)
        self.value_weights = torch.nn.Parameter(0.25 * torch.randn(HIDDEN).repeat(STAGES, 1))
        self.value_bias = torch.nn.Parameter(torch.zeros(STAGES))

    def forward(self, batch: evalsmith.Batch) -> torch.Tensor:
        rows, stage = torch.from_numpy(batch.rows), torch.from_numpy(batch.stage)
        hidden = self.dense((self.embeddings(rows) + self.embeddings_bias[stage]).relu()).relu()
        return DISCS * ((hidden * self.value_weights[stage]).sum(1) + self.value_bias[stage])

    def tensors(self) -> dict[str, torch.Tensor]:
        """Each by its name in the .npz: its layer, that layer's number, and its part."""
        return {
            "embeddings1_weights": self.embeddings.weight,
            "embeddings1_bias": self.embeddings_bias,
            "dense3_weights": self.dense.weight.T,
            "dense3_bias": self.dense.bias,
            "value5_weights": self.value_weights,
            "value5_bias": self.value_bias,
        }


def fit(samples: evalsmith.Samples) -> Net:
    torch.manual_seed(1)
    net = Net(samples.rows)
    dense = [parameter for name, parameter in net.named_parameters() if name != "embeddings.weight"]
    optimisers = [torch.optim.SGD(net.embeddings.parameters(), lr=0.03), torch.optim.Adam(dense, lr=0.003)]
    for epoch in range(EPOCHS):
        for batch in samples.batches(1024, epoch=epoch):
            torch.nn.functional.huber_loss(net(batch), torch.from_numpy(batch.label), delta=8).backward()
            for optimiser in optimisers:
                optimiser.step()
                optimiser.zero_grad()
    return net


def main() -> None:
    inputs = sys.argv[1:]
    samples = evalsmith.Samples("reversi", inputs, kind="net", settings=SETTINGS)
    net = fit(samples)
    with torch.no_grad():
        errors = [net(batch) - torch.from_numpy(batch.label) for batch in samples.batches(validation=True)]
    print(f"in PyTorch: {torch.cat(errors).abs().mean():.3f} discs")

    # A short fit of our own gives the other arrays, and one to compare with.
    own = evalsmith.train("reversi", inputs, kind="net", settings=SETTINGS, epochs=1)
    weights = {name: tensor.detach().numpy() for name, tensor in net.tensors().items()}
    model = evalsmith.Model.from_arrays(own.arrays() | weights, name="torch")
    print(f"in the engine: {samples.validation_error(model):.3f} discs")
    result = evalsmith.match("reversi", model, "reversi-hand", games=100, depth=3)
    print(f"against reversi-hand: {result.score:.0%} of {result.games} games")
    model.save("torch.esm")


if __name__ == "__main__":
    main()
