import json
import subprocess
import sys

import evalsmith
import pytest


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def games(tmp_path_factory):
    path = tmp_path_factory.mktemp("games") / "games.txt"
    return evalsmith.selfplay("reversi", games=400, depth=1, exact=6, out=path, progress=False).path


@pytest.fixture(scope="session")
def command():
    def run(*words, check=True):
        done = subprocess.run(
            [sys.executable, "-m", "evalsmith", *map(str, words), "--json"], capture_output=True, text=True, check=check
        )
        return json.loads(done.stdout) if check else done

    return run
