/**
 * A binary range decoder. Each weight is stored as its change since the stage before: its length, then its bits.
 * @param {string} text In base 64.
 * @param {Int8Array | Int16Array} weights
 * @param {number} stride
 */
export function unpack(text, weights, stride) {
  const bytes = atob(text);
  const chances = new Uint16Array(2 * 18 * 18).fill(32768);
  // The ends of the interval, and the code within it.
  const state = Uint32Array.of(0, 0xffffffff, 0);
  let read = 0;
  while (read < 4) state[2] = (state[2] << 8) | bytes.charCodeAt(read++);

  /** @param {number} context */
  function nextBit(context) {
    const chance = chances[context];
    const middle = state[0] + Math.floor(((state[1] - state[0]) * chance) / 65536);
    const bit = state[2] <= middle ? 1 : 0;
    state[bit] = middle + 1 - bit;
    chances[context] = bit ? chance + ((65535 - chance) >> 6) : chance - (chance >> 6);
    while ((state[0] ^ state[1]) >>> 24 === 0) {
      state[0] <<= 8;
      state[1] = (state[1] << 8) | 255;
      state[2] = (state[2] << 8) | bytes.charCodeAt(read++);
    }
    return bit;
  }

  for (let i = 0, lastLength = 0; i < weights.length; i++) {
    let length = 0;
    let code = 1;
    while (nextBit(18 * lastLength + length)) length++;
    for (let place = length - 1; place >= 0; place--) code = 2 * code + nextBit(18 * (18 + length) + place);
    weights[i] = (code & 1 ? code >> 1 : -(code >> 1)) + (i < stride ? 0 : weights[i - stride]);
    lastLength = length;
  }
  return weights;
}
