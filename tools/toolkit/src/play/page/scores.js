// Scores as people read them: a margin of discs, or a chance of winning.

/** @import {Variant} from "./types" */

import { words } from "./words.js";

/** The margin, or the chance in percent. @param {Variant} variant @param {number} score @returns {number} */
export const expectation = ({ pointsPerLogit }, score) =>
  pointsPerLogit ? 100 / (1 + Math.exp(-score / pointsPerLogit)) : score;

/** @param {number} number @param {number} digits @returns {string} */
export function signed(number, digits) {
  const size = Math.abs(number).toFixed(digits);
  return Number(size) === 0 ? size : (number > 0 ? "+" : "−") + size;
}

/** @param {Variant} variant @param {number} score @param {boolean} [isExact] @returns {string} */
export function scoreText(variant, score, isExact = false) {
  if (!variant.pointsPerLogit) return signed(score, isExact ? 0 : 1);
  if (isExact) return words().outcomes[Math.sign(score) + 1] ?? "";
  return `${Math.round(expectation(variant, score))}%`;
}
