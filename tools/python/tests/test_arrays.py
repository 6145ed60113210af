from pathlib import Path

import evalsmith
import numpy as np
import pytest

pytestmark = pytest.mark.filterwarnings("ignore::evalsmith.EvalsmithWarning")
LAYERS = ["embeddings 32 in 2 phases", "multiplier", "paired", "skip", "dense 16", "relu", "value"]


@pytest.fixture(scope="module")
def net(games):
    return evalsmith.train("reversi", games, kind="net", epochs=1, settings={"net.layers": LAYERS, "stages": 4})


@pytest.fixture(scope="module")
def positions(games):
    return [position for game, _ in zip(evalsmith.read(games), range(20), strict=False) for position in game.positions]


def as_floats(arrays):
    scales = zip(arrays["tensor_names"], arrays["tensor_scales"], strict=True)
    return arrays | {name: arrays[name] / scale for name, scale in scales}


@pytest.mark.parametrize("game", ["reversi", "gomoku", "amazons", "nogo", "ataxx"])
def test_batches_hold_each_sample_once_with_the_features_that_the_engine_sums(game):
    written = evalsmith.selfplay(game, games=100, depth=1, exact=0, out="games.txt")
    settings = {"fit.validation": 0.2}
    samples = evalsmith.Samples(game, written, settings=settings)
    model = evalsmith.train(game, written, epochs=1, settings=settings)
    fitted = model.training.positions + model.training.opening_positions
    assert sum(map(len, samples.batches(1000))) == len(samples) == fitted

    arrays = model.arrays()
    table = arrays["weights"] / arrays["steps"]
    batches = list(samples.batches(300, validation=True))
    scores = np.concatenate([(table[batch.stage[:, None], batch.rows] * batch.values).sum(1) for batch in batches])
    labels = np.concatenate([batch.label for batch in batches])
    if game == "reversi":
        error = np.abs(scores.clip(-64, 64) - labels).mean()
    else:
        chance, truth = 1 / (1 + np.exp(-scores.clip(-99, 99) / 10)), 1 / (1 + np.exp(-labels / 10))
        error = -(truth * np.log(chance) + (1 - truth) * np.log(1 - chance)).mean()
    assert error == pytest.approx(model.training.validation_error, abs=0.005)
    assert samples.validation_error(model) == pytest.approx(model.training.validation_error)


def test_the_epoch_decides_the_order_and_memory_does_not(games):
    def labels(epoch, memory):
        return np.concatenate(
            [batch.label for batch in evalsmith.Samples("reversi", games, memory=memory).batches(epoch=epoch)]
        )

    first, second = labels(0, 768), labels(1, 768)
    assert np.array_equal(first, labels(0, 0))
    assert not np.array_equal(first, second)
    assert np.array_equal(np.sort(first), np.sort(second))


@pytest.mark.parametrize("name", ["reversi-net", "reversi-tables", "gomoku", "amazons", "nogo", "ataxx"])
def test_an_exported_model_comes_back_whole(name):
    model = evalsmith.Model(name)
    there, back = model.search(nodes=20_000), evalsmith.Model(model.export("model.npz")).search(nodes=20_000)
    assert (there.line, there.score, there.nodes) == (back.line, back.score, back.nodes)


def test_floats_in_either_order_give_the_scores_of_the_integers(net, positions):
    arrays = as_floats(net.arrays())
    arrays["dense5_weights"] = np.asfortranarray(arrays["dense5_weights"])
    assert np.array_equal(evalsmith.Model.from_arrays(arrays).evaluate(positions), net.evaluate(positions))


def test_weights_that_came_back_play_and_bundle(net):
    model = evalsmith.Model.from_arrays(as_floats(net.arrays()))
    assert evalsmith.match("reversi", model, net, games=10, depth=2).score == 0.5
    assert "const WEIGHTS" in model.bundle("bot.rs").read_text()


@pytest.mark.parametrize(
    ("name", "change", "words"),
    [
        ("dense5_bias", lambda array: array[:, 1:], r"dense5_bias has the shape \[4, 15\], and needs \[4, 16\]"),
        ("dense5_weights", lambda array: array + 9, "dense5_weights has .* the engine holds -8 to 7.99"),
        ("value7_bias", lambda array: array * np.nan, "value7_bias has NaN"),
        ("value7_bias", lambda array: array.astype(np.float16), "value7_bias: its type"),
        ("embeddings1_weights", lambda array: array[:, 1:], "do not fit"),
        ("game", lambda _: "chess", "chess"),
        ("version", lambda _: 3, "version 3"),
    ],
)
def test_shapes_and_ranges_are_checked(net, name, change, words):
    arrays = as_floats(net.arrays())
    with pytest.raises(evalsmith.InputError, match=words):
        evalsmith.Model.from_arrays(arrays | {name: change(arrays[name])})


def test_nothing_is_unpickled(net):
    class Marker:
        def __reduce__(self):
            return Path.touch, (Path("unpickled"),)

    with pytest.raises(evalsmith.InputError, match="never unpickled"):
        evalsmith.Model.from_arrays(net.arrays() | {"value7_bias": np.array([Marker()])})
    assert not Path("unpickled").exists()
