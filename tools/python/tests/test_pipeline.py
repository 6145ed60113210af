import os
import signal
import threading
from pathlib import Path

import evalsmith
import pandas
import pytest

pytestmark = pytest.mark.filterwarnings("ignore::evalsmith.EvalsmithWarning")


@pytest.mark.parametrize("kind", ["tables", "net"])
def test_the_same_inputs_and_seed_give_the_file_of_the_command_line(kind, games, command):
    model = evalsmith.train("reversi", [games], kind=kind, epochs=2, seed=7, settings={"pruning.positions": 50})
    flags = ["--kind", kind, "--epochs", 2, "--seed", 7, "--set", "pruning.positions=50"]
    expected = command("train", "reversi", games, *flags, "--out", "theirs.esm")
    assert model.save("ours.esm").read_bytes() == Path("theirs.esm").read_bytes()
    assert model.training.validation_error == expected["validation_error"]
    assert pandas.DataFrame(model.training.by_stage)["positions"].sum() == expected["positions"]


def test_results_have_the_figures_of_the_command_line_and_go_into_pandas(command):
    result = evalsmith.match("reversi", evalsmith.Model("reversi-tables"), "reversi-hand", games=10, depth=2)
    players = ["--engine", "model=reversi-tables", "--engine", "model=reversi-hand"]
    expected = command("match", "reversi", *players, "--games", 10, "--depth", 2)
    table = pandas.DataFrame([result])
    assert (table["wins"][0], table["elo"][0]) == (expected["wins"], expected["elo"])
    errors = evalsmith.accuracy("reversi", models=["reversi-tables", "reversi-hand"], positions=300)
    table = pandas.DataFrame(errors.models).set_index("name")
    assert table["mae"]["reversi-hand"] > table["mae"]["reversi-tables"]
    assert errors.mae == command("accuracy", "reversi", "--model", "reversi-tables", "--positions", 300)["mae"]


def test_labels_are_exact_near_the_end(games):
    written = evalsmith.label("reversi", games, out="labelled.txt", empties=(8, 8), share=0.1)
    model = evalsmith.Model("reversi-tables")
    pairs = [pair for game in evalsmith.read(written) for pair in zip(game.positions, game.scores, strict=True)]
    labelled = [(position, score) for position, score in pairs if position.ply == 52 and score is not None]
    assert len(labelled) > 10
    assert all(model.solve(position, threads=1, hash=1).score == score for position, score in labelled)


def test_no_output_replaces_an_input(games):
    before = games.read_bytes()
    with pytest.raises(evalsmith.ConflictError):
        evalsmith.train("reversi", games, out=games)
    assert games.read_bytes() == before


@pytest.mark.parametrize(
    "call",
    [
        lambda: evalsmith.train("reversi", epochs=100_000, settings={"fit.patience": 100_000}),
        lambda: evalsmith.selfplay("reversi", games=10**6, depth=20, out="games.txt"),
        lambda: evalsmith.match("reversi", "depth=40", "depth=40", games=100),
        lambda: evalsmith.accuracy("reversi", oracle="depth=40", models="depth=40"),
        lambda: evalsmith.Model("reversi-tables").solve(""),
    ],
)
def test_another_thread_runs_during_a_long_call_and_its_ctrl_c_ends_it(call):
    # The timer is Python code, so it fires only if the call has given up the GIL.
    threading.Timer(1, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        call()


def test_progress_is_shown_unless_it_is_turned_off(capsys):
    def run(progress):
        evalsmith.match("reversi", "time=20", "time=20", games=4, threads=1, progress=progress)
        return capsys.readouterr().err

    assert "%|" in run(True)
    assert run(False) == ""
