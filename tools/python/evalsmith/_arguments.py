"""Arguments, in the shapes that the native part reads."""

import os
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypedDict

from ._native import Game
from .errors import EvalsmithWarning

if TYPE_CHECKING:
    from tqdm import tqdm

FilePath = str | os.PathLike[str]
Inputs = FilePath | Iterable[FilePath]


class Reading(TypedDict, total=False):
    """How archives are read: the flags of the same names."""

    format: str
    encoding: str
    trust_from: int
    strict: bool
    keep_going: bool


@dataclass
class Source:
    paths: list[FilePath]
    format: str | None = None
    encoding: str | None = None
    trust_from: int | None = None
    strict: bool = False
    keep_going: bool = False


def source(inputs: Inputs, reading: Reading | None) -> Source:
    return Source([inputs] if isinstance(inputs, str | os.PathLike) else list(inputs), **(reading or {}))


def game_of(game: Game | str) -> Game:
    return game if isinstance(game, Game) else Game(game)


def warn(text: str) -> None:
    warnings.warn(text, EvalsmithWarning, stacklevel=4)


class Listener:
    """Shows the news of a long call as one progress bar, and issues its warnings."""

    def __init__(self, progress: bool) -> None:
        self.shows_progress = progress
        self.bar: tqdm[Any] | None = None

    def __call__(self, kind: str, text: str, number: int | None) -> None:
        if kind == "warning":
            warn(text)
        elif kind == "task" and self.shows_progress:
            # Imported late, so that the command line starts quickly.
            from tqdm.auto import tqdm

            self.close()
            self.bar = tqdm(desc=text, total=number, unit="", unit_scale=True, leave=False, delay=0.5)
        elif kind == "steps" and self.bar is not None:
            self.bar.update((number or 0) - self.bar.n)
        elif self.bar is not None:
            self.bar.set_postfix_str(text, refresh=False)

    def close(self) -> None:
        if self.bar is not None:
            self.bar.close()


@dataclass
class Run:
    """How a long call runs."""

    game: Game | str | None
    threads: int | None
    resume: bool
    overwrite: bool
    shard: tuple[int, int] | None
    listener: Listener


@contextmanager
def running(
    game: Game | str | None = None,
    *,
    threads: int | None = None,
    progress: bool = False,
    resume: bool = False,
    overwrite: bool = False,
    shard: tuple[int, int] | None = None,
) -> Iterator[Run]:
    run = Run(game, threads, resume, overwrite, shard, Listener(progress))
    try:
        yield run
    finally:
        run.listener.close()
