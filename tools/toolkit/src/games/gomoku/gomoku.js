/**
 * @param {Record<string, number>} constants
 * @param {{begin(ply: number): void, add(row: number, value: number): void, endRegion(): void, endDistrict(): void, output(): number}} scorer
 * @returns {(board: ArrayLike<number>, mover: number) => number}
 */
export function evaluator(constants, scorer) {
  const { SIZE, EXACTLY_FIVE, RENJU, MOST_STONES, POINTS, STONES, THREATS, REGIONS, WHITE, LINES } = constants;
  // What a stone makes on one line, judged by so many points on each side.
  const [DEAD, BLOCKED_ONE, OPEN_ONE, BLOCKED_TWO, OPEN_TWO, WIDE_TWO, WIDEST_TWO] = [0, 1, 2, 3, 4, 5, 6];
  const [BLOCKED_THREE, LOOSE_THREE, OPEN_THREE, WIDE_THREE, BLOCKED_FOUR, OPEN_FOUR, FIVE] = [7, 8, 9, 10, 11, 12, 13];
  // Black's under renju. In a code they count as dead.
  const [OVERLINE, TWO_FOURS] = [14, 15];
  const REACH = 4 + EXACTLY_FIVE + RENJU;
  const CODES = 2380;
  const PLAIN_ROWS = 4 * CODES + 4096;
  // The pairs of arms, which are the four points on one side of a point.
  const PAIRS = (121 * 122) / 2;
  const known = new Int8Array(1 << (4 * REACH + RENJU)).fill(-1);

  /**
   * `own` and `blocked` have a bit for each point, in order, but for the stone's own.
   * @type {(own: number, blocked: number, hasFouls: boolean) => number}
   */
  function lineShape(own, blocked, hasFouls) {
    const index = (+hasFouls << (4 * REACH)) | (own << (2 * REACH)) | blocked;
    if (known[index] >= 0) return known[index];
    const ways = new Int32Array(16);
    let run = 1;
    for (let i = REACH; (own >> i) & 1; i++) run++;
    for (let i = REACH - 1; i >= 0 && (own >> i) & 1; i--) run++;
    for (let i = 0; i < 2 * REACH; i++) {
      if (!(((own | blocked) >> i) & 1)) ways[lineShape(own | (1 << i), blocked, hasFouls)]++;
    }
    const threes = ways[OPEN_THREE] + ways[WIDE_THREE];
    if (run === 5 || (run > 5 && !EXACTLY_FIVE && !hasFouls)) known[index] = FIVE;
    else if (hasFouls && run > 5) known[index] = OVERLINE;
    else if (hasFouls && run < 4 && ways[FIVE] > 1) known[index] = TWO_FOURS;
    else if (ways[FIVE]) known[index] = BLOCKED_FOUR + +(ways[FIVE] > 1);
    else if (ways[OPEN_FOUR]) known[index] = OPEN_THREE + +(ways[OPEN_FOUR] > 1);
    else if (ways[BLOCKED_FOUR]) known[index] = BLOCKED_THREE + +(ways[BLOCKED_FOUR] > 2);
    else if (threes) known[index] = OPEN_TWO + +(threes > 2) + +(threes > 3);
    else if (ways[BLOCKED_THREE] + ways[LOOSE_THREE]) known[index] = BLOCKED_TWO;
    else if (ways[OPEN_TWO] + ways[WIDE_TWO] + ways[WIDEST_TWO]) known[index] = OPEN_ONE;
    else known[index] = ways[BLOCKED_TWO] ? BLOCKED_ONE : DEAD;
    return known[index];
  }

  /**
   * The four line shapes of a stone of `color` on a point.
   * @type {(board: ArrayLike<number>, point: number, color: number) => number[]}
   */
  function pointShapes(board, point, color) {
    return [0, 1, 1, 1].map((dx, line) => {
      let own = 0;
      let blocked = 0;
      for (let i = 0; i < 2 * REACH; i++) {
        const distance = i - REACH + +(i >= REACH);
        const x = (point % SIZE) + distance * dx;
        const y = Math.floor(point / SIZE) + distance * (dx ? line - 2 : 1);
        const stone = x < 0 || y < 0 || x >= SIZE || y >= SIZE ? -color : board[y * SIZE + x];
        own |= +(stone === color) << i;
        blocked |= +(stone === -color) << i;
      }
      return lineShape(own, blocked, RENJU === 1 && color === 1);
    });
  }

  /**
   * A bit for the threat that a point's two best shapes make: three, three and more, four, fork, open four or five.
   * @type {(second: number, best: number) => number}
   */
  function threat(second, best) {
    if (best === FIVE) return 32;
    if (best === OPEN_FOUR || second === BLOCKED_FOUR) return 16;
    if (second >= OPEN_THREE) return 8;
    if (best === BLOCKED_FOUR) return 4;
    return best < OPEN_THREE ? 0 : second >= OPEN_TWO ? 2 : 1;
  }

  /**
   * The same for Black under renju, where what may be a foul counts only as a plain four or three.
   * @type {(lines: number[], second: number, best: number) => number}
   */
  function blackThreat(lines, second, best) {
    const threes = lines.filter((shape) => shape === OPEN_THREE || shape === WIDE_THREE).length;
    const mayBeFoul = Math.max(...lines) > FIVE || threes > 1 || second >= BLOCKED_FOUR;
    if (best === FIVE || !mayBeFoul) return threat(second, best);
    return best >= BLOCKED_FOUR || lines.includes(TWO_FOURS) ? 4 : +(best >= OPEN_THREE);
  }

  /**
   * The rows of the term `lines` on a point, counted from that term's first.
   * @type {(board: ArrayLike<number>, point: number, mover: number) => number[]}
   */
  function lineRows(board, point, mover) {
    /**
     * 0 for an empty point, 1 for the mover's stone, 2 for the opponent's and 3 off the board.
     * @type {(dx: number, dy: number) => number}
     */
    const at = (dx, dy) => {
      const x = (point % SIZE) + dx;
      const y = Math.floor(point / SIZE) + dy;
      return x < 0 || y < 0 || x >= SIZE || y >= SIZE ? 3 : (board[y * SIZE + x] * mover + 3) % 3;
    };
    const centre = at(0, 0);
    const rows = [];
    for (const [line, dx] of [0, 1, 1, 1].entries()) {
      const contents = [-4, -3, -2, -1, 1, 2, 3, 4].map((step) => at(step * dx, step * (dx ? line - 2 : 1)));
      if (!centre && contents.every((content) => content % 3 === 0)) continue;
      const arms = [contents.slice(0, 4), contents.slice(4).reverse()].map((inwards) =>
        inwards.reduce((number, content) => (content === 3 ? 0 : 3 * number + content + 1), 0),
      );
      const high = Math.max(...arms);
      /** @type {(holds: (content: number) => boolean) => number} */
      const bits = (holds) => contents.reduce((all, content, i) => all | (+holds(content) << (i + REACH - 4)), 0);
      const [own, other] = [1, 2].map((side) =>
        lineShape(
          bits((content) => content === side),
          bits((content) => content !== side && content > 0),
          RENJU === 1 && (side === 1) === (mover === 1),
        ),
      );
      rows.push(centre * PAIRS + (high * (high + 1)) / 2 + Math.min(...arms));
      rows.push(3 * PAIRS + 256 * centre + 16 * own + other);
    }
    const crowds = [0, 0, 0, 0];
    for (let dy = -2; dy <= 2; dy++) {
      for (let dx = -2; dx <= 2; dx++) crowds[at(dx, dy)] += [0, 2, 1][Math.max(Math.abs(dx), Math.abs(dy))];
    }
    const crowded = 12 * Math.min(crowds[1], 11) + Math.min(crowds[2], 11);
    return crowded ? [...rows, 3 * PAIRS + 768 + crowded] : rows;
  }

  /** @type {number[][]} */
  const regions = Array.from({ length: REGIONS || LINES ? 9 : 1 }, () => []);
  /** @type {(place: number) => number} */
  const third = (place) => (REGIONS || LINES) * Math.floor((6 * place + 3) / (2 * SIZE));
  for (let point = 0; point < SIZE * SIZE; point++) {
    regions[3 * third(Math.floor(point / SIZE)) + third(point % SIZE)].push(point);
  }

  return (board, mover) => {
    const stones = Array.from(board).filter(Boolean).length;
    let threats = 0;
    let winner = 0;
    /** @type {(row: number) => void} */
    const count = (row) => {
      scorer.add(row, 1);
      if (WHITE && mover === -1) scorer.add(PLAIN_ROWS + row, 1);
    };
    scorer.begin(stones);
    for (const points of regions) {
      for (const point of points) {
        for (const [side, color] of [mover, -mover].entries()) {
          if (board[point] === -color) continue;
          const lines = pointShapes(board, point, color);
          const [a, b, c, d] = lines.map((shape) => (shape > FIVE ? DEAD : shape)).sort((one, other) => one - other);
          // The number of the four shapes among all sorted fours.
          const code = a + (b * (b + 1)) / 2 + (c * (c + 1) * (c + 2)) / 6 + (d * (d + 1) * (d + 2) * (d + 3)) / 24;
          if (board[point]) {
            if (d === FIVE && winner >= 0) winner = side ? -1 : 1;
            if (STONES) count((2 * side + 1) * CODES + code);
          } else {
            threats |= (RENJU && color === 1 ? blackThreat(lines, c, d) : threat(c, d)) << (6 * side);
            if (POINTS && d > OPEN_ONE) count(2 * side * CODES + code);
          }
        }
        if (LINES) {
          for (const row of lineRows(board, point, mover)) scorer.add((1 + WHITE) * PLAIN_ROWS + row, 1);
          scorer.endRegion();
        }
      }
      if (REGIONS) count(0);
      scorer.endRegion();
      scorer.endDistrict();
    }
    if (winner || stones >= MOST_STONES) return 100 * winner;
    if (THREATS) count(4 * CODES + threats);
    return Math.max(-99, Math.min(scorer.output() / 128, 99));
  };
}
