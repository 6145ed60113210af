#!/usr/bin/env python3
"""Evaluates the boards on its input with a model from `export --format npz`, just as docs/numpy.md describes.

Usage: evaluate_npz.py MODEL.npz < boards.txt
"""

import sys
from collections.abc import Iterator
from functools import cache
from itertools import product
from math import comb
from typing import Any

import numpy as np

Square = tuple[int, int]
# 1 for the mover, -1 for the opponent, 0 for an empty square and 2 for an arrow or a blocked square.
Board = dict[Square, int]
# The row, the value and the region of each feature.
Features = list[tuple[int, int, int]]
Model = dict[str, Any]
# The distances of the squares that the mover reaches, and those of the opponent.
Race = list[dict[Square, int]]
LINES = [(1, 0), (0, 1), (1, 1), (1, -1)]
WAYS = LINES + [(-dx, -dy) for dx, dy in LINES]
ONE = 1024
# The distance of a square that cannot be reached.
FAR = 1000


def run(board: Board, start: Square, way: Square, content: int) -> Iterator[Square]:
    """The squares after `start` in one direction, while they hold `content`."""
    while board.get(start := (start[0] + way[0], start[1] + way[1])) == content:
        yield start


def beside(square: Square) -> list[Square]:
    return [(square[0] + dx, square[1] + dy) for dx, dy in WAYS]


def can_flip(board: Board, square: Square, side: int) -> bool:
    runs = [(way, list(run(board, square, way, -side))) for way in WAYS]
    return any(discs and board.get((discs[-1][0] + dx, discs[-1][1] + dy)) == side for (dx, dy), discs in runs)


@cache
def stable_on_edge(edge: tuple[int, ...]) -> frozenset[int]:
    stable, board = {x for x in range(8) if edge[x]}, {(x, 0): edge[x] for x in range(8)}
    for x, side in product([x for x in range(8) if not edge[x]], [1, -1]):
        runs = [(dx, [square[0] for square in run(board, (x, 0), (dx, 0), -side)]) for dx in (1, -1)]
        flips = {disc for dx, discs in runs if discs and board.get((discs[-1] + dx, 0)) == side for disc in discs}
        stable &= stable_on_edge(tuple(side if i == x or i in flips else edge[i] for i in range(8))) - flips
    return frozenset(stable)


def stable_discs(board: Board, side: int) -> int:
    edges = [[(i, at) for i in range(8)] for at in (0, 7)] + [[(at, i) for i in range(8)] for at in (0, 7)]
    stable = {
        edge[i] for edge in edges for i in stable_on_edge(tuple(board[s] for s in edge)) if board[edge[i]] == side
    }

    def is_safe(x: int, y: int, dx: int, dy: int) -> bool:
        is_full = all(board.get((x + n * dx, y + n * dy)) != 0 for n in range(-7, 8))
        return is_full or (x + dx, y + dy) in stable or (x - dx, y - dy) in stable

    inner = [square for square in product(range(1, 7), repeat=2) if board[square[0], square[1]] == side]
    while grown := {(x, y) for x, y in inner if all(is_safe(x, y, *line) for line in LINES)} - stable:
        stable |= grown
    return len(stable)


def reversi(model: Model, board: Board) -> tuple[int, Features]:
    empty = [square for square in board if not board[square]]
    discs = np.array(list(board.values()))
    playable = [can_flip(board, square, 1) + 2 * can_flip(board, square, -1) for square in board]
    marks = np.select([discs == 1, discs == -1], [4, 5], playable)
    rows: list[int] = []
    for index in range(len(model["patterns"])):
        kind, digits, base = ("marked", marks, 6) if f"marked_{index}_rows" in model else ("pattern", discs + 1, 3)
        images = model[f"{kind}_{index}_squares"]
        rows.extend(model[f"{kind}_{index}_rows"][digits[images] @ base ** np.arange(images.shape[1])])
    for term, first in zip(model["terms"], model["term_rows"], strict=True):
        if term == "parity":
            rows.append(first + len(empty) % 2)
        for side, offset in (1, 0), (-1, 65):
            if term == "mobility":
                rows.append(first + offset + sum(can_flip(board, square, side) for square in empty))
            elif term == "frontier":
                rows.append(first + offset + sum(side in map(board.get, beside(square)) for square in empty))
            elif term == "stability":
                rows.append(first + offset + stable_discs(board, side))
    return max(0, 60 - len(empty)), [(row, ONE, 0) for row in rows]


