/**
 * @param {Record<"SIZE" | "CROSSES" | "BLOCKS" | "COUNTS" | "GROUPS" | "MARGIN", number>} constants
 * @param {{begin(ply: number): void, add(row: number, value: number): void, output(): number}} scorer
 * @returns {(board: ArrayLike<number>, mover: number) => number}
 */
export function evaluator({ SIZE, CROSSES, BLOCKS, COUNTS, GROUPS, MARGIN }, scorer) {
  // What a point can be. A stone's state is followed by those for two liberties, and for three or more.
  const [EDGE, DEAD, MINE, THEIRS, SHARED, OWN, OTHER] = [0, 1, 2, 3, 4, 5, 8];
  // The board is kept with a ring of edge around it.
  const PITCH = SIZE + 2;
  const BESIDE = [-1, 1, -PITCH, PITCH];
  // Unordered pairs of unordered pairs of the 11 states.
  const FOURS = 2211;
  const [FIRST_COUNT, FIRST_GROUP, FIRST_MARGIN] = [8844, 9422, 10010];
  const cells = Array.from({ length: SIZE * SIZE }, (_, at) => (Math.floor(at / SIZE) + 1) * PITCH + (at % SIZE) + 1);
  /** @type {(one: number, other: number) => number} */
  const pair = (one, other) => (one > other ? (one * (one + 1)) / 2 + other : (other * (other + 1)) / 2 + one);
  /** @type {(state: number) => boolean} */
  const isLive = (state) => state >= MINE && state <= SHARED;
  /** @type {(lead: number, shared: number) => number} */
  const leadRow = (lead, shared) =>
    34 * (Math.max(-8, Math.min(lead, 8)) + 8) + (shared < 16 ? shared : 12 + (shared >> 3) * 2 + (shared % 2));

  /**
   * Adds the groups of one side, and returns their spare moves.
   * @type {(stones: Int8Array, states: Int8Array, side: number) => number}
   */
  function addGroups(stones, states, side) {
    const seeds = new Set(cells.filter((cell) => states[cell] === MINE + side));
    let spare = 0;
    for (const first of seeds) {
      const touched = new Set([first]);
      const counts = new Int32Array(OTHER + 3);
      for (const cell of touched) {
        counts[states[cell]]++;
        if (states[cell] !== MINE + side && stones[cell] !== 1 - 2 * side) continue;
        seeds.delete(cell);
        for (const step of BESIDE) touched.add(cell + step);
      }
      const [points, dead] = [counts[MINE + side], Math.min(counts[DEAD], 1)];
      const beside = 21 * dead + 7 * Math.min(counts[THEIRS - side], 2) + Math.min(counts[SHARED], 6);
      if (GROUPS) scorer.add(FIRST_GROUP + 294 * side + 42 * Math.min(points, 6) + beside, 1);
      spare += points + dead - 1;
    }
    return spare;
  }

  return (board, mover) => {
    // 1 for the mover, -1, 0 if empty and 2 for the edge.
    const stones = new Int8Array(PITCH * PITCH).fill(2);
    const states = new Int8Array(PITCH * PITCH);
    const counts = new Int32Array(SHARED + 1);
    for (const [point, cell] of cells.entries()) stones[cell] = board[point] * mover;
    for (const first of cells) {
      if (!stones[first] || states[first] !== EDGE) continue;
      const [chain, liberties] = [new Set([first]), new Set()];
      for (const cell of chain) {
        for (const step of BESIDE) {
          if (!stones[cell + step]) liberties.add(cell + step);
          if (stones[cell + step] === stones[first]) chain.add(cell + step);
        }
      }
      for (const cell of chain)
        states[cell] = (stones[first] === 1 ? OWN : OTHER) + +(liberties.size > 1) + +(liberties.size > 2);
    }
    /**
     * Whether a stone would have a liberty and capture nothing. `own` and `other` are the states with one liberty.
     * @type {(cell: number, own: number, other: number) => boolean}
     */
    const isLegal = (cell, own, other) =>
      BESIDE.every((step) => states[cell + step] !== other) &&
      BESIDE.some((step) => !stones[cell + step] || [own + 1, own + 2].includes(states[cell + step]));
    const empty = cells.filter((cell) => !stones[cell]);
    for (const cell of empty) {
      states[cell] = DEAD + +isLegal(cell, OWN, OTHER) + 2 * +isLegal(cell, OTHER, OWN);
      counts[states[cell]]++;
    }
    if (counts[MINE] + counts[SHARED] === 0) return -100;

    scorer.begin(cells.length - empty.length);
    for (const cell of cells) {
      const [here, right, below, across] = [0, 1, PITCH, PITCH + 1].map((step) => states[cell + step]);
      if (CROSSES && isLive(here)) {
        scorer.add((here - MINE) * FOURS + pair(pair(states[cell - 1], right), pair(states[cell - PITCH], below)), 1);
      }
      if (BLOCKS && across !== EDGE && [here, right, below, across].some(isLive)) {
        scorer.add(3 * FOURS + pair(pair(here, across), pair(right, below)), 1);
      }
    }
    if (COUNTS) scorer.add(FIRST_COUNT + leadRow(counts[MINE] - counts[THEIRS], counts[SHARED]), 1);
    const margin = addGroups(stones, states, 0) - addGroups(stones, states, 1);
    if (MARGIN) scorer.add(FIRST_MARGIN + leadRow(margin, counts[SHARED]), 1);
    return Math.max(-99, Math.min(scorer.output() / 128, 99));
  };
}
