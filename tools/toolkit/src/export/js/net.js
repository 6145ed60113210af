/** @typedef {{width: number, starts: number[], numbers: number[]}} Tensor */

/**
 * Each feature adds its embedding to an accumulator, and the operations turn that into 128ths of a point.
 * @param {{VALUE_BITS: number, operations: string[], tensors: Record<string, Tensor>}} constants
 * @param {Int8Array} weights
 * @returns {{begin(ply: number): void, add(row: number, value: number): void, endRegion(): void, endDistrict(): void, output(): number}}
 */
export function scorer({ VALUE_BITS, operations, tensors }, weights) {
  const steps = operations.map((operation) => operation.split(" "));
  const embeddings = steps.filter(([name]) => name === "embed" || name === "pool").map(([, name]) => tensors[name]);
  const isPooled = steps.flatMap(([name, tensor]) =>
    name === "embed" || name === "pool" ? Array(tensors[tensor].width).fill(name === "pool") : [],
  );
  const sums = new Int32Array(isPooled.length);
  const pooled = new Int32Array(isPooled.length);
  // What `pooled` was at the end of the last district, and what the districts have beyond the threshold.
  const before = new Int32Array(isPooled.length);
  const excess = new Int32Array(isPooled.length);
  const threshold = Number(steps.find(([name]) => name === "districts")?.[2] ?? 0);
  /** @type {(sum: number) => number} */
  const round = (sum) => (sum + ((1 << VALUE_BITS) >> 1)) >> VALUE_BITS;
  let ply = 0;
  /** @type {(number: number, low: number, high: number) => number} */
  const clamp = (number, low, high) => Math.max(low, Math.min(number, high));
  /** @type {(one: number, other: number, shift: number) => number} */
  const multiply = (one, other, shift) => clamp((one * other + (1 << (shift - 1))) >> shift, -32768, 32767);
  /** @type {(name: string, index: number) => number} */
  const at = (name, index) => tensors[name].numbers[tensors[name].starts[ply] + index];

  /** @type {(x: number[], words: string[]) => number[]} */
  function dense(x, [, matrix, bias, shift, most]) {
    const { width, starts, numbers } = tensors[matrix];
    const units = Array.from({ length: width }, (_, unit) => at(bias, unit));
    for (let i = 0, start = starts[ply]; i < x.length; i++, start += width) {
      for (let unit = 0; x[i] && unit < width; unit++) units[unit] += x[i] * numbers[start + unit];
    }
    return units.map((sum) => clamp(sum >> +shift, -most - 1, +most));
  }

  return {
    begin(moves) {
      ply = clamp(moves, 0, embeddings[0].starts.length - 1);
      for (const numbers of [sums, pooled, before, excess]) numbers.fill(0);
    },
    add(row, value) {
      let next = 0;
      for (const { width, starts } of embeddings) {
        for (let i = 0, start = starts[ply] + row * width; i < width; i++) sums[next++] += weights[start + i] * value;
      }
    },
    endRegion() {
      for (let i = 0; i < sums.length; i++) {
        if (isPooled[i]) [pooled[i], sums[i]] = [pooled[i] + Math.max(0, round(sums[i])), 0];
      }
    },
    endDistrict() {
      for (let i = 0; i < sums.length; i++) excess[i] += Math.max(0, pooled[i] - before[i] - threshold);
      before.set(pooled);
    },
    output() {
      this.endRegion();
      /** @type {number[]} */
      let x = [];
      let total = 0;
      let next = 0;
      for (const words of steps) {
        const [name, first, second, third] = words;
        if (name === "embed" || name === "pool") {
          for (let i = 0; i < tensors[first].width; i++, next++) {
            const sum = pooled[next] + round(sums[next]) + at(second, i);
            x.push(clamp(sum, -32768 >> +third, 32767 >> +third) << +third);
          }
        }
        if (name === "districts") {
          const earlier = embeddings.slice(0, embeddings.indexOf(tensors[first]));
          const start = earlier.reduce((sum, { width }) => sum + width, 0);
          for (const sum of excess.subarray(start, start + tensors[first].width)) {
            x.push(Math.min(sum, 32767 >> +third) << +third);
          }
        }
        if (name === "clamp") x = x.map((one) => clamp(one, +first, +second));
        if (name === "scale") x = x.map((one, i) => multiply(one, at(first, i), 12));
        if (name === "product") x = x.slice(+first).map((other, i) => multiply(x[i], other, 9));
        if (name === "dense") x = dense(x, words);
        if (name === "tap") total = x.reduce((sum, one, i) => sum + one * at(first, i), total);
        if (name === "score") total = Number((BigInt(total) * BigInt(second)) >> 16n) + at(first, 0);
      }
      return total;
    },
  };
}
