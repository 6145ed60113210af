"""Models as files, which is how players and recipes name them."""

import json
import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ._arguments import FilePath
from ._native import shipped_models
from .model import Model

Player = Model | FilePath
"""A model, the name or path of one, or a spec such as `"model=a.esm,depth=4"`."""

Setting = str | int | float | bool | list[str]


@dataclass
class Spec:
    spec: str
    model: str | None = None
    name: str | None = None


@dataclass
class RecipeChoice:
    recipe: FilePath | None
    kind: Literal["tables", "net"] | None
    start: str | None
    epochs: int | None
    settings: list[str]


@dataclass
class Scratch:
    """A folder for the models of one call. The file that a model came from may have changed since."""

    folder: Path

    def file(self, model: Model | FilePath) -> str:
        if not isinstance(model, Model):
            return os.fspath(model)
        if model.name in shipped_models() and model.sha256 == Model(model.name).sha256:
            return model.name
        return str(model.save(self.folder / f"{model.sha256}.esm"))

    def spec(self, player: Player) -> Spec:
        if isinstance(player, str) and "=" in player and not os.path.isfile(player):
            return Spec(player)
        return Spec("", self.file(player), player.name if isinstance(player, Model) else None)

    def recipe(
        self,
        recipe: FilePath | None,
        kind: Literal["tables", "net"] | None,
        start: Model | FilePath | None,
        epochs: int | None,
        settings: Mapping[str, Setting] | None,
    ) -> RecipeChoice:
        # For these types JSON is TOML too.
        assignments = [f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in (settings or {}).items()]
        return RecipeChoice(recipe, kind, None if start is None else self.file(start), epochs, assignments)


@contextmanager
def scratch() -> Iterator[Scratch]:
    with tempfile.TemporaryDirectory(prefix="evalsmith-") as folder:
        yield Scratch(Path(folder))