@cache
def line_shape(line: str, exactly_five: bool, has_fouls: bool) -> int:
    """`line` has x for own stones, the middle one included, . for empty points and o for all else."""
    middle = len(line) // 2
    length = len(line) - len(line[:middle].rstrip("x")) - len(line[middle:].lstrip("x"))
    if length == 5 or (length > 5 and not exactly_five):
        return 14 if length > 5 and has_fouls else 13
    lines = [line[:i] + "x" + line[i + 1 :] for i in range(len(line)) if line[i] == "."]
    after = [shape for later in lines if (shape := line_shape(later, exactly_five, has_fouls)) <= 13]
    best = max(after, default=0)
    ways, threes = after.count(best), sum(shape >= 9 for shape in after)
    if has_fouls and best == 13 and ways > 1 and length < 4:
        return 15
    if best >= 11:
        return {13: 11 + (ways > 1), 12: 9 + (ways > 1), 11: 7 + (ways > 2)}[best]
    return 4 + (threes > 2) + (threes > 3) if best >= 9 else [0, 0, 0, 1, 2, 2, 2, 3, 3][best]


def gomoku_lines(board: Board, x: int, y: int, rule: str, is_black: bool) -> Iterator[int]:
    """The rows of the term `lines` on a point, counted from that term's first."""
    centre, further = board[x, y] % 3, "." * (rule in ("standard", "renju"))
    for dx, dy in LINES:
        line = [board.get((x + n * dx, y + n * dy)) for n in range(-4, 5)]
        if not any(line):
            continue
        arms = [[content % 3 for content in arm if content is not None] for arm in (line[3::-1], line[5:])]
        yield 7381 * centre + pair(*(sum((digit + 1) * 3**n for n, digit in enumerate(arm)) for arm in arms))
        shapes = []
        for side in 1, -1:
            letters = ["x" if n == 4 or own == side else "." if own == 0 else "o" for n, own in enumerate(line)]
            has_fouls = rule == "renju" and is_black == (side == 1)
            shapes.append(line_shape(further + "".join(letters) + further, rule == "standard", has_fouls))
        yield 22143 + 256 * centre + 16 * shapes[0] + shapes[1]
    around = [(dx, dy) for dx, dy in product(range(-2, 3), repeat=2) if dx or dy]
    mine, theirs = (
        min(11, sum(3 - max(abs(dx), abs(dy)) for dx, dy in around if board.get((x + dx, y + dy)) == side))
        for side in (1, -1)
    )
    if mine or theirs:
        yield 22911 + 12 * mine + theirs


