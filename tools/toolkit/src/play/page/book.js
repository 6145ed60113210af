// The moves that the opening book has for the position.

/** @import {BookMove, Move, State, Variant} from "./types" */

import { cause, element, make, refill, write } from "./dom.js";
import { ask } from "./engine.js";
import { scoreText } from "./scores.js";
import { words } from "./words.js";

/**
 * Lists them, and returns them with the best first.
 * @param {State} state
 * @param {Variant} variant
 * @param {{signal: AbortSignal, play: (move: Move) => void}} page
 * @returns {Promise<BookMove[]>}
 */
export async function showBook({ game, start, moves, at }, variant, { signal, play }) {
  element("book").hidden = !variant.hasBook;
  if (!variant.hasBook) return [];
  /** @param {BookMove} own @returns {HTMLElement} */
  const button = ({ move, score }) =>
    make("button", { type: "button", onclick: () => play(move) }, `${move.text} ${scoreText(variant, score)}`);
  try {
    const found = await ask({ ask: "book", game, start, moves, at }, { lane: "book", signal });
    refill(element("book-moves"), found.map(button));
    write("book-note", found.length > 0 ? words().inBook : words().outOfBook);
    return found;
  } catch (failure) {
    element("book-moves").replaceChildren();
    write("book-note", cause(failure));
    return [];
  }
}
