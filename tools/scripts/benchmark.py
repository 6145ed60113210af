#!/usr/bin/env python3
"""Measures evalsmith beside its peers, in one run. Use an otherwise idle machine."""

import argparse
import json
import os
import re
import shlex
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

Timing = tuple[float, int]
"""Seconds, and nodes or positions."""

MIDGAME = "f5d6c3d3c4f4f6f3e6e7d7g6f7c5c6f8e3c2d2e8g5h4f2g4g3c8"
CLASSIC_TERMS = ["queen", "king", "queen-closeness", "king-closeness", "mobility"]
# Its fit has so little memory for positions that even the smaller run fills it.
SMALL_PLAN = """
version = 1
game = "reversi"
core_hours = 0.01
[[step]]
name = "games"
job = "selfplay"
model = "reversi-tiny"
games = 10000
depth = 1
exact = 4
[[step]]
name = "off"
job = "label"
inputs = ["@games"]
off_path = 10
oracle = "model=reversi-tiny,depth=1,hash=1"
[[step]]
name = "model"
job = "train"
inputs = ["@games", "@off"]
recipe = "reversi-tiny"
memory = 8
epochs = 1
set.fit.built_in = false
set.pruning.positions = 0
"""


def run(*command: object) -> str:
    return subprocess.run([str(word) for word in command], check=True, capture_output=True, text=True).stdout


def ours(args: argparse.Namespace, *words: object) -> dict[str, Any]:
    result: dict[str, Any] = json.loads(run(args.evalsmith, *words, "--json"))
    return result


def in_turns(rounds: int, *contenders: Callable[[], Timing]) -> list[Timing]:
    """Each contender's median timing. They take turns, so that a slow spell of the machine hits them all."""
    timings = [[contender() for contender in contenders] for _ in range(rounds)]
    return [statistics.median_low(column) for column in zip(*timings, strict=True)]


def total(timings: Sequence[Timing]) -> Timing:
    return sum(timing[0] for timing in timings), sum(timing[1] for timing in timings)


def rate(timing: Timing) -> float:
    return timing[1] / timing[0]


def show(what: str, ratio: float, *timings: Timing) -> None:
    parts = " / ".join(f"{timing[1]:,} in {timing[0]:.2f} s: {rate(timing):,.0f} a second" for timing in timings)
    print(f"{what}: {ratio:.2f} x ({parts})", flush=True)


