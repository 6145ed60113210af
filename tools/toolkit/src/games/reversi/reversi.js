/**
 * @param {{PARITY: number, MOBILITY: number, FRONTIER: number, STABILITY: number, patterns: number[],
 *   marked_patterns: number[]}} constants
 * @param {{begin(ply: number): void, add(row: number, value: number): void, output(): number}} scorer
 * @returns {(board: ArrayLike<number>, mover: number) => number}
 */
export function evaluator({ PARITY, MOBILITY, FRONTIER, STABILITY, patterns, marked_patterns }, scorer) {
  const squares = Array.from({ length: 64 }, (_, square) => square);
  /** @type {(square: number, symmetry: number) => number} */
  const turn = (square, symmetry) =>
    (symmetry & 4 ? (square % 8) * 8 + (square >> 3) : square) ^ (symmetry & 1 ? 7 : 0) ^ (symmetry & 2 ? 56 : 0);
  // The squares from each one outwards, in eight directions. Direction 7 - d is the opposite of d.
  const rays = squares.map((square) =>
    [0, 1, 2, 3, 5, 6, 7, 8].map((way) => {
      const [dx, dy, ray] = [(way % 3) - 1, Math.floor(way / 3) - 1, /** @type {number[]} */ ([])];
      for (let x = (square % 8) + dx, y = (square >> 3) + dy; !((x | y) & ~7); x += dx, y += dy) ray.push(8 * y + x);
      return ray;
    }),
  );

  let nextRow = 0;
  /**
   * Each place of a pattern on the board, with the row of each way to fill it. Mirrored fillings share one.
   * @type {(list: number[], base: number) => {squares: number[], rows: Int32Array}[]}
   */
  function imagesOf(list, base) {
    const images = [];
    for (let start = 0; list[start]; start += list[start] + 1) {
      const pattern = list.slice(start + 1, start + 1 + list[start]);
      const rows = new Int32Array(base ** pattern.length);
      const turned = [0, 1, 2, 3, 4, 5, 6, 7].map((symmetry) => pattern.map((square) => turn(square, symmetry)));
      const covers = turned.map((image) => [...image].sort().join());
      images.push(...turned.filter((_, i) => covers.indexOf(covers[i]) === i).map((squares) => ({ squares, rows })));
      const mirrors = turned.filter((_, i) => i > 0 && covers[i] === covers[0]);
      const places = mirrors.map((mirror) => mirror.map((square) => base ** pattern.indexOf(square)));
      for (let filling = 0; filling < rows.length; filling++) {
        let least = filling;
        for (const place of places) {
          let mirrored = 0;
          for (let i = 0, rest = filling; rest; i++, rest = (rest / base) | 0) mirrored += (rest % base) * place[i];
          least = Math.min(least, mirrored);
        }
        rows[filling] = least === filling ? nextRow++ : rows[least];
      }
    }
    return images;
  }
  const images = imagesOf(patterns, 3);
  const markedImages = imagesOf(marked_patterns, 6);

  /** @type {(board: ArrayLike<number>, ray: number[], color: number) => number} */
  function turnedAlong(board, ray, color) {
    let run = 0;
    while (run < ray.length && board[ray[run]] === -color) run++;
    return run < ray.length && board[ray[run]] === color ? run : 0;
  }

  /** @type {(board: ArrayLike<number>, test: (ray: number[]) => unknown) => number} */
  const countEmpty = (board, test) => squares.reduce((sum, at) => sum + +(!board[at] && rays[at].some(test)), 0);

  /** @type {Map<string, number>} */
  const knownEdges = new Map();
  /**
   * A bit for each disc of an edge that no order of moves along it turns.
   * @type {(edge: number[]) => number}
   */
  function stableOnEdge(edge) {
    let stable = knownEdges.get(edge.join());
    if (stable !== undefined) return stable;
    stable = edge.reduce((bits, disc, x) => bits | (+(disc !== 0) << x), 0);
    for (let move = 0; move < 16; move++) {
      const [x, color, after] = [move >> 1, move & 1 ? 1 : -1, [...edge]];
      if (edge[x]) continue;
      after[x] = color;
      for (const ray of [rays[x][3], rays[x][4]]) {
        for (const square of ray.slice(0, turnedAlong(edge, ray, color))) {
          after[square] = color;
          stable &= ~(1 << square);
        }
      }
      stable &= stableOnEdge(after);
    }
    knownEdges.set(edge.join(), stable);
    return stable;
  }

  /**
   * Counts stable discs on the edges, and inner ones whose every line is full or has a stable neighbour.
   * @type {(board: ArrayLike<number>, color: number) => number}
   */
  function countStable(board, color) {
    const stable = new Set();
    for (const symmetry of [0, 2, 4, 5]) {
      const edge = squares.slice(0, 8).map((x) => turn(x, symmetry));
      const bits = stableOnEdge(edge.map((square) => board[square]));
      for (const [x, square] of edge.entries()) if (board[square] === color && (bits >> x) & 1) stable.add(square);
    }
    /** @type {(one: number[], other: number[]) => boolean} */
    const isSafe = (one, other) =>
      stable.has(one[0]) || stable.has(other[0]) || [...one, ...other].every((square) => board[square]);
    const inner = squares.filter((square) => board[square] === color && rays[square].every((ray) => ray.length));
    for (let before = -1; before !== stable.size; ) {
      before = stable.size;
      for (const at of inner) if (rays[at].every((ray, way) => isSafe(ray, rays[at][7 - way]))) stable.add(at);
    }
    return stable.size;
  }

  return (board, mover) => {
    /** @type {(firstRow: number, count: (color: number) => number) => void} */
    function addCounts(firstRow, count) {
      if (firstRow < 0) return;
      scorer.add(firstRow + count(mover), 1);
      scorer.add(firstRow + 65 + count(-mover), 1);
    }
    const [own, other] = [mover, -mover].map((color) => countEmpty(board, (ray) => turnedAlong(board, ray, color)));
    const empties = countEmpty(board, () => true);
    if (!own && !other) {
      const lead = squares.reduce((sum, square) => sum + board[square] * mover, 0);
      return lead + Math.sign(lead) * empties;
    }
    scorer.begin(60 - empties);
    for (const { squares, rows } of images) {
      scorer.add(rows[squares.reduceRight((filling, square) => 3 * filling + 1 + board[square] * mover, 0)], 1);
    }
    /** @type {(square: number, color: number) => number} */
    const canPlay = (square, color) => +rays[square].some((ray) => turnedAlong(board, ray, color));
    /** @type {(square: number) => number} */
    const mark = (at) => (board[at] ? 4 + +(board[at] !== mover) : canPlay(at, mover) + 2 * canPlay(at, -mover));
    for (const { squares, rows } of markedImages) {
      scorer.add(rows[squares.reduceRight((filling, square) => 6 * filling + mark(square), 0)], 1);
    }
    if (PARITY >= 0) scorer.add(PARITY + (empties % 2), 1);
    addCounts(MOBILITY, (color) => (color === mover ? own : other));
    addCounts(FRONTIER, (color) => countEmpty(board, (ray) => ray.length && board[ray[0]] === color));
    addCounts(STABILITY, (color) => countStable(board, color));
    return Math.max(-8191, Math.min(scorer.output(), 8191)) / 128;
  };
}
