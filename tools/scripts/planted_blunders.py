#!/usr/bin/env python3
"""Plants a bad move in games of self-play, by a deeper search than `review` makes, and counts those that it finds."""

import argparse
import json
import math
import random
import subprocess
import tempfile
from pathlib import Path
from typing import Any

# A planted move loses at least so many discs, or so much of the chance of winning.
DISCS, CHANCE = 10, 0.2
POINTS_PER_LOGIT = 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game")
    parser.add_argument("depth", type=int, help="of the searches that say what a move loses")
    parser.add_argument("--blunders", type=int, default=100)
    parser.add_argument("--evalsmith", default="target/release/evalsmith")
    args = parser.parse_args()

    def run(command: str, *words: object) -> Any:
        line = [args.evalsmith, command, args.game, *map(str, words), "--json"]
        return json.loads(subprocess.run(line, check=True, capture_output=True).stdout)

    def worth(score: float) -> float:
        return score / DISCS if args.game == "reversi" else 1 / (1 + math.exp(-score / POINTS_PER_LOGIT)) / CHANCE

    draw, found, planted = random.Random(1), 0, 0
    with tempfile.TemporaryDirectory() as work:
        path = Path(work) / "games.txt"
        run("selfplay", "--games", 3 * args.blunders, "--depth", 2, "--out", path)
        games = run("review", path, "--oracle", "depth=1,exact=0,hash=1")["games"]
        for game in games:
            moves = [own["move"] for own in game["moves"]]
            moves = moves[: draw.randrange(len(moves))]
            best = run("eval", *moves, "--depth", args.depth)
            # One of the better-looking moves, since a random one is too easy to find.
            listed = run("eval", *moves, "--depth", 1, "--multi-pv", 12)["variations"][1:]
            for move in draw.sample([own["move"] for own in listed], min(3, len(listed))):
                reply = run("eval", *moves, move, "--depth", args.depth - 1)
                score = reply["score"] * (1 if reply["to_move"] == best["to_move"] else -1)
                if worth(best["score"]) - worth(score) >= 1:
                    path.write_text(f"{best['board']} {move}\n")
                    found += run("review", path)["games"][0]["moves"][0]["is_blunder"]
                    planted += 1
                    break
            if planted == args.blunders:
                break
    print(f"{args.game}: found {found} of {planted}")


if __name__ == "__main__":
    main()