def search(args: argparse.Namespace, work: Path) -> None:
    ours(args, "export", args.model, "--format", "edax", "--out", work / "eval.dat")

    def problems(name: str, lines: list[str]) -> Path:
        (work / name).write_text("\n".join(lines) + "\n")
        return work / name

    def lines_of(name: str) -> list[str]:
        return [line for line in (args.data / name).read_text().splitlines() if line]

    def edax(path: Path, *flags: object) -> str:
        return run(args.edax, "-eval-file", work / "eval.dat", "-book-usage", "off", "-n", 1, *flags, "-solve", path)

    def edax_timing(path: Path, *flags: object) -> Timing:
        """Edax's own total, which leaves out its start and the clearing of its tables."""
        said = re.search(r"(\d+) nodes in +([\d:.]+)", edax(path, *flags))
        if said is None:
            raise SystemExit("Edax printed no total")
        return sum(float(part) * 60**place for place, part in enumerate(said[2].split(":")[::-1])), int(said[1])

    def our_timing(*words: object, model: object = args.model) -> Timing:
        result = ours(args, *words, "--model", model)
        if result.get("disagreements"):
            raise SystemExit(f"wrong results from {words}")
        return result["seconds"], result["nodes"]

    def solve(path: Path, threads: int, model: object = args.model) -> Timing:
        return our_timing("solve", "reversi", path, "--threads", threads, "--hash", 128, model=model)

    def solve_in_turns(line: str) -> list[Timing]:
        path = problems("ffo.obf", [line])
        peer = partial(edax_timing, path, "-l", 60, "-h", 22)
        contenders = partial(solve, path, 1), peer, partial(solve, path, 1, "reversi-net"), partial(solve, path, 2)
        return in_turns(args.rounds, *contenders)

    by_problem = [solve_in_turns(line) for line in lines_of("problems/fforum-40-59.obf")[:10]]
    one, peer, default, two = map(total, zip(*by_problem, strict=True))
    show("FFO 40-49, our time over Edax's", one[0] / peer[0], one, peer)
    first, other, *_ = map(total, zip(*by_problem[:8], strict=True))
    show("FFO 40-47, our time over Edax's", first[0] / other[0], first, other)
    show("FFO 40-49, our time with the default model over Edax's", default[0] / peer[0], default, peer)
    show("FFO 40-49, one thread's time over two's", one[0] / two[0], one, two)
    if args.ffo_only:
        return

    # Edax clears its tables for each problem, so these short ones get a small table.
    for empties in (14, 16, 18):
        exam = problems("exam.obf", [line for line in lines_of("exam/exam.obf") if line[:64].count("-") == empties])
        one, peer = in_turns(args.rounds, partial(solve, exam, 1), partial(edax_timing, exam, "-l", 60, "-h", 17))
        show(f"exam at {empties} empties, our time over Edax's", one[0] / peer[0], one, peer)

    # Both count each position entered, each move played to be ranked, and each static value.
    boards = [line[:67] for line in lines_of("problems/hard-30.obf")]
    midgame = problems("midgame.obf", boards[:100])
    bench = ("bench", "--positions", midgame, "--depth", 10, "--set", "probcut=0")
    one, peer = in_turns(args.rounds, lambda: our_timing(*bench), lambda: edax_timing(midgame, "-l", 10, "-h", 18))
    show("midgame at depth 10 with no pruning, our nodes a second over Edax's", rate(one) / rate(peer), one, peer)

    # At depth 1 Edax prints the best static value of a move, rounded to whole discs.
    theirs = re.findall(
        r"^ *\d+\| +1 +([+-]\d+)", edax(problems("static.obf", boards), "-l", 1, "-h", 12), re.MULTILINE
    )
    table = work / "static.csv"
    ours(
        args,
        "accuracy",
        "reversi",
        args.data / "problems/hard-30.obf",
        "--model",
        args.model,
        "--depth",
        1,
        "--csv",
        table,
    )
    values = [float(row.split(",")[3]) for row in table.read_text().splitlines()[1:]]
    gap = max(abs(value - int(other)) for value, other in zip(values, theirs, strict=True))
    print(f"values at depth 1 on {len(values)} positions: at most {gap:.2f} discs from Edax's rounded ones")


def trainer(args: argparse.Namespace, work: Path) -> None:
    games = work / "games.txt"
    games.write_text("".join(path.read_text() for path in args.games))
    count = len(games.read_text().splitlines())
    recipe = work / "edax.toml"
    recipe.write_text(run(args.evalsmith, "recipe", "edax") + "[pruning]\npositions = 0\n")

    def fit(threads: int) -> Timing:
        words = ("train", "reversi", games, "--recipe", recipe, "--trust-from", 0, "--epochs", args.epochs)
        result = ours(args, *words, "--threads", threads, "--out", work / "model.esm")
        positions = result["positions"] * len(result["epochs"])
        return positions / result["positions_per_second"], positions

    def peer() -> Timing:
        started = time.monotonic()
        run(args.eval_builder, "build", "-min_iter", args.epochs, "-max_iter", args.epochs, games, work / "eval.dat")
        return time.monotonic() - started, count * 61 * args.epochs

    one, theirs, two = in_turns(args.rounds, lambda: fit(1), peer, lambda: fit(2))
    show("positions a second on one core, ours over eval_builder's", rate(one) / rate(theirs), one, theirs)
    show("positions a second, two cores over one", rate(two) / rate(one), two, one)


