"""The long calls. Their arguments are the flags of the commands of the same names, and `None` is a flag's default.

Each shows a progress bar unless `progress=False`, lets other threads run, and ends at Ctrl-C. `threads` is all cores
unless it is given. A different file that has an output's name is kept as `NAME.1`, unless `overwrite=True`.
"""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Literal

from . import _native
from ._arguments import FilePath, Inputs, Reading, running, source
from ._native import Game
from ._settings import Player, Setting, job, scratch
from .errors import UsageError
from .model import Model, TrainedModel
from .results import Accuracy, Book, MatchResult, PlanResult, SweepResult, Training, Written, parse


def _run(kind: str, keywords: Mapping[str, Any]) -> str:
    with job(keywords) as (how, files):
        return _native.run_job(how, kind, files.values(keywords), keywords.get("report"))


def train(
    game: Game | str,
    inputs: Inputs = (),
    *,
    weights: Mapping[FilePath, float] | None = None,
    recipe: FilePath | None = None,
    kind: Literal["tables", "net"] | None = None,
    start: Model | FilePath | None = None,
    epochs: int | None = None,
    settings: Mapping[str, Setting] | None = None,
    selfplay: int | None = None,
    off_path: int | None = None,
    out: FilePath | None = None,
    report: FilePath | None = None,
    memory: int | None = None,
    reading: Reading | None = None,
    seed: int | None = None,
    resume: bool = False,
    overwrite: bool = False,
    threads: int | None = None,
    progress: bool = True,
) -> TrainedModel:
    """Fits a model on `inputs`, or else on the recipe's, or else on the built-in games.

    `start` is `--from`, and `settings` is `--set`, as in `{"net.width": 32}`. With `out` the model is saved there,
    and a checkpoint beside it lets an interrupted run `resume`.
    """
    keywords = dict(locals())
    if resume and out is None:
        raise UsageError("resume needs out, beside which the checkpoint is")
    with job(keywords) as (how, files):
        keywords["out"] = files.folder / "trained.esm" if out is None else out
        model, result = _native.train(how, files.values(keywords), report, out is not None)
        return TrainedModel(model, "trained" if out is None else os.fspath(out), parse(Training, result))


def sweep(
    game: Game | str,
    inputs: Inputs = (),
    *,
    vary: Mapping[str, Sequence[Setting | FilePath]],
    weights: Mapping[FilePath, float] | None = None,
    recipe: FilePath | None = None,
    kind: Literal["tables", "net"] | None = None,
    start: FilePath | None = None,
    epochs: int | None = None,
    settings: Mapping[str, Setting] | None = None,
    games: int | None = None,
    time: int | None = None,
    nodes: int | None = None,
    dir: FilePath | None = None,
    report: FilePath | None = None,
    reading: Reading | None = None,
    seed: int | None = None,
    overwrite: bool = False,
    threads: int | None = None,
    progress: bool = True,
) -> SweepResult:
    """Fits a model for each combination of the values in `vary`, such as `{"data": [0.5, 1]}`, and compares them.

    It goes on where its folder is.
    """
    keywords = dict(locals())
    with job(keywords) as (how, files):
        return parse(SweepResult, _native.sweep(how, files.values(keywords), report))


def accuracy(
    game: Game | str,
    inputs: Inputs = (),
    *,
    models: Player | Sequence[Player] = (),
    oracle: Player | None = None,
    file_scores: bool = False,
    depth: int = 0,
    nodes: int | None = None,
    empties: tuple[int, int] | None = None,
    positions: int | None = None,
    csv: FilePath | None = None,
    report: FilePath | None = None,
    reading: Reading | None = None,
    seed: int = 1,
    overwrite: bool = False,
    threads: int | None = None,
    progress: bool = True,
) -> Accuracy:
    """Measures models or players against exact scores or deep searches; by default on the built-in set."""
    players = [models] if isinstance(models, Model | str | os.PathLike) else models
    with running(game, threads=threads, progress=progress, overwrite=overwrite) as how, scratch() as files:
        options = SimpleNamespace(
            players=[files.spec(player) for player in players],
            oracle=None if oracle is None else files.spec(oracle),
            depth=depth,
            nodes=nodes,
            empties=empties,
            positions=positions,
            csv=csv,
            report=report,
            seed=seed,
            file_scores=file_scores,
        )
        return parse(Accuracy, _native.accuracy(how, source(inputs, reading), options))


