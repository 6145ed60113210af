"""Models."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._arguments import FilePath, game_of, running
from ._native import Game, Position
from .errors import InputError, UsageError
from .results import SearchResult, Training, parse

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Model:
    """An evaluation function: a shipped name such as `"reversi-net"`, a model file, or an `.npz`.

    `game` chooses another size or rule than the model's own, where its weights hold there.
    """

    name: str
    """What results call it."""

    def __init__(self, name: FilePath, game: Game | str | None = None) -> None:
        self._model = _native.Model(name, None if game is None else game_of(game))
        self.name = os.fspath(name)

    @property
    def game(self) -> Game:
        return self._model.game

    @property
    def kind(self) -> Literal["tables", "net"]:
        return self._model.kind

    @property
    def sha256(self) -> str:
        """The hash of its file."""
        return self._model.sha256

    @property
    def recipe(self) -> str:
        """The recipe that it was fitted by, as TOML; empty if it was set by hand."""
        return self._model.recipe

    def evaluate(self, positions: Iterable[Position | str]) -> NDArray[np.float32]:
        """The static score of each position, for the side to move. A text is moves from the start, or a board."""
        # Imported late, so that the command line starts quickly.
        import numpy as np

        if isinstance(positions, str | Position):
            raise UsageError("evaluate takes a list of positions; write evaluate([position])")
        return np.frombuffer(self._model.evaluate(positions), np.float32)

    def search(
        self,
        position: Position | str = "",
        *,
        depth: int | None = None,
        time: int | None = None,
        nodes: int | None = None,
        multi_pv: int = 1,
        threads: int = 1,
        hash: int = 32,
    ) -> SearchResult:
        """Searches to a `depth` in plies, for a `time` in milliseconds, or for so many `nodes`.

        `variations` has the `multi_pv` best moves. `hash` is the search's memory in MiB.
        """
        if depth is None and time is None and nodes is None:
            raise UsageError("search needs a depth, a time or nodes; solve searches to the end")
        limits = SimpleNamespace(
            depth=depth, time=time, nodes=nodes, solve=False, multi_pv=multi_pv, threads=threads, hash=hash
        )
        return parse(SearchResult, self._model.search(position, limits))

    def solve(
        self, position: Position | str, *, nodes: int | None = None, threads: int | None = None, hash: int = 32
    ) -> SearchResult:
        """Finds the result of perfect play, or in Gomoku a forced win. `exact` says whether it did."""
        limits = SimpleNamespace(depth=None, time=None, nodes=nodes, solve=True, multi_pv=1, threads=threads, hash=hash)
        return parse(SearchResult, self._model.search(position, limits))

    def save(self, path: FilePath, *, overwrite: bool = False) -> Path:
        """Writes the model file. A different file of that name is kept as `NAME.1`, unless `overwrite=True`."""
        with running(threads=1, overwrite=overwrite) as how:
            self._model.save(how, path)
        return Path(path)

    def export(
        self,
        path: FilePath,
        format: Literal["npz", "c", "js", "rust", "edax"] = "npz",
        *,
        weights_file: bool = False,
        book: FilePath | None = None,
        overwrite: bool = False,
    ) -> Path:
        """Writes the weights for another program. An `.npz` comes back as `Model(path)`."""
        with running(threads=1, overwrite=overwrite) as how:
            self._model.export(how, SimpleNamespace(path=path, format=format, weights_file=weights_file, book=book))
        return Path(path)

    def arrays(self) -> dict[str, NDArray[Any]]:
        """The arrays of its `.npz`."""
        import numpy as np

        with tempfile.TemporaryDirectory() as folder, np.load(self.export(Path(folder, "model.npz"))) as arrays:
            return dict(arrays)

    @staticmethod
    def from_arrays(arrays: Mapping[str, Any], name: str = "arrays") -> Model:
        """Undoes `arrays`. Any weights among them may be floats, which are rounded to the engine's integers."""
        import numpy as np

        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "model.npz")
            np.savez(path, **arrays)
            try:
                model = Model(path)
            except InputError as error:
                raise InputError(str(error).replace(str(path), name)) from None
        model.name = name
        return model

    def bundle(
        self,
        path: FilePath,
        *,
        route: Literal["cpp", "file", "launcher"] | None = None,
        time: int | None = None,
        depth: int | None = None,
        book: FilePath | None = None,
        hash: int | None = None,
        restart: bool = False,
        overwrite: bool = False,
    ) -> Path:
        """Writes a Botzone bot: one C++ file, a Rust one for `.rs`, or the launcher's folder.

        `time` is ms a turn. A Reversi bot with no `depth` gets the shipped book, unless `book` is another or "none".
        """
        bot = SimpleNamespace(path=path, route=route, time=time, depth=depth, book=book, hash=hash, restart=restart)
        with running(threads=1, overwrite=overwrite) as how:
            self._model.bundle(how, bot)
        return Path(path)

    def __repr__(self) -> str:
        return f"<Model {self.name}: {self.kind} for {self.game.variant}>"


class TrainedModel(Model):
    """What `train` returns: the model, and in `training` how its fit went."""

    training: Training

    def __init__(self, model: _native.Model, name: str, training: Training) -> None:
        self._model = model
        self.name = name
        self.training = training
