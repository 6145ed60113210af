"""Turns game archives into an evaluation function, measures it, and ships it in an engine or a bot.

>>> import evalsmith
>>> evalsmith.Model("reversi-hand").search("d3c3b3d2e1d6d7e3", depth=2).move
'f4'
"""

from ._native import VERSION, Game, Position, Record, shipped_models
from .archive import Archive, read
from .errors import (
    ConflictError,
    Error,
    EvalsmithWarning,
    FileError,
    InputError,
    ProgramError,
    ResourceError,
    UsageError,
)
from .model import Model, TrainedModel
from .pipeline import accuracy, book, label, match, run, selfplay, sweep, train
from .results import Accuracy, Book, MatchResult, PlanResult, SearchResult, SweepResult, Training, Written
from .samples import Batch, Samples

__version__: str = VERSION

__all__ = [
    "Accuracy",
    "Archive",
    "Batch",
    "Book",
    "ConflictError",
    "Error",
    "EvalsmithWarning",
    "FileError",
    "Game",
    "InputError",
    "MatchResult",
    "Model",
    "PlanResult",
    "Position",
    "ProgramError",
    "Record",
    "ResourceError",
    "Samples",
    "SearchResult",
    "SweepResult",
    "TrainedModel",
    "Training",
    "UsageError",
    "Written",
    "accuracy",
    "book",
    "label",
    "match",
    "read",
    "run",
    "selfplay",
    "shipped_models",
    "sweep",
    "train",
]