def net(args: argparse.Namespace, work: Path) -> None:
    recipe, model, dataset = work / "net.toml", work / "net.esm", work / "games.esd"
    recipe.write_text(run(args.evalsmith, "recipe", "reversi-net") + "[pruning]\npositions = 0\n")
    ours(args, "import", "reversi", args.games[0], "--out", dataset)
    ours(args, "export", dataset, "--format", "csv", "--out", work / "positions.csv")
    ours(args, "export", "reversi-net", "--format", "npz", "--out", work / "net.npz")
    peer = run(args.python, Path(__file__).with_name("torch_net.py"), work / "net.npz", work / "positions.csv", 1, 2)
    for threads, theirs in enumerate(map(float, peer.split()), 1):
        words = ("train", "reversi", *args.games, "--recipe", recipe, "--epochs", 2, "--threads", threads)
        own = ours(args, *words, "--out", model)["positions_per_second"]
        print(f"positions a second on {threads}, ours over PyTorch's: {own / theirs:.2f} x ({own:.0f} / {theirs:.0f})")


def amazons(args: argparse.Namespace, work: Path) -> None:
    recipe, model = work / "five.toml", work / "five.esm"
    recipe.write_text(f'game = "amazons"\nstages = 14\nterms = {CLASSIC_TERMS}\n')
    ours(args, "train", "amazons", "--recipe", recipe, "--epochs", 1, "--out", model)
    line: list[str] = []
    while len(line) < 20:
        line.append(ours(args, "eval", "amazons", " ".join(line), "--depth", 4)["move"])

    def own(moves: list[str]) -> Timing:
        result = ours(args, "eval", "amazons", " ".join(moves), "--model", model, "--time", 1000, "--hash", 128)
        return result["seconds"], result["nodes"]

    def peer(moves: list[str]) -> Timing:
        squares = re.findall(r"([a-h])(\d)", " ".join(moves))
        history = " ".join(f"{ord(file) - ord('a')} {8 - int(rank)}" for file, rank in squares)
        request = f"{len(moves) // 2 + 1}\n{'-1 ' * 6}{history}\n"
        said = subprocess.run(args.bot, input=request, check=True, capture_output=True, text=True).stdout
        count = re.search(r"elapse: ([\d.]+).*evaluate: (\d+)", said)
        if count is None:
            raise SystemExit("the bot printed no count")
        return float(count[1]), int(count[2])

    for plies in (0, 10, 20):
        one, theirs = in_turns(args.rounds, partial(own, line[:plies]), partial(peer, line[:plies]))
        show(f"evaluations a second after {plies} moves, ours over the bot's", rate(one) / rate(theirs), one, theirs)


def header(args: argparse.Namespace, work: Path) -> None:
    def exported(firsts: list[float]) -> Timing:
        first, seconds, nodes = run(work / "speed").split()
        firsts.append(float(first))
        return float(seconds), int(nodes)

    def engine(game: str, model: str) -> Timing:
        # Reversi's bench also solves endgames, whose nodes need no evaluation.
        midgame = ("eval", game, "f5d6c3d3c4f4f6f3e6e7d7g6f8f7", "--depth", "12", "--set", "probcut=0")
        found = ours(args, *(midgame if game == "reversi" else ("bench", game)), "--model", model)
        return found["seconds"], found["nodes"]

    for model in ("reversi-tables", "reversi-small", "gomoku", "amazons", "nogo", "ataxx"):
        ours(args, "export", model, "--format", "c", "--out", work / "evalsmith.h")
        run("g++", "-O2", "-mavx", "-I", work, Path(__file__).with_name("header_speed.c"), "-o", work / "speed")
        firsts: list[float] = []
        own, other = in_turns(args.rounds, partial(exported, firsts), partial(engine, model.split("-")[0], model))
        show(f"{model}: the header's nodes a second over the engine's", rate(own) / rate(other), own, other)
        print(f"the first value: {1000 * statistics.median(firsts):.0f} ms")


