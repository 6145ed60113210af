/**
 * The score, in 128ths of a point, is a sum of weights, each times its feature's value.
 * @param {{ROWS: number, STEPS: number, VALUE_BITS: number, stages: number[]}} constants
 * @param {Int16Array} weights
 * @returns {{begin(ply: number): void, add(row: number, value: number): void, endRegion(): void, endDistrict(): void, output(): number}}
 */
export function scorer({ ROWS, STEPS, VALUE_BITS, stages }, weights) {
  let start = 0;
  let sum = 0;
  return {
    begin(ply) {
      start = stages[Math.max(0, Math.min(ply, stages.length - 1))] * ROWS;
      sum = 0;
    },
    add(row, value) {
      sum += weights[start + row] * value;
    },
    endRegion() {},
    endDistrict() {},
    output: () => Math.trunc((sum * 128) / STEPS / 2 ** VALUE_BITS),
  };
}
