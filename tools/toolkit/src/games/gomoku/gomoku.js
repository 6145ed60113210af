/**
 * @param {Record<"SIZE" | "EXACTLY_FIVE" | "POINTS" | "STONES" | "THREATS", number>} constants
 * @param {{begin(ply: number): void, add(row: number, value: number): void, output(): number}} scorer
 * @returns {(board: ArrayLike<number>, mover: number) => number}
 */
export function evaluator({ SIZE, EXACTLY_FIVE, POINTS, STONES, THREATS }, scorer) {
  // What a stone makes on one line, judged by so many points on each side.
  const [DEAD, BLOCKED_ONE, OPEN_ONE, BLOCKED_TWO, OPEN_TWO, WIDE_TWO, WIDEST_TWO] = [0, 1, 2, 3, 4, 5, 6];
  const [BLOCKED_THREE, LOOSE_THREE, OPEN_THREE, WIDE_THREE, BLOCKED_FOUR, OPEN_FOUR, FIVE] = [7, 8, 9, 10, 11, 12, 13];
  const REACH = 4 + EXACTLY_FIVE;
  const CODES = 2380;
  const known = new Int8Array(1 << (4 * REACH)).fill(-1);

  /**
   * `own` and `blocked` have a bit for each point, in order, but for the stone's own.
   * @type {(own: number, blocked: number) => number}
   */
  function lineShape(own, blocked) {
    const index = (own << (2 * REACH)) | blocked;
    if (known[index] >= 0) return known[index];
    const ways = new Int32Array(14);
    let run = 1;
    for (let i = REACH; (own >> i) & 1; i++) run++;
    for (let i = REACH - 1; i >= 0 && (own >> i) & 1; i--) run++;
    for (let i = 0; i < 2 * REACH; i++) if (!(((own | blocked) >> i) & 1)) ways[lineShape(own | (1 << i), blocked)]++;
    const threes = ways[OPEN_THREE] + ways[WIDE_THREE];
    if (run === 5 || (run > 5 && !EXACTLY_FIVE)) known[index] = FIVE;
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
   * The four line shapes of a stone of `color` on a point, from the weakest.
   * @type {(board: ArrayLike<number>, point: number, color: number) => number[]}
   */
  function pointShapes(board, point, color) {
    const shapes = [0, 1, 1, 1].map((dx, line) => {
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
      return lineShape(own, blocked);
    });
    return shapes.sort((one, other) => one - other);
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

  return (board, mover) => {
    const stones = Array.from(board).filter(Boolean).length;
    let threats = 0;
    let winner = 0;
    scorer.begin(stones);
    for (let point = 0; point < board.length; point++) {
      for (const [side, color] of [mover, -mover].entries()) {
        if (board[point] === -color) continue;
        const [a, b, c, d] = pointShapes(board, point, color);
        // The number of the four shapes among all sorted fours.
        const code = a + (b * (b + 1)) / 2 + (c * (c + 1) * (c + 2)) / 6 + (d * (d + 1) * (d + 2) * (d + 3)) / 24;
        if (board[point]) {
          if (d === FIVE && winner >= 0) winner = side ? -1 : 1;
          if (STONES) scorer.add((2 * side + 1) * CODES + code, 1);
        } else {
          threats |= threat(c, d) << (6 * side);
          if (POINTS && d > OPEN_ONE) scorer.add(2 * side * CODES + code, 1);
        }
      }
    }
    if (winner || stones === board.length) return 100 * winner;
    if (THREATS) scorer.add(4 * CODES + threats, 1);
    return Math.max(-99, Math.min(scorer.output() / 128, 99));
  };
}