def match(
    game: Game | str,
    first: Player,
    second: Player,
    *,
    games: int,
    depth: int | None = None,
    nodes: int | None = None,
    time: int | None = None,
    clock: int | tuple[int, int] | None = None,
    limits: Literal["botzone"] | None = None,
    openings: FilePath | None = None,
    encoding: str | None = None,
    sprt: tuple[float, float] | None = None,
    out: FilePath | None = None,
    report: FilePath | None = None,
    seed: int | None = None,
    shard: tuple[int, int] | None = None,
    resume: bool = False,
    overwrite: bool = False,
    threads: int | None = None,
    progress: bool = True,
) -> MatchResult:
    """Plays pairs of games with the colours swapped, and gives the Elo of `first`.

    `depth`, `nodes`, `time` and `clock`, in milliseconds, are for a player whose spec has no limit of its own.
    """
    return parse(MatchResult, _run("match", locals()))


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
    random: int | tuple[int, int] | None = None,
    openings: FilePath | None = None,
    encoding: str | None = None,
    precision: float | None = None,
    seed: int | None = None,
    shard: tuple[int, int] | None = None,
    resume: bool = False,
    overwrite: bool = False,
    threads: int | None = None,
    progress: bool = True,
) -> Written:
    """Writes an archive of the engine's games against itself, with its scores as labels."""
    result = json.loads(_run("selfplay", locals()))
    return Written(Path(out), result["games"])


def label(
    game: Game | str,
    inputs: Inputs = (),
    *,
    out: FilePath,
    oracle: Player | None = None,
    depth: int | None = None,
    nodes: int | None = None,
    empties: int | tuple[int, int] | None = None,
    share: float | None = None,
    off_path: int | None = None,
    keep_moves: bool = False,
    candidates: int | None = None,
    greedy: float | None = None,
    likely: float | None = None,
    model: Model | FilePath | None = None,
    opening: int | None = None,
    reading: Reading | None = None,
    seed: int | None = None,
    shard: tuple[int, int] | None = None,
    resume: bool = False,
    overwrite: bool = False,
    threads: int | None = None,
    progress: bool = True,
) -> Written:
    """Writes the games again, with the scores of deep searches and exact solves in place of their results."""
    result = json.loads(_run("label", locals()))
    return Written(Path(out), result["games"], result["positions"])


def book(
    game: Game | str,
    inputs: Inputs = (),
    *,
    out: FilePath,
    start: FilePath | None = None,
    learn: Inputs = (),
    grow: int | None = None,
    drop_out: float | None = None,
    wide: int | None = None,
    plies: int | None = None,
    min_games: int | None = None,
    positions: int | None = None,
    oracle: Player | None = None,
    depth: int | None = None,
    nodes: int | None = None,
    reading: Reading | None = None,
    resume: bool = False,
    overwrite: bool = False,
    threads: int | None = None,
    progress: bool = True,
) -> Book:
    """Builds an opening book: from the book `start`, the commonest positions of `inputs`, lost games, and search."""
    result = json.loads(_run("book", locals()))
    return Book(Path(out), result["positions"])


def run(
    plan: FilePath,
    *,
    dir: FilePath | None = None,
    scale: float | None = None,
    hours: float | None = None,
    overwrite: bool = False,
    threads: int | None = None,
    progress: bool = True,
) -> PlanResult:
    """Runs a shipped plan or a plan file, and goes on where its folder is."""
    with running(threads=threads, progress=progress, overwrite=overwrite) as how:
        return parse(PlanResult, _native.run_plan(how, plan, dir, scale, hours))