def start_up(args: argparse.Namespace, work: Path) -> None:
    def first_move(bot: Path) -> Timing:
        started = time.monotonic()
        said = subprocess.run(bot, input="1\n-1 -1\n", check=True, capture_output=True, text=True).stdout
        if said.splitlines()[0] not in ("2 3", "3 2", "4 5", "5 4"):
            raise SystemExit(f"the bot answered {said!r}")
        return time.monotonic() - started, 1

    for what, limit, flags in (
        ("start-up with -O", ["--depth", "1"], ["-O"]),
        ("start-up without -O", ["--depth", "1"], []),
        ("a whole first turn without -O", [], []),
    ):
        ours(args, "bundle", "reversi", *limit, "--out", work / "bot.rs")
        run("rustc", *flags, work / "bot.rs", "-o", work / "bot")
        [timing] = in_turns(5 * args.rounds, partial(first_move, work / "bot"))
        print(f"{what}: {1000 * timing[0]:.0f} ms", flush=True)


def plan_memory(args: argparse.Namespace, work: Path) -> None:
    plan = work / "plan.toml"
    plan.write_text(SMALL_PLAN)

    def peak_megabytes(scale: int) -> int:
        words = (args.evalsmith, "run", plan, "--scale", scale, "--dir", work / str(scale), "--threads", 1)
        process = subprocess.Popen([str(word) for word in words], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            raise SystemExit(f"the plan failed at scale {scale}")
        return usage.ru_maxrss // 1024

    small, large = peak_megabytes(1), peak_megabytes(10)
    print(f"a plan's peak memory with ten times its data: {large / small:.2f} x ({large} MB / {small} MB)")


def other_build(args: argparse.Namespace, work: Path) -> None:
    def result(program: object, *words: object) -> dict[str, Any]:
        found: dict[str, Any] = json.loads(run(program, *words, "--json"))
        return found

    def bench(words: Sequence[object], program: object) -> Timing:
        found = result(program, "bench", *words)
        return found["seconds"], found["nodes"]

    def fit(recipe: str, threads: int, program: object) -> Timing:
        path, game = work / "recipe.toml", recipe.split("-")[0]
        path.write_text(run(args.program, "recipe", recipe) + "[pruning]\npositions = 0\n")
        words = ("train", game, *(args.games if game == "reversi" else []), "--recipe", path, "--epochs", 2)
        # Builds add different amounts of built-in data.
        alone = ("--set", "fit.built_in_opening=false")
        found = result(program, *words, *alone, "--threads", threads, "--out", work / "model.esm")
        positions = found["positions"] * len(found["epochs"])
        return positions / found["positions_per_second"], positions

    def play(program: object) -> Timing:
        games, started = work / "played.txt", time.monotonic()
        result(program, "selfplay", "reversi", "--model", args.net, "--games", 300, "--threads", 1, "--out", games)
        seconds, positions = time.monotonic() - started, result(program, "inspect", games)["moves"]
        games.unlink()
        return seconds, positions

    def write(words: Sequence[object], program: object) -> Timing:
        out, started = work / "written.txt.gz", time.monotonic()
        found = result(program, *words, "--threads", 1, "--out", out)
        seconds = time.monotonic() - started
        out.unlink()
        return seconds, found["games"]

    def read(program: object) -> Timing:
        started = time.monotonic()
        found = result(program, "import", "reversi", *args.games, "--out", work / "games.esd")
        return time.monotonic() - started, found["positions"]

    openings = work / "openings.txt"
    openings.write_text("".join(f"{MIDGAME[: 2 * plies]}\n" for plies in range(10, 27)))
    benches = ("reversi", "reversi --model reversi-tables", "gomoku", "amazons")
    recipes = ("reversi-tables", "reversi-net", "gomoku-tables", "gomoku-net", "amazons-tables")
    rows: dict[str, Callable[[object], Timing]] = {f"bench {words}": partial(bench, words.split()) for words in benches}
    if args.net:
        rows["midgame"] = partial(bench, ("--positions", openings, "--depth", 18, "--model", args.net))
        rows["selfplay"] = play
    rows |= {f"train {recipe}": partial(fit, recipe, 1) for recipe in recipes}
    rows["selfplay exact"] = partial(write, ("selfplay", "reversi", "--games", 4000, "--depth", 1, "--exact", 12))
    rows["selfplay gomoku"] = partial(write, ("selfplay", "gomoku", "--games", 150, "--depth", 5))
    if args.games:
        rows["import"] = read
        oracle = ("--oracle", "depth=3,exact=9,hash=1")
        rows["label"] = partial(write, ("label", "reversi", args.games[0], "--off-path", 5, *oracle))
    for name, measure in rows.items():
        if re.search(args.only, name):
            own, other = in_turns(args.rounds, partial(measure, args.evalsmith), partial(measure, args.program))
            show(f"{name}, the checkout's rate over the other's", rate(own) / rate(other), own, other)
    if re.search(args.only, "two cores"):
        two, one = in_turns(args.rounds, *(partial(fit, "reversi-net", threads, args.evalsmith) for threads in (2, 1)))
        show("train reversi-net, two cores over one", rate(two) / rate(one), two, one)
    if args.match:
        engine = f"protocol=gtp,cmd={shlex.quote(str(args.program))} engine reversi --protocol gtp --time 100"
        words = ("--engine", "time=100", "--engine", engine, "--games", 400, "--openings", args.match)
        print(run(args.evalsmith, "match", "reversi", *words))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--evalsmith", default="target/release/evalsmith")
    parser.add_argument("--rounds", type=int, default=3, help="times that each figure is measured")
    commands = parser.add_subparsers(required=True)
    command = commands.add_parser("search", help="the search, on equal weights")
    command.add_argument("edax", type=Path, help="a binary of Edax 4.6 or Edax-AVX")
    command.add_argument("model", type=Path, help="a model of the edax recipe")
    command.add_argument("--data", type=Path, default=Path("../shared/data/reversi"), help="holds exam/ and problems/")
    command.add_argument("--ffo-only", action="store_true", help="leave out the exam and the midgame")
    command.set_defaults(measure=search)
    command = commands.add_parser("trainer", help="the fit, on Edax's patterns")
    command.add_argument("eval_builder", type=Path, help="the binary of Edax's trainer")
    command.add_argument("games", type=Path, nargs="+", help="transcripts")
    command.add_argument("--epochs", type=int, default=10)
    command.set_defaults(measure=trainer)
    command = commands.add_parser("net", help="the fit of the net, beside PyTorch on the CPU")
    command.add_argument("python", type=Path, help="a Python that has torch and numpy")
    command.add_argument("games", type=Path, nargs="+", help="transcripts")
    command.set_defaults(measure=net)
    command = commands.add_parser("amazons", help="evaluations in a search, on the five classic terms")
    command.add_argument("bot", type=Path, help="a binary of the AVX2 bot in RizzoHou/amazing-amazons")
    command.set_defaults(measure=amazons)
    command = commands.add_parser("header", help="the C header's bitboard functions, beside the engine")
    command.set_defaults(measure=header)
    command = commands.add_parser("start", help="the default one-file bot's first move, built with and without -O")
    command.set_defaults(measure=start_up)
    command = commands.add_parser("memory", help="a small plan's peak memory at two scales, on Linux")
    command.set_defaults(measure=plan_memory)
    command = commands.add_parser("build", help="another build of evalsmith, such as a release")
    command.add_argument("program", type=Path)
    command.add_argument("games", type=Path, nargs="*", help="Reversi archives, to time `import` and `train` on")
    command.add_argument("--net", type=Path, help="a Reversi net that both open, to time searches and self-play on")
    command.add_argument("--match", type=Path, metavar="OPENINGS", help="also play 400 games at 100 ms a move")
    command.add_argument("--only", default="", help="a regular expression for the rows to measure")
    command.set_defaults(measure=other_build)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        args.measure(args, Path(work))


if __name__ == "__main__":
    main()
