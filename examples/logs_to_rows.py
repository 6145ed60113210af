"""Turns the games of a match under a judge into rows for `evalsmith fit`.

Each turn whose "debug" is an object of features becomes a row. Its label is that player's result.

    python3 logs_to_rows.py games.jsonl > rows.csv
"""

import csv
import json
import sys
from collections.abc import Iterator


def rows(path: str) -> Iterator[dict[str, object]]:
    with open(path, encoding="utf-8") as lines:
        for number, line in enumerate(lines):
            game = json.loads(line)
            # A crash says nothing of the positions before it.
            if "fault" in game["evalsmith"]["outcome"]:
                continue
            split = "validation" if number % 10 == 9 else "training"
            for responses in game["log"][1::2]:
                for player, turn in responses.items():
                    own, other = game["scores"][int(player)], game["scores"][1 - int(player)]
                    label = 0.5 if own == other else float(own > other)
                    if isinstance(turn.get("debug"), dict):
                        yield {"label": label, "split": split, **turn["debug"]}


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    table = list(rows(sys.argv[1]))
    if not table:
        sys.exit('no turn has an object of features as its "debug"')
    names = list(dict.fromkeys(name for row in table for name in row))
    writer = csv.DictWriter(sys.stdout, names, restval=0, lineterminator="\n")
    writer.writeheader()
    writer.writerows(table)


if __name__ == "__main__":
    main()
