"""What the long calls return. The fields are the keys of the command line's JSON.

They are dataclasses, so `pandas.DataFrame(result.by_stage)` or `pandas.DataFrame([result])` makes a table.
"""

import dataclasses
import json
import types
import typing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeVar

T = TypeVar("T")


def _convert(kind: Any, value: Any) -> Any:
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if value is None:
        return None
    if origin in (types.UnionType, typing.Union):
        return _convert(arguments[0], value)
    if origin is list:
        return [_convert(arguments[0], item) for item in value]
    if origin is tuple:
        return tuple(value)
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        hints = typing.get_type_hints(kind)
        return kind(**{name: _convert(hint, value[name]) for name, hint in hints.items() if name in value})
    return value


def parse(kind: type[T], text: str) -> T:
    """The result that the native part gave as JSON."""
    result: T = _convert(kind, json.loads(text))
    return result


@dataclass(frozen=True)
class Variation:
    """One of the best moves of a position."""

    move: str
    score: float
    exact: bool
    line: list[str]


@dataclass(frozen=True)
class SearchResult:
    """What a search found. The score is for the side to move, and `move` is `None` once the game is over."""

    move: str | None
    score: float
    line: list[str]
    """The principal variation, which begins with `move`."""
    depth: int
    exact: bool
    """Whether `score` is proven to be the result of perfect play."""
    nodes: int
    seconds: float
    variations: list[Variation] = field(default_factory=list)


@dataclass(frozen=True)
class Epoch:
    """One pass over the data."""

    number: int
    training_error: float
    validation_error: float | None


@dataclass(frozen=True)
class StageFit:
    """How one stage of the game was fitted."""

    stage: int
    plies: tuple[int, int]
    positions: int
    validation_positions: int
    validation_error: float | None


@dataclass(frozen=True)
class InputCounts:
    """What one input gave."""

    name: str
    formats: list[str]
    sha256: str
    games: int
    duplicates: int
    rejected: int
    positions: int


@dataclass(frozen=True)
class Suggestion:
    """A command to run next, and why."""

    purpose: str
    command: str


@dataclass(frozen=True)
class Advice:
    """What keeps a model from being more accurate. `limit` is `None` if the fit's figures do not say."""

    limit: Literal["data", "epochs", "model"] | None
    text: str
    sweep: Suggestion | None


@dataclass(frozen=True)
class Training:
    """How a fit went. An error is a mean absolute one in Reversi, and a log loss in the other games."""

    games: int
    rejected: int
    positions: int
    opening_positions: int
    """Further training positions, which were added where the inputs are thin or narrow."""
    validation_positions: int
    validation_error: float | None
    training_error: float | None
    advice: Advice | None
    best_epoch: int
    positions_per_second: float
    epochs: list[Epoch]
    by_stage: list[StageFit]
    inputs: list[InputCounts]
    warnings: list[str]


@dataclass(frozen=True)
class Interval:
    """A mean, and half the width of its 95% interval."""

    mean: float
    margin: float | None


@dataclass(frozen=True)
class Comparison:
    """A player's errors less those of the first player, position by position."""

    mae: Interval | None = None
    log_loss: Interval | None = None
    discs_lost: Interval | None = None


@dataclass(frozen=True)
class StageError:
    """The error in one part of the game."""

    empties: tuple[int, int]
    positions: int
    mae: float
    rmse: float


@dataclass(frozen=True, kw_only=True)
class Errors:
    """How far a player is from the reference."""

    positions: int
    mae: float
    mae_margin: float | None = None
    rmse: float
    bias: float
    log_loss: float | None = None
    sign_agreement: float | None = None
    move_agreement: float | None = None
    best_move_rate: float | None = None
    discs_lost: float | None = None
    by_stage: list[StageError]


@dataclass(frozen=True, kw_only=True)
class ModelAccuracy(Errors):
    """The errors of one player."""

    name: str
    description: str
    judged_by_own_search: bool
    less_first: Comparison | None


@dataclass(frozen=True, kw_only=True)
class Accuracy(Errors):
    """The errors of the first player, and in `models` those of each."""

    reference: str
    models: list[ModelAccuracy]
    warnings: list[str]


@dataclass(frozen=True)
class Estimate:
    """The first player's strength, from a part of a match's games."""

    games: int
    score: float
    elo: float
    elo_low: float
    elo_high: float


@dataclass(frozen=True)
class MatchResult:
    """A match's figures, for the first player. The Elo and its 95% interval leave out repeated games."""

    engines: tuple[str, str]
    games: int
    distinct_games: int
    wins: int
    draws: int
    losses: int
    score: float
    elo: float
    elo_low: float
    elo_high: float
    faults: int
    faults_by_engine: tuple[int, int]
    fault_reasons: list[str]
    without_forfeits: Estimate | None
    milliseconds_a_move: tuple[float | None, float | None]
    slowest_milliseconds: tuple[float | None, float | None]
    warnings: list[str]
    llr: float | None = None
    verdict: Literal["h0", "h1", "undecided"] | None = None


@dataclass(frozen=True)
class Written:
    """An archive that was written. It can be given wherever a path is taken."""

    path: Path
    games: int
    labels: int | None = None
    """The positions that `label` gave a score."""

    def __fspath__(self) -> str:
        return str(self.path)


@dataclass(frozen=True)
class Book:
    """An opening book that was written. It can be given wherever a path is taken."""

    path: Path
    positions: int

    def __fspath__(self) -> str:
        return str(self.path)


@dataclass(frozen=True)
class PlanStep:
    """A step of a plan that is done. It has no `seconds` if an earlier call did it."""

    name: str
    job: str
    scale: float
    seconds: float | None


@dataclass(frozen=True)
class ShippedComparison:
    """How a plan's model does against the shipped one."""

    shipped: str
    error: float | None
    shipped_error: float | None
    match: MatchResult


@dataclass(frozen=True)
class PlanResult:
    """A finished run of a plan. `model` and `book` are the paths of what it makes."""

    model: str | None
    book: str | None
    steps: list[PlanStep]
    scale: float
    core_hours: float
    comparison: ShippedComparison | None


@dataclass(frozen=True)
class SweepRow:
    """One variant of a sweep. `model` is a path, and the Elo is against the first variant."""

    name: str
    settings: dict[str, str]
    model: str
    error: float | None
    error_margin: float | None
    built_in_error: float | None
    bytes: int
    nodes_per_second: float
    games: int
    elo: float | None
    elo_low: float | None
    elo_high: float | None


@dataclass(frozen=True)
class SweepResult:
    """A finished sweep. `best` is the place of the row to choose, or `None` if the variants cannot be told apart."""

    verdict: str
    best: int | None
    next: Suggestion
    rows: list[SweepRow]
    method: str
