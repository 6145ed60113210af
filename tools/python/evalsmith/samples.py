"""Features and labels in batches, for a training loop of your own."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from . import _native
from ._arguments import FilePath, Inputs, Reading
from ._native import Game
from ._settings import Setting, job
from .model import Model

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True)
class Batch:
    """Some positions, with a line of each array for each. `torch.from_numpy` takes the arrays as they are."""

    rows: NDArray[np.int32]
    """The indices of the features: the rows of the weights that apply."""
    values: NDArray[np.float32]
    """What each row is multiplied by: always 1 in Reversi, and 0 where a shorter list is padded."""
    stage: NDArray[np.int64]
    ply: NDArray[np.int64]
    label: NDArray[np.float32]
    """The score for the side to move."""
    weight: NDArray[np.float32]
    """The weight of the position's input."""

    def __len__(self) -> int:
        return len(self.label)


class Samples:
    """The positions that `train` would fit with the same arguments: labelled, without duplicates, and split.

    They are read once and held packed. Beyond `memory` MiB they go to a temporary file.
    """

    rows: int
    """The number of features, which an embedding needs a row for."""
    stages: int
    plies: int

    def __init__(
        self,
        game: Game | str,
        inputs: Inputs = (),
        *,
        recipe: FilePath | None = None,
        kind: Literal["tables", "net"] | None = None,
        settings: Mapping[str, Setting] | None = None,
        memory: int | None = None,
        reading: Reading | None = None,
        seed: int | None = None,
        threads: int | None = None,
        progress: bool = True,
    ) -> None:
        keywords = {name: value for name, value in locals().items() if name != "self"}
        with job(keywords) as (how, files):
            self._samples = _native.Samples(how, files.values({**keywords, "out": files.folder / "samples"}))
        self.rows, self.stages, self.plies = self._samples.dimensions()

    def __len__(self) -> int:
        """The number of training positions, with those that are added where the inputs are thin."""
        return self._samples.positions(False)

    def batches(self, size: int = 4096, *, epoch: int = 0, validation: bool = False) -> Iterator[Batch]:
        """Each training position once, or each validation position, in an order that `epoch` decides."""
        import numpy as np

        def batch(arrays: list[bytearray]) -> Batch:
            rows, values, stage, ply, label, weight = arrays
            labels = np.frombuffer(label, np.float32)
            return Batch(
                np.frombuffer(rows, np.int32).reshape(len(labels), -1),
                np.frombuffer(values, np.float32).reshape(len(labels), -1),
                np.frombuffer(stage, np.int64),
                np.frombuffer(ply, np.int64),
                labels,
                np.frombuffer(weight, np.float32),
            )

        return map(batch, self._samples.batches(size, epoch, validation))

    def validation_error(self, model: Model) -> float | None:
        """A model's mean absolute error on the validation positions, or in a game of odds its log loss."""
        return self._samples.validation_error(model._model)

    def __repr__(self) -> str:
        return f"<Samples: {len(self):,} for training and {self._samples.positions(True):,} for validation>"
