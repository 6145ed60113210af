"""Reading games."""

from collections.abc import Iterator
from contextlib import closing

from . import _native
from ._arguments import Inputs, Listener, Reading, game_of, source, warn
from ._native import Game, Record


class Archive:
    """The games of some inputs. Each loop over it reads them again, a few at a time."""

    def __init__(self, inputs: Inputs, game: Game | str | None, reading: Reading | None) -> None:
        self._source = source(inputs, reading)
        self._game = None if game is None else game_of(game)
        with closing(Listener(progress=True)) as listener:
            _native.check_source(self._source, listener)

    def __iter__(self) -> Iterator[Record]:
        return _native.Records(self._source, self._game, warn)


def read(inputs: Inputs, game: Game | str | None = None, *, reading: Reading | None = None) -> Archive:
    """The games of files, folders, wildcards or public archives, in any format.

    Without `game`, the files say which it is. A record that cannot be read is skipped with a warning.
    """
    return Archive(inputs, game, reading)
