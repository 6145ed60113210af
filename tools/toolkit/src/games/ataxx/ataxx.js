/**
 * @param {Record<"SIZE" | "STANDARD" | "LEAD" | "GAINS" | "ROOM" | "EMPTIES" | "FIRST_TERM", number> & {patterns: number[]}} constants
 * @param {{begin(ply: number): void, add(row: number, value: number): void, output(): number}} scorer
 * @returns {(board: ArrayLike<number>, mover: number) => number}
 */
export function evaluator({ SIZE, STANDARD, LEAD, GAINS, ROOM, EMPTIES, FIRST_TERM, patterns }, scorer) {
  const squares = Array.from({ length: SIZE * SIZE }, (_, square) => square);
  /** @type {(one: number, other: number) => number} */
  const distance = (one, other) =>
    Math.max(Math.abs((one % SIZE) - (other % SIZE)), Math.abs(Math.floor(one / SIZE) - Math.floor(other / SIZE)));
  const [near, far] = [1, 2].map((steps) =>
    squares.map((square) => squares.filter((other) => distance(square, other) === steps)),
  );
  /** The ternary number that the digits at some places make, lowest first. @type {(digits: number[], places: number[]) => number} */
  const ternary = (digits, places) => places.reduceRight((number, place) => 3 * number + digits[place], 0);

  /** Each image's squares, and the row of each of its configurations. @type {[number[], Int32Array][]} */
  const images = [];
  for (let next = 0, row = 0; patterns[next]; ) {
    const [length, imageCount, mirrorCount] = patterns.slice(next, next + 3);
    const lists = Array.from({ length: imageCount + mirrorCount }, (_, list) =>
      patterns.slice(next + 3 + list * length, next + 3 + (list + 1) * length),
    );
    const mirrors = lists.slice(imageCount);
    const rows = new Int32Array(3 ** length);
    for (let index = 0; index < rows.length; index++) {
      const digits = Array.from({ length }, (_, place) => Math.floor(index / 3 ** place) % 3);
      const least = Math.min(index, ...mirrors.map((mirror) => ternary(digits, mirror)));
      rows[index] = least < index ? rows[least] : row++;
    }
    for (const image of lists.slice(0, imageCount)) images.push([image, rows]);
    next += 3 + lists.length * length;
  }

  return (board, mover) => {
    // 1 for the mover, 2 for the opponent, and 0 for an empty or blocked square.
    const digits = squares.map((square) => +(board[square] === mover) + 2 * +(board[square] === -mover));
    const empty = squares.filter((square) => board[square] === 0);
    /** @type {(among: number[], digit: number) => number} */
    const count = (among, digit) => among.filter((square) => digits[square] === digit).length;
    const [own, other] = [1, 2].map((side) => {
      const targets = empty.filter((square) => count(near[square], side) + count(far[square], side) > 0);
      const gains = targets.map((square) => 2 * count(near[square], 3 - side) + +(count(near[square], side) > 0));
      const room = targets.filter((square) => count(near[square], side) > 0).length;
      return { stones: count(squares, side), canMove: +(targets.length > 0), gain: Math.max(0, ...gains), room };
    });
    const lead = own.stones - other.stones;
    if (STANDARD && !(own.stones && other.stones && (own.canMove || other.canMove))) return 100 * Math.sign(lead);
    if (!STANDARD && !(own.canMove && other.canMove))
      return 100 * Math.sign(lead + (own.canMove - other.canMove) * empty.length);

    const empties = Math.min(empty.length, 45);
    scorer.begin(45 - empties);
    for (const [image, rows] of images) scorer.add(rows[ternary(digits, image)], 1);
    if (LEAD) scorer.add(FIRST_TERM + 30 + Math.max(-30, Math.min(lead, 30)), 1);
    if (GAINS) scorer.add(FIRST_TERM + 61 + 18 * own.gain + other.gain, 1);
    if (ROOM) scorer.add(FIRST_TERM + 385 + 16 * Math.min(own.room, 15) + Math.min(other.room, 15), 1);
    if (EMPTIES) scorer.add(FIRST_TERM + 641 + empties, 1);
    return Math.max(-99, Math.min(scorer.output() / 128, 99));
  };
}