def gomoku_region(model: Model, x: int, y: int) -> int:
    size = int(model["size"])
    part = 3 * ((6 * y + 3) // (2 * size)) + (6 * x + 3) // (2 * size)
    if "lines" in model["terms"]:
        return 64 * (1 + part) + 8 * (y % 8) + x % 8
    return part if "regions" in model["terms"] else 0


def gomoku(model: Model, board: Board) -> tuple[int, Features]:
    rule, terms = str(model["game"]).split("-")[-1], model["terms"]
    reach = range(-5, 6) if rule in ("standard", "renju") else range(-4, 5)
    rows, threats = [(0, region) for region in range(9) if "regions" in terms], 0
    for (x, y), (other, side) in product(board, enumerate([1, -1])):
        if board[x, y] == -side:
            continue
        letters, has_fouls = {side: "x", 0: "."}, rule == "renju" and (model["mover"] == "X") == (side == 1)
        lines = [
            [letters.get(board.get((x + n * dx, y + n * dy), 2), "o") if n else "x" for n in reach] for dx, dy in LINES
        ]
        found = [line_shape("".join(line), rule == "standard", has_fouls) for line in lines]
        shapes = sorted(shape if shape <= 13 else 0 for shape in found)
        code, (second, best) = sum(comb(shape + i, i + 1) for i, shape in enumerate(shapes)), shapes[2:]
        region = gomoku_region(model, x, y)
        if board[x, y]:
            rows += [(4760 * other + 2380 + code, region)] * ("stones" in terms)
            continue
        rows += [(4760 * other + code, region)] * ("points" in terms and best > 2)
        tests = [best == 13, best == 12 or second == 11, second >= 9, best == 11, best >= 9 and second >= 4, best >= 9]
        if has_fouls and (max(found) > 13 or second >= 11 or shapes.count(9) + shapes.count(10) > 1):
            tests[1:5] = False, False, best >= 11 or 15 in found, False
        threats |= (32 >> tests.index(True) if any(tests) else 0) << 6 * other
    rows += [(9520 + threats, 9)] * ("threats" in terms)
    rows += [(13616 + row, region) for row, region in rows if "white" in terms and model["mover"] == "O"]
    for x, y in board if "lines" in terms else []:
        found_rows = gomoku_lines(board, x, y, rule, model["mover"] == "X")
        rows += [(13616 * (1 + ("white" in terms)) + row, gomoku_region(model, x, y)) for row in found_rows]
    return sum(map(abs, board.values())), [(row, ONE, region) for row, region in rows]


def slides(board: Board, start: Square) -> list[tuple[Square, int]]:
    return [(to, steps) for way in WAYS for steps, to in enumerate(run(board, start, way, 0), 1)]


def distances(board: Board, side: int, longest: int) -> dict[Square, int]:
    found, queue = {}, [(square, 0) for square in board if board[square] == side]
    for start, distance in queue:
        for to, steps in slides(board, start):
            if steps <= longest and to not in found:
                found[to] = distance + 1
                queue.append((to, distance + 1))
    return found


def amazons_roles(board: Board, side: int, queen: Race, king: Race) -> list[int]:
    sign, rows = 1 - 2 * side, []
    team = [square for square in board if board[square] == sign]
    found = [distances(board | {other: 2 for other in team if other != amazon}, sign, len(board)) for amazon in team]
    enemy = {square: queen[1 - side].get(square, FAR) for square in board}
    lead = {square: king[1 - side].get(square, FAR) - king[side].get(square, FAR) for square in board}
    for amazon, own in zip(team, found, strict=True):
        reach, in_two = ([to for to in own if own[to] <= moves] for moves in (1, 2))
        alone = [to for to in in_two if sum(other.get(to, FAR) <= 2 for other in found) == 1]
        liberties = [to for to in beside(amazon) if board.get(to) == 0]
        near = {to for liberty in liberties for to in [liberty, *beside(liberty)] if to in board} - {amazon}
        front = [
            sum(enemy[to] < FAR for to in alone),
            sum(enemy[to] == 1 for to in reach),
            sum(enemy[to] < FAR and lead[to] > 0 for to in near),
            sum(board[to] == -sign for to in near),
        ]
        home = [
            len(in_two) // 3,
            sum(queen[side][to] < enemy[to] for to in alone),
            sum(enemy[to] > 2 for to in reach),
            sum(enemy[to] > 1 for to in liberties),
        ]
        raid = [
            sum(lead[to] < 0 for to in reach),
            sum(lead[to] < -1 for to in alone),
            sum(sum(other.get(to) == 1 for other in found) == 1 for to in reach),
            sum(board[to] == sign for to in near),
        ]
        for role, counts in enumerate([front, home, raid]):
            first, second, third = (sum(count >= least for least in (1, 2, 4, 7, 11)) for count in counts[:3])
            rows.append(252 + 864 * (3 * side + role) + 144 * first + 24 * second + 4 * third + min(counts[3], 3))
    return rows


def amazons_blocks(board: Board, queen: Race, king: Race) -> list[int]:
    def first(race: Race, square: Square) -> int:
        own, other = (side.get(square, FAR) for side in race)
        return (own <= other) + 2 * (other <= own)

    states = {square: {1: 1, -1: 2}.get(content, 0) for square, content in board.items()}
    for square in queen[0] | queen[1]:
        is_contested = square in queen[0] and square in queen[1]
        states[square] = 4 * first(queen, square) + is_contested * first(king, square)
    rows = []
    for x, y in board:
        if (x + 1, y + 1) in board:
            rows.append(pair(pair(states[x, y], states[x + 1, y + 1]), pair(states[x + 1, y], states[x, y + 1])))
    return [5436 + row for row in rows if row]


def amazons(model: Model, board: Board) -> tuple[int, Features]:
    size, values = int(model["size"]), [ONE] + [0] * 251
    queen, king = ([distances(board, side, longest) for side in (1, -1)] for longest in (size, 1))
    for square in queen[0] | queen[1]:
        q, k = ([side.get(square, FAR) for side in kind] for kind in (queen, king))
        values[1] += 128 * int(np.sign(q[1] - q[0]))
        values[2] += 128 * int(np.sign(k[1] - k[0]))
        values[3] += (256 >> q[0]) - (256 >> q[1])
        values[4] += 128 * max(-6, min(6, k[1] - k[0]))
        values[6] += 128 * (q[0] == q[1])
        values[7] += 128 * (k[0] == k[1])
        own, other = (3 if distance == FAR else min(distance, 3) - 1 for distance in q)
        values[9 + 4 * own + other] += 128
        for side in range(2 if max(q) < FAR else 0):
            lead, is_first = k[1 - side] - k[side], q[side] < q[1 - side]
            for index, holds in enumerate([lead > 0 and is_first, lead > 1, lead > 1 and is_first]):
                values[24 + 3 * side + index] += 128 * holds
    for side, sign in enumerate([1, -1]):
        rings = set()
        for x, y in (square for square in board if board[square] == sign):
            moves = slides(board, (x, y))
            around = [(near, steps) for to, steps in moves for near in beside(to) if board.get(near) == 0]
            rings |= {*moves, *around}
            values[8] -= sign * (12800 * 2520 // (10 * 2520 + sum(2520 // steps for _, steps in around)))
            is_active, liberties = any(to in queen[1 - side] for to, _ in moves), sum(steps == 1 for _, steps in moves)
            band = sum(len(moves) >= least for least in (2, 3, 5, 7, 10, 14, 18))
            values[30 + 96 * side + 48 * is_active + 8 * min(liberties, 5) + band] += ONE
            low, high = sorted([min(x, size - 1 - x), min(y, size - 1 - y)])
            values[222 + 15 * side + high * (high + 1) // 2 + low] += ONE
        values[5] += sign * sum(round(128 / steps) for _, steps in rings)
    values[4], values[5] = int(values[4] / 6), int(values[5] / 4)
    terms = [name.split(":")[0] for name in model["row_names"][:252]]
    used = [(row, value, 0) for row, value in enumerate(values) if terms[row] in model["terms"]]
    if "roles" in model["terms"]:
        used += [(row, 512, 0) for side in range(2) for row in amazons_roles(board, side, queen, king)]
    if "blocks" in model["terms"]:
        used += [(row, 256, 0) for row in amazons_blocks(board, queen, king)]
    return list(board.values()).count(2), used


def pair(one: int, other: int) -> int:
    return comb(max(one, other) + 1, 2) + min(one, other)


def nogo(model: Model, board: Board) -> tuple[int, Features]:
    def near(point: Square) -> list[Square]:
        return [(point[0] + dx, point[1] + dy) for dx, dy in ((-1, 0), (1, 0), (0, -1), (0, 1))]

    def liberties(stones: Board, point: Square) -> int:
        chain = [point]
        for stone in chain:
            chain.extend(to for to in near(stone) if stones.get(to) == stones[point] and to not in chain)
        return len({to for stone in chain for to in near(stone) if stones.get(to) == 0})

    def state(point: Square) -> int:
        if board[point]:
            return (4 if board[point] == 1 else 7) + min(liberties(board, point), 3)
        tries = [board | {point: side} for side in (1, -1)]
        mine, theirs = (all(liberties(own, to) for to in [point, *near(point)] if own.get(to)) for own in tries)
        return 1 + mine + 2 * theirs

    states, rows = {point: state(point) for point in board}, []
    for (x, y), here in states.items():
        left, right, above, below = (states.get(to, 0) for to in near((x, y)))
        across = states.get((x + 1, y + 1), 0)
        if "crosses" in model["terms"] and 2 <= here <= 4:
            rows.append(2211 * (here - 2) + pair(pair(left, right), pair(above, below)))
        if "blocks" in model["terms"] and across and {here, right, below, across} & {2, 3, 4}:
            rows.append(6633 + pair(pair(here, across), pair(right, below)))
    mine, theirs, shared = (list(states.values()).count(own) for own in (2, 3, 4))
    band = shared if shared < 16 else 12 + shared // 8 * 2 + shared % 2
    rows += [8844 + 34 * (max(-8, min(mine - theirs, 8)) + 8) + band] * ("counts" in model["terms"])
    margin = 0
    for side in range(2):
        seeds = {point for point in board if states[point] == 2 + side}
        while seeds:
            touched = [seeds.pop()]
            for point in touched:
                if states[point] == 2 + side or board[point] == 1 - 2 * side:
                    touched.extend(to for to in near(point) if to in board and to not in touched)
            seeds -= set(touched)
            found = [states[to] for to in touched]
            points, dead, foreign, both = map(found.count, (2 + side, 1, 3 - side, 4))
            row = 9422 + 294 * side + 42 * min(points, 6) + 21 * min(dead, 1) + 7 * min(foreign, 2) + min(both, 6)
            rows += [row] * ("groups" in model["terms"])
            margin += (1 - 2 * side) * (points - (dead == 0))
    rows += [10010 + 34 * (max(-8, min(margin, 8)) + 8) + band] * ("margin" in model["terms"])
    return sum(map(abs, board.values())), [(row, ONE, 0) for row in rows]


def ataxx(model: Model, board: Board) -> tuple[int, Features]:
    def count(square: Square, side: int, steps: int) -> int:
        around = product(range(-steps, steps + 1), repeat=2)
        return sum(board.get((square[0] + dx, square[1] + dy)) == side for dx, dy in around)

    def gain(side: int) -> int:
        targets = [square for square in empty if count(square, side, 2)]
        return max((2 * count(square, -side, 1) + (count(square, side, 1) > 0) for square in targets), default=0)

    def room(side: int) -> int:
        return min(sum(count(square, side, 1) > 0 for square in empty), 15)

    empty = [square for square in board if not board[square]]
    digits = np.array([{1: 1, -1: 2}.get(content, 0) for content in board.values()])
    rows: list[int] = []
    for index in range(len(model["patterns"])):
        images = model[f"pattern_{index}_squares"]
        rows.extend(model[f"pattern_{index}_rows"][digits[images] @ 3 ** np.arange(images.shape[1])])
    values = {
        "lead": 30 + max(-30, min(int(sum(digits == 1) - sum(digits == 2)), 30)),
        "gains": 18 * gain(1) + gain(-1),
        "room": 16 * room(1) + room(-1),
        "empties": min(len(empty), 45),
    }
    rows += [first + values[term] for term, first in zip(model["terms"], model["term_rows"], strict=True)]
    return 45 - values["empties"], [(row, ONE, 0) for row in rows]


def run_net(model: Model, stage: int, ply: int, rows: Any, values: Any, regions: Any) -> int:
    """The score in 128ths of a point, by the model's own list of operations."""
    sharing = dict(zip(model["tensor_names"], model["tensor_sharing"], strict=True))

    def argument(word: str) -> Any:
        if word not in sharing:
            return int(word)
        copies = len(model[word]) if model[word].ndim else 1
        phase = stage * copies // int(model["stages"])
        return model[word][{"shared": (), "phase": phase, "stage": stage, "ply": min(ply, copies - 1)}[sharing[word]]]

    x, total = np.zeros(0, dtype=np.int64), 0
    for name, *words in map(str.split, model["operations"]):
        operation: list[Any] = [name, *map(argument, words)]
        match operation:
            case "embed" | "pool", embeddings, bias, shift:
                accumulator = ((values @ embeddings[rows] + 512) >> 10) + bias
                if name == "pool":
                    sums = (values * (regions == np.unique(regions)[:, None])) @ embeddings[rows]
                    accumulator = np.maximum((sums + 512) >> 10, 0).sum(0) + bias
                x = np.concatenate([x, np.clip(accumulator, -32768 >> shift, 32767 >> shift) << shift])
            case "districts", embeddings, threshold, shift:
                found = np.unique(regions)
                sums = np.maximum(((values * (regions == found[:, None])) @ embeddings[rows] + 512) >> 10, 0)
                excess = sum(np.maximum(sums[found // 64 == part].sum(0) - threshold, 0) for part in range(1, 10))
                x = np.concatenate([x, np.minimum(excess, 32767 >> shift) << shift])
            case "clamp", low, high:
                x = np.clip(x, low, high)
            case "scale", factors:
                x = np.clip((x * factors + 2048) >> 12, -32768, 32767)
            case "product", offset:
                x = np.clip((x[: len(x) - offset] * x[offset:] + 256) >> 9, -32768, 32767)
            case "dense", weights, bias, shift, most:
                x = np.clip((x @ weights + bias) >> shift, -most - 1, most)
            case "tap", weights:
                total += int(x @ weights)
            case "score", bias, factor:
                total = (total * factor >> 16) + int(bias)
            case "policy", *_:
                pass
            case _:
                sys.exit(f"error: the operation {name} is unknown to this script")
    return total


def evaluate(model: Model, cells: str, mover: str) -> float:
    """The score of an unfinished game for the side to move."""
    size, game = int(model["size"]), str(model["game"]).split("-")[0]
    contents = {"X": -1, "O": -1, "-": 0, "#": 2, mover: 1}
    board = {(index % size, index // size): contents[cell] for index, cell in enumerate(cells)}
    features_of = {"reversi": reversi, "gomoku": gomoku, "amazons": amazons, "nogo": nogo, "ataxx": ataxx}[game]
    ply, features = features_of(model | {"mover": mover}, board)
    stage, (rows, values, regions) = model["stage_by_ply"][ply], np.array(features, dtype=np.int64).reshape(-1, 3).T
    if model["kind"] == "tables":
        score = int(values @ model["weights"][stage, rows] * 128 // model["steps"] / ONE)
    else:
        score = run_net(model, int(stage), ply, rows, values, regions)
    most = 8191 if game == "reversi" else 99 * 128
    return max(-most, min(most, score)) / 128


if __name__ == "__main__":
    arrays = dict(np.load(sys.argv[1]))
    for text in sys.stdin:
        print(evaluate(arrays, *text.split()))
