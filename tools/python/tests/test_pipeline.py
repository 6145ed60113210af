import inspect
import os
import signal
import threading
from pathlib import Path

import evalsmith
import pandas
import pytest
from evalsmith import _native
from evalsmith._arguments import Reading
from evalsmith._settings import RENAMED, RUNNING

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


@pytest.mark.parametrize("job", ["selfplay", "label", "train", "sweep", "match", "book"])
def test_a_call_takes_every_setting_of_its_job(job):
    keywords = set(inspect.signature(getattr(evalsmith, job)).parameters)
    if "reading" in keywords:
        keywords |= set(Reading.__annotations__)
    named = {RENAMED.get(keyword, keyword) for keyword in keywords}
    settings = set(_native.setting_names(job))
    assert settings
    assert named - {*RUNNING, "reading", "report"} == settings


def test_positions_off_the_path_and_a_fit_on_them_are_those_of_the_command_line(games, command):
    evalsmith.label("reversi", games, out="ours.txt", oracle="depth=1", off_path=2, candidates=2, empties=(20, 40))
    flags = ["--oracle", "depth=1", "--off-path", 2, "--candidates", 2, "--empties", "20-40"]
    command("label", "reversi", games, *flags, "--out", "theirs.txt")
    assert Path("ours.txt").read_bytes() == Path("theirs.txt").read_bytes()
    settings = {"pruning.positions": 0, "fit.built_in": False}
    evalsmith.train("reversi", games, selfplay=20, off_path=1, epochs=1, settings=settings, out="model.esm")
    # A model records its data's names, which follow its own.
    ours = Path("model.esm").read_bytes()
    for made in list(Path().glob("model.*")):
        made.unlink()
    flags = ["--selfplay", 20, "--off-path", 1, "--epochs", 1, "--set", "pruning.positions=0"]
    command("train", "reversi", games, *flags, "--set", "fit.built_in=false", "--out", "model.esm")
    assert ours == Path("model.esm").read_bytes()


def test_a_wrong_setting_is_named_as_its_keyword():
    with pytest.raises(evalsmith.UsageError, match='off_path is "0"'):
        evalsmith.label("reversi", "games.txt", out="out.txt", off_path=0)


def test_a_file_that_had_an_outputs_name_is_kept():
    Path("mine.esm").write_text("my notes")
    with pytest.warns(evalsmith.EvalsmithWarning, match="kept as mine.esm.1"):
        evalsmith.Model("reversi-hand").save("mine.esm")
    assert Path("mine.esm.1").read_text() == "my notes"
    evalsmith.Model("reversi-tiny").save("mine.esm", overwrite=True)
    assert not Path("mine.esm.2").exists()


def test_a_games_name_leaves_the_rule_to_the_model():
    games = evalsmith.selfplay("gomoku", model="gomoku-renju", games=1, depth=1, out="games.txt")
    assert next(iter(evalsmith.read(games))).game.variant == "gomoku-renju"


def test_a_plan_runs_and_its_model_is_compared_with_the_shipped_one():
    result = evalsmith.run("nogo", scale=0.002)
    assert evalsmith.Model(result.model).game.variant == "nogo"
    assert result.comparison.error > result.comparison.shipped_error


def test_a_sweep_takes_lists_among_its_values(games):
    settings = {"pruning.positions": 0, "fit.built_in": False}
    vary = {"terms": [["parity"], ["parity", "mobility"]]}
    result = evalsmith.sweep("reversi", games, vary=vary, recipe="buro", epochs=1, settings=settings, games=2, nodes=50)
    assert [row.settings["terms"] for row in result.rows] == ['["parity"]', '["parity", "mobility"]']
    assert "mobility" in evalsmith.Model(result.rows[1].model).recipe
    assert result.rows[0].elo == 0


def test_a_book_grows_from_another():
    oracle = "model=reversi-tiny,depth=2"
    first = evalsmith.book("reversi", grow=10, oracle=oracle, out="first.esb")
    assert evalsmith.book("reversi", start=first, grow=5, oracle=oracle, out="second.esb").positions == 15
