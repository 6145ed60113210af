import pickle
from pathlib import Path
from xml.etree import ElementTree

import evalsmith
import numpy as np
import pytest

VARIANTS = {"reversi": 4, "gomoku": 225, "amazons": 1232, "amazons-10": 2176, "nogo": 81, "ataxx": 16}
WIPE_OUT = "d3c3b3d2e1d6d7e3f4"


@pytest.mark.parametrize(("variant", "moves"), VARIANTS.items())
def test_every_game_has_positions_that_draw_and_pickle(variant, moves):
    start = evalsmith.Game(variant).position()
    first = "white" if variant == "amazons-10" else "black"
    assert (len(start.legal_moves), start.to_move, start.result) == (moves, first, None)
    after = start.play(start.legal_moves[0])
    assert after.ply == 1 and {first, after.to_move} == {"black", "white"}
    assert pickle.loads(pickle.dumps(after)) == after != start
    assert ElementTree.fromstring(after._repr_svg_()).tag == "{http://www.w3.org/2000/svg}svg"


@pytest.mark.parametrize("game", ["reversi", "gomoku", "amazons", "nogo", "ataxx"])
def test_scores_and_searches_are_those_of_the_command_line(game, command):
    model = evalsmith.Model("reversi-net" if game == "reversi" else game)
    text = " ".join(model.search(depth=2).line[:1])
    scores = model.evaluate([text, model.game.position(text)])
    assert scores.dtype == np.float32
    assert list(scores) == [command("eval", game, text)["score"]] * 2
    found, expected = model.search(text, depth=3), command("eval", game, text, "--depth", 3)
    assert (found.move, found.line, found.nodes) == (expected["move"], expected["line"], expected["nodes"])


def test_a_solve_finds_the_wipe_out():
    found = evalsmith.Model("reversi-tables").search(WIPE_OUT[:-2], depth=2, multi_pv=2)
    assert (found.move, found.score, len(found.variations)) == ("f4", 64, 2)
    assert evalsmith.Game("reversi").position(WIPE_OUT).result == 64
    win = evalsmith.Model("gomoku").solve("h8 a1 i8 a3 j8 a5")
    assert win.exact
    assert win.move in ("g8", "k8")


def test_an_archive_is_a_stream_that_warns_of_bad_records():
    Path("games.txt").write_text(f"{WIPE_OUT}\nf5a1\nf5d6\n")
    with pytest.warns(evalsmith.EvalsmithWarning, match="games.txt:2"):
        first, second = evalsmith.read("games.txt")
    assert ("".join(first.moves), first.result, len(first.positions)) == (WIPE_OUT, 64, 10)
    assert (second.moves, second.result) == (["f5", "d6"], None)
    with pytest.raises(evalsmith.InputError, match="games.txt:2"):
        list(evalsmith.read("games.txt", reading={"strict": True}))


def test_a_file_says_which_game_it_is():
    written = evalsmith.selfplay("nogo", games=3, depth=1, out="nogo.txt.gz")
    assert [record.game.name for record in evalsmith.read(written)] == ["nogo"] * 3


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda: evalsmith.Game("chess"), evalsmith.UsageError, "unknown game"),
        (lambda: evalsmith.Game("reversi").position("f5a1"), evalsmith.InputError, "a1"),
        (lambda: evalsmith.Model("nothing.esm"), evalsmith.Error, "no such model"),
        (lambda: evalsmith.Model("gomoku", "reversi"), evalsmith.InputError, "gomoku"),
        (lambda: evalsmith.Model("gomoku").evaluate(["h8", "h8 h8"]), evalsmith.InputError, "position 1"),
        (lambda: evalsmith.Model("gomoku").evaluate([evalsmith.Game("nogo").position()]), ValueError, "of nogo"),
        (lambda: evalsmith.Model("gomoku").evaluate("h8"), evalsmith.UsageError, "a list"),
        (lambda: evalsmith.Model("gomoku").search(depth=1, hash=10**12), evalsmith.Error, "MiB"),
        (lambda: evalsmith.Model("gomoku").search(time=-1), evalsmith.UsageError, "time"),
        (lambda: evalsmith.read("nothing.txt"), evalsmith.FileError, "nothing.txt"),
        (lambda: evalsmith.train("reversi", epochs=0), evalsmith.UsageError, "epochs"),
        (lambda: evalsmith.train("reversi", settings={"stage": 3}), evalsmith.UsageError, "stages"),
        (lambda: evalsmith.match("reversi", "depth=1", "protocol=gtp,cmd=./none", games=2), evalsmith.Error, "none"),
    ],
)
def test_bad_input_raises_an_exception_that_names_the_cause(call, kind, words):
    with pytest.raises(kind, match=words):
        call()


def test_an_exception_has_the_message_of_the_command_line(command):
    with pytest.raises(evalsmith.FileError) as raised:
        evalsmith.train("reversi", "nothing.txt")
    assert command("train", "reversi", "nothing.txt", check=False).stderr == f"error: {raised.value}\n"
