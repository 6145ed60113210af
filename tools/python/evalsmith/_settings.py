"""From the keywords of a long call to the settings of its job, as its flags would take them."""

import json
import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ._arguments import FilePath, Run, running, source
from ._native import model_spec, shipped_models
from .model import Model

Player = Model | FilePath
"""A model, the name or path of one, or a spec such as `"model=a.esm,depth=4"`."""

Setting = str | int | float | bool | list[str]

Values = list[tuple[str, list[str]]]

RUNNING = ("game", "threads", "progress", "resume", "overwrite", "shard")
"""The keywords that say how a job runs, and not what it makes."""

RENAMED = {"start": "from", "settings": "set", "first": "engines", "second": "engines"}
"""The keywords that are not called as their settings."""

SEPARATORS = {"empties": "-", "random": "-", "sprt": ",", "clock": "+"}
"""What a flag has between the two numbers of a tuple."""


def _word(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return os.fspath(value) if isinstance(value, os.PathLike) else str(value)


def _varied(value: object) -> str:
    """One of the values of `--vary`, which a comma inside it must not split."""
    if isinstance(value, list | tuple):
        return json.dumps(value, ensure_ascii=False)
    word = _word(value)
    return f'"{word}"' if any(letter in word for letter in ",[]") else word


@dataclass
class Scratch:
    """A folder for the models of one call. The file that a model came from may have changed since."""

    folder: Path

    def file(self, model: Model | FilePath) -> str:
        if not isinstance(model, Model):
            return os.fspath(model)
        shipped = f"shipped:{model.name}"
        if model.name in shipped_models() and model.sha256 == Model(shipped).sha256:
            return shipped
        return str(model.save(self.folder / f"{model.sha256}.esm", overwrite=True))

    def spec(self, player: Player) -> str:
        if isinstance(player, str) and "=" in player and not os.path.isfile(player):
            return player
        return model_spec(self.file(player), player.name if isinstance(player, Model) else None)

    def words(self, keyword: str, value: Any) -> list[str]:
        if keyword in ("model", "start"):
            return [self.file(value)]
        if keyword in ("oracle", "first", "second"):
            return [self.spec(value)]
        if keyword in ("inputs", "learn"):
            return [os.fspath(path) for path in source(value, None).paths]
        if keyword == "settings":
            # For these types JSON is TOML too.
            return [f"{key}={json.dumps(item, ensure_ascii=False)}" for key, item in value.items()]
        if keyword == "vary":
            return [f"{key}={','.join(map(_varied, values))}" for key, values in value.items()]
        if keyword == "weights":
            return [f"{os.fspath(path)}={weight}" for path, weight in value.items()]
        if keyword in SEPARATORS and isinstance(value, tuple | list):
            return [SEPARATORS[keyword].join(map(_word, value))]
        return [_word(value)]

    def values(self, keywords: Mapping[str, Any]) -> Values:
        """A keyword that is `None` is left to its default."""
        settings = {name: value for name, value in keywords.items() if name not in (*RUNNING, "reading", "report")}
        given = {**settings, **(keywords.get("reading") or {})}
        return [
            (RENAMED.get(name, name), self.words(name, value)) for name, value in given.items() if value is not None
        ]


@contextmanager
def scratch() -> Iterator[Scratch]:
    with tempfile.TemporaryDirectory(prefix="evalsmith-") as folder:
        yield Scratch(Path(folder))


@contextmanager
def job(keywords: Mapping[str, Any]) -> Iterator[tuple[Run, Scratch]]:
    """How the call with these keywords runs, and its scratch folder."""
    with running(**{name: keywords[name] for name in RUNNING if name in keywords}) as run, scratch() as files:
        yield run, files
