"""The long calls. Their arguments are the flags of the commands of the same names.

Each shows a progress bar unless `progress=False`, lets other threads run, and ends at Ctrl-C. `threads` is all cores
unless it is given.
"""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Literal

from . import _native
from ._arguments import FilePath, Inputs, Reading, running, source
from ._files import Player, Setting, scratch
from ._native import Game
from .errors import UsageError
from .model import Model, TrainedModel
from .results import Accuracy, MatchResult, Training, Written, parse


def train(
    game: Game | str,
    inputs: Inputs = (),
    *,
    recipe: FilePath | None = None,
    kind: Literal["tables", "net"] | None = None,
    start: Model | FilePath | None = None,
    epochs: int | None = None,
    settings: Mapping[str, Setting] | None = None,
    out: FilePath | None = None,
    report: FilePath | None = None,
    resume: bool = False,
    memory: int = 768,
    reading: Reading | None = None,
    seed: int = 1,
    threads: int | None = None,
    progress: bool = True,
) -> TrainedModel:
    """Fits a model on `inputs`, or else on the recipe's, or else on the built-in games.

    `start` is `--from`, and `settings` is `--set`, as in `{"net.width": 32}`. With `out` the model is saved there,
    and a checkpoint beside it lets an interrupted run `resume`.
    """
    if resume and out is None:
        raise UsageError("resume needs out, beside which the checkpoint is")
    with running(game, seed, threads, progress) as run, scratch() as files:
        choice = files.recipe(recipe, kind, start, epochs, settings)
        path = files.folder / "trained.esm" if out is None else out
        model, result = _native.train(run, source(inputs, reading), choice, path, report, resume, memory)
        return TrainedModel(model, "trained" if out is None else os.fspath(out), parse(Training, result))


def accuracy(
    game: Game | str,
    inputs: Inputs = (),
    *,
    models: Player | Sequence[Player] = (),
    oracle: Player | None = None,
    depth: int = 0,
    nodes: int | None = None,
    empties: tuple[int, int] | None = None,
    positions: int | None = None,
    csv: FilePath | None = None,
    report: FilePath | None = None,
    reading: Reading | None = None,
    seed: int = 1,
    threads: int | None = None,
    progress: bool = True,
) -> Accuracy:
    """Measures models or players against exact scores or deep searches; by default on the built-in set."""
    players = [models] if isinstance(models, Model | str | os.PathLike) else models
    with running(game, seed, threads, progress) as run, scratch() as files:
        options = SimpleNamespace(
            players=[files.spec(player) for player in players],
            oracle=None if oracle is None else files.spec(oracle),
            depth=depth,
            nodes=nodes,
            empties=empties,
            positions=positions,
            csv=csv,
            report=report,
        )
        return parse(Accuracy, _native.accuracy(run, source(inputs, reading), options))


def match(
    game: Game | str,
    first: Player,
    second: Player,
    *,
    games: int,
    depth: int | None = None,
    nodes: int | None = None,
    time: int | None = None,
    openings: FilePath | None = None,
    sprt: tuple[float, float] | None = None,
    out: FilePath | None = None,
    report: FilePath | None = None,
    resume: bool = False,
    seed: int = 1,
    threads: int | None = None,
    progress: bool = True,
) -> MatchResult:
    """Plays pairs of games with the colours swapped, and gives the Elo of `first`.

    `depth`, `nodes` and `time`, in milliseconds a move, are for a player whose spec has no limit of its own.
    """
    with running(game, seed, threads, progress) as run, scratch() as files:
        options = SimpleNamespace(
            players=[files.spec(first), files.spec(second)],
            games=games,
            depth=depth,
            nodes=nodes,
            time=time,
            openings=openings,
            sprt=sprt,
            out=out,
            report=report,
            resume=resume,
        )
        return parse(MatchResult, _native.play_match(run, options))


def selfplay(
    game: Game | str,
    *,
    games: int,
    out: FilePath,
    model: Model | FilePath | None = None,
    depth: int | None = None,
    nodes: int | None = None,
    exact: int | None = None,
    until: int | None = None,
    openings: FilePath | None = None,
    resume: bool = False,
    seed: int = 1,
    threads: int | None = None,
    progress: bool = True,
) -> Written:
    """Writes an archive of the engine's games against itself, with its scores as labels."""
    with running(game, seed, threads, progress) as run, scratch() as files:
        options = SimpleNamespace(
            model=None if model is None else files.file(model),
            games=games,
            out=out,
            depth=depth,
            nodes=nodes,
            exact=exact,
            until=until,
            openings=openings,
            resume=resume,
        )
        return Written(Path(out), _native.selfplay(run, options))


def label(
    game: Game | str,
    inputs: Inputs,
    *,
    out: FilePath,
    oracle: Player | None = None,
    depth: int | None = None,
    nodes: int | None = None,
    empties: tuple[int, int] | None = None,
    share: float = 1.0,
    resume: bool = False,
    reading: Reading | None = None,
    seed: int = 1,
    threads: int | None = None,
    progress: bool = True,
) -> Written:
    """Writes the games again, with the scores of deep searches and exact solves in place of their results."""
    with running(game, seed, threads, progress) as run, scratch() as files:
        options = SimpleNamespace(
            out=out,
            oracle=None if oracle is None else files.spec(oracle),
            depth=depth,
            nodes=nodes,
            empties=empties,
            share=share,
            resume=resume,
        )
        return Written(Path(out), *_native.label(run, source(inputs, reading), options))
