/**
 * @param {Record<string, number>} constants
 * @param {{begin(ply: number): void, add(row: number, value: number): void, output(): number}} scorer
 * @returns {(board: ArrayLike<number>, mover: number) => number}
 */
export function evaluator(constants, scorer) {
  const { SIZE, MOVER, QUEEN, KING, QUEEN_CLOSENESS, KING_CLOSENESS, MOBILITY, TIES, CONFINEMENT } = constants;
  const terms = [MOVER, QUEEN, KING, QUEEN_CLOSENESS, KING_CLOSENESS, MOBILITY, TIES, TIES, CONFINEMENT];
  // The distance of a square that cannot be reached.
  const FAR = 200;
  const WAYS = [0, 1, 2, 3, 5, 6, 7, 8];
  const squares = Array.from({ length: SIZE * SIZE }, (_, square) => square);

  /**
   * Visits each empty square that a slide of at most `longest` steps reaches.
   * @type {(board: ArrayLike<number>, from: number, longest: number, visit: (to: number, steps: number) => void) => void}
   */
  function slides(board, from, longest, visit) {
    for (const way of WAYS) {
      for (let steps = 1; steps <= longest; steps++) {
        const x = (from % SIZE) + steps * ((way % 3) - 1);
        const y = Math.floor(from / SIZE) + steps * (Math.floor(way / 3) - 1);
        if (x < 0 || y < 0 || x >= SIZE || y >= SIZE || board[y * SIZE + x]) break;
        visit(y * SIZE + x, steps);
      }
    }
  }

  /**
   * The fewest moves, of at most `longest` steps each, in which `color` reaches each square.
   * @type {(board: ArrayLike<number>, color: number, longest: number) => number[]}
   */
  function distances(board, color, longest) {
    const found = squares.map((square) => /** @type {number} */ (board[square] === color ? 0 : FAR));
    const queue = squares.filter((square) => board[square] === color);
    for (const from of queue) {
      slides(board, from, longest, (to) => {
        if (found[to] === FAR) queue.push(to);
        found[to] = Math.min(found[to], found[from] + 1);
      });
    }
    return found;
  }

  /**
   * Adds the rows of one side's amazons, and returns their mobility and confinement.
   * @type {(board: ArrayLike<number>, color: number, side: number, otherReach: number[]) => number[]}
   */
  function addAmazons(board, color, side, otherReach) {
    // A bit for each length of slide that ends on or beside a square.
    const rings = new Int32Array(board.length);
    let mobility = 0;
    let confinement = 0;
    for (const square of squares.filter((square) => board[square] === color)) {
      let [moves, liberties, isActive, room] = [0, 0, 0, 0];
      slides(board, square, SIZE, (to, steps) => {
        moves++;
        liberties += +(steps === 1);
        isActive |= +(otherReach[to] < FAR);
        rings[to] |= 1 << steps;
        slides(board, to, 1, (beside) => {
          rings[beside] |= 1 << steps;
          room += 2520 / steps;
        });
      });
      confinement += Math.floor((128 * 100 * 2520) / (10 * 2520 + room));
      const band = [2, 3, 5, 7, 10, 14, 18].filter((least) => moves >= least).length;
      const insets = [square % SIZE, Math.floor(square / SIZE)].map((at) => Math.min(at, SIZE - 1 - at));
      const [low, high] = [Math.min(...insets), Math.max(...insets)];
      if (constants.AMAZONS) scorer.add(30 + 96 * side + 48 * isActive + 8 * Math.min(liberties, 5) + band, 1024);
      if (constants.SQUARES) scorer.add(222 + 15 * side + (high * (high + 1)) / 2 + low, 1024);
    }
    for (const ring of rings) {
      for (let steps = 1; ring >> steps; steps++) mobility += ((ring >> steps) & 1) * Math.round(128 / steps);
    }
    return [mobility, confinement];
  }

  /**
   * Adds what each of a side's amazons does: at the front, at home, and in raids.
   * @type {(board: ArrayLike<number>, color: number, side: number, queen: number[][], king: number[][]) => void}
   */
  function addRoles(board, color, side, queen, king) {
    /** @type {(one: number, other: number) => boolean} */
    const touch = (one, other) =>
      Math.abs((one % SIZE) - (other % SIZE)) < 2 && Math.abs(Math.floor(one / SIZE) - Math.floor(other / SIZE)) < 2;
    /** @type {(count: number) => number} */
    const band = (count) => [1, 2, 4, 7, 11].filter((least) => count >= least).length;
    /** @type {(among: number[], holds: (square: number) => boolean) => number} */
    const count = (among, holds) => among.filter(holds).length;
    const enemy = queen[1 - side];
    const lead = squares.map((square) => king[1 - side][square] - king[side][square]);
    const empty = squares.filter((square) => !board[square]);
    const team = squares.filter((square) => board[square] === color);
    const boards = team.map((amazon) => squares.map((square) => (square === amazon ? color : board[square] && 2)));
    const found = boards.map((alone) => distances(alone, color, SIZE));
    /** @type {(square: number, moves: number) => boolean} */
    const isUnshared = (square, moves) => found.filter((own) => own[square] <= moves).length === 1;
    for (const [index, amazon] of team.entries()) {
      const [reach, inTwo] = [1, 2].map((moves) => empty.filter((square) => found[index][square] <= moves));
      const alone = inTwo.filter((square) => isUnshared(square, 2));
      const liberties = empty.filter((square) => touch(square, amazon));
      const near = squares.filter((square) => liberties.some((liberty) => touch(liberty, square)));
      const front = [
        count(alone, (square) => enemy[square] < FAR),
        count(reach, (square) => enemy[square] === 1),
        count(near, (square) => !board[square] && enemy[square] < FAR && lead[square] > 0),
        count(near, (square) => board[square] === -color),
      ];
      const home = [
        Math.floor(inTwo.length / 3),
        count(alone, (square) => queen[side][square] < enemy[square]),
        count(reach, (square) => enemy[square] > 2),
        count(liberties, (square) => enemy[square] > 1),
      ];
      const raid = [
        count(reach, (square) => lead[square] < 0),
        count(alone, (square) => lead[square] < -1),
        count(reach, (square) => isUnshared(square, 1)),
        count(near, (square) => board[square] === color && square !== amazon),
      ];
      for (const [role, [first, second, third, fourth]] of [front, home, raid].entries()) {
        const kind = 144 * band(first) + 24 * band(second) + 4 * band(third) + Math.min(fourth, 3);
        scorer.add(252 + 864 * (3 * side + role) + kind, 512);
      }
    }
  }

  /**
   * Adds each block of 2x2 that has an amazon, or a square that one can reach.
   * @type {(board: ArrayLike<number>, mover: number, queen: number[][], king: number[][]) => void}
   */
  function addBlocks(board, mover, queen, king) {
    /** @type {(one: number, other: number) => number} */
    const pair = (one, other) => (one > other ? (one * (one + 1)) / 2 + other : (other * (other + 1)) / 2 + one);
    /** @type {(found: number[][], square: number) => number} */
    const first = ([own, other], square) => +(own[square] <= other[square]) + 2 * +(other[square] <= own[square]);
    const states = squares.map((square) => {
      if (board[square]) return +(board[square] === mover) + 2 * +(board[square] === -mover);
      const sides = queen.filter((found) => found[square] < FAR).length;
      return sides && 4 * first(queen, square) + (sides - 1) * first(king, square);
    });
    for (const at of squares.filter((square) => square % SIZE < SIZE - 1 && square < SIZE * (SIZE - 1))) {
      const block = pair(pair(states[at], states[at + SIZE + 1]), pair(states[at + 1], states[at + SIZE]));
      if (block) scorer.add(5436 + block, 256);
    }
  }

  return (board, mover) => {
    const [queen, king] = [SIZE, 1].map((longest) => [mover, -mover].map((color) => distances(board, color, longest)));
    if (!queen[0].includes(1)) return -100;
    // The values of the first rows. A square counts 128, and the integers round towards 0.
    const values = new Int32Array(30);
    values[0] = 1024;
    for (const square of squares.filter((square) => !board[square])) {
      const [q, k] = [queen, king].map((sides) => sides.map((found) => found[square]));
      const band = q.map((distance) => (distance === FAR ? 3 : Math.min(distance, 3) - 1));
      if (band[0] === 3 && band[1] === 3) continue;
      values[6] += 128 * +(q[0] === q[1]);
      values[7] += 128 * +(k[0] === k[1]);
      values[9 + 4 * band[0] + band[1]] += 128;
      for (const side of [0, 1]) {
        const [sign, lead, isFirst] = [1 - 2 * side, k[1 - side] - k[side], q[side] < q[1 - side]];
        values[1] += sign * 128 * +isFirst;
        values[2] += sign * 128 * +(lead > 0);
        values[3] += sign * (128 >> Math.min(q[side] - 1, 8));
        values[4] += sign * 128 * Math.max(0, Math.min(lead, 6));
        if (band[1 - side] === 3) continue;
        values[24 + 3 * side] += 128 * +(lead > 0 && isFirst);
        values[25 + 3 * side] += 128 * +(lead > 1);
        values[26 + 3 * side] += 128 * +(lead > 1 && isFirst);
      }
    }
    scorer.begin(squares.filter((square) => board[square] === 2).length);
    const [own, other] = [mover, -mover].map((color, side) => addAmazons(board, color, side, queen[1 - side]));
    for (const side of constants.ROLES ? [0, 1] : []) addRoles(board, side ? -mover : mover, side, queen, king);
    if (constants.BLOCKS) addBlocks(board, mover, queen, king);
    values[4] /= 6;
    values[5] = (own[0] - other[0]) / 4;
    values[8] = other[1] - own[1];
    for (const [row, value] of values.entries()) {
      if (row < 9 ? terms[row] : row < 24 ? constants.DISTANCES : constants.LEADS) scorer.add(row, value);
    }
    return Math.max(-99, Math.min(scorer.output() / 128, 99));
  };
}
