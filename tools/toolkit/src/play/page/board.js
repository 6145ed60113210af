// The board: its pieces and marks, and making a move by clicks or keys.

/** @import {Line, Move, Variant, View} from "./types" */

import { element, make, tell } from "./dom.js";
import { scoreText, signed } from "./scores.js";
import { words } from "./words.js";

/** @type {Record<string, "black" | "white" | "arrow">} */
const PIECES = { X: "black", O: "white", "#": "arrow" };
/** On a larger board a score does not fit a phone's square, so a hint is the number of its line. */
const LARGEST_FOR_SCORES = 8;

export class Board {
  #element = element("board");
  /** @type {HTMLButtonElement[]} */
  #squares = [];
  /** @type {{variant: Variant, view: View} | undefined} */
  #shown;
  /** @type {Line[]} */
  #hints = [];
  #isOpen = false;
  #page;
  /** The squares of the move that is being made. @type {number[]} */
  chosen = [];

  /**
   * `refuse` gets an empty square that is no legal move, and `changed` is called when a move is partly made or cancelled.
   * @param {{play: (move: Move) => void, refuse: (square: string) => void, changed: () => void}} page
   */
  constructor(page) {
    this.#page = page;
    this.#element.addEventListener("keydown", (event) => this.#moveFocus(event));
  }

  /** @param {Variant} variant @param {View} view @param {boolean} isOpen Whether the user may move. */
  show(variant, view, isOpen) {
    if (variant !== this.#shown?.variant) this.#layOut(variant);
    this.#shown = { variant, view };
    this.#isOpen = isOpen;
    this.#draw();
  }

  /** Takes no move until the next position is shown. */
  close() {
    this.#isOpen = false;
    this.chosen = [];
    this.#hints = [];
  }

  /** @param {Line[]} lines */
  hint(lines) {
    this.#hints = lines;
    this.#draw();
  }

  /** Scrolls to the board, with its status and buttons if they fit, unless all of it is in view. */
  reveal() {
    const { top, bottom } = this.#element.getBoundingClientRect();
    if (top >= 0 && bottom <= innerHeight) return;
    this.#element.parentElement?.scrollIntoView({ block: "nearest" });
    this.#element.scrollIntoView({ block: "nearest" });
  }

  cancel() {
    this.chosen = [];
    this.#page.changed();
  }

  /** Whether a move starts with the squares chosen so far. @param {Move} move @returns {boolean} */
  #continues(move) {
    return this.chosen.every((square, index) => move.squares[index] === square);
  }

  /** @param {number} square */
  #choose(square) {
    if (!this.#shown || !this.#isOpen) return;
    const { legal, forbidden, cells } = this.#shown.view;
    tell("board-message", forbidden.includes(square) ? words().isForbidden(this.#name(square)) : "");
    if (forbidden.includes(square)) return;
    /** @returns {Move | undefined} */
    const matching = () => legal.find((move) => this.#continues(move) && move.squares[this.chosen.length] === square);
    // A square that cannot come next cancels the move, or starts another.
    const isRepeat = !matching() && this.chosen.includes(square);
    if (!matching()) this.chosen = [];
    const move = isRepeat ? undefined : matching();
    if (move) this.chosen.push(square);
    else if (cells[square] === "-" && legal.some(({ squares }) => squares.length === 1))
      this.#page.refuse(this.#name(square));
    if (move?.squares.length === this.chosen.length) this.#page.play(move);
    else this.#page.changed();
  }

  /** @param {number} square @returns {string} */
  #name(square) {
    if (!this.#shown) return "";
    const { size, rows, style } = this.#shown.variant;
    return `${style.columns.charAt(square % size)}${rows[Math.floor(square / size)]}`;
  }

  /** The board is one stop of the Tab key. @param {number} square */
  #setStop(square) {
    for (const [index, button] of this.#squares.entries()) button.tabIndex = index === square ? 0 : -1;
  }

  /** @param {KeyboardEvent} event */
  #moveFocus(event) {
    const size = this.#shown?.variant.size ?? 1;
    const square = this.#squares.findIndex((button) => button.tabIndex === 0);
    /** @type {Record<string, number>} */
    const steps = {
      ArrowLeft: square % size > 0 ? -1 : 0,
      ArrowRight: square % size < size - 1 ? 1 : 0,
      ArrowUp: -size,
      ArrowDown: size,
    };
    const step = steps[event.key];
    if (step === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    this.#squares[square + step]?.focus();
  }

  /** @param {Variant} variant */
  #layOut({ size, rows, style }) {
    /** @param {string | number} text @returns {HTMLElement} */
    const label = (text) => make("span", { ariaHidden: "true" }, String(text));
    this.#squares = Array.from({ length: size * size }, (_, square) =>
      make("button", { type: "button", onclick: () => this.#choose(square), onfocus: () => this.#setStop(square) }),
    );
    const board = this.#element;
    board.replaceChildren(label(""), ...rows.map((_, x) => label(style.columns.charAt(x))));
    for (const [y, row] of rows.entries()) board.append(label(row), ...this.#squares.slice(y * size, (y + 1) * size));
    board.style.setProperty("--size", String(size));
    board.toggleAttribute("data-green", style.isGreen);
    board.toggleAttribute("data-marked", style.marksMoves);
    this.#setStop((size + 1) * Math.floor(size / 2));
  }

  /** @param {Variant} variant @param {Line} line @returns {string} */
  #hintText(variant, line) {
    if (variant.size > LARGEST_FOR_SCORES) return String(this.#hints.indexOf(line) + 1);
    return variant.pointsPerLogit ? scoreText(variant, line.score, line.exact) : signed(line.score, 0);
  }

  #draw() {
    if (!this.#shown) return;
    const { variant, view } = this.#shown;
    const cells = [...view.cells];
    const [from, to] = this.chosen;
    if (from !== undefined && to !== undefined) [cells[to], cells[from]] = [view.cells.charAt(from), "-"];
    const legal = this.#isOpen ? view.legal.filter((move) => this.#continues(move)) : [];
    const open = new Set(legal.map((move) => move.squares[this.chosen.length]));
    const hints = this.#hints.filter((line) => this.#continues(line.move));
    const last = view.turns.slice(0, view.index).findLast(({ move }) => move.squares.length > 0)?.move.squares ?? [];
    for (const [square, button] of this.#squares.entries()) {
      const piece = PIECES[cells[square] ?? ""] ?? "empty";
      const hint = hints.find(({ move }) => move.squares[this.chosen.length] === square);
      const forbidden = view.forbidden.includes(square);
      const marks = {
        open: open.has(square) && !forbidden,
        forbidden,
        five: view.winningLine.includes(square),
        last: last.includes(square),
        chosen: this.chosen.includes(square),
        best: hint !== undefined && hint === hints[0],
      };
      const set = /** @type {(keyof typeof marks)[]} */ (Object.keys(marks)).filter((mark) => marks[mark]);
      const text = hint ? this.#hintText(variant, hint) : "";
      button.className = [piece, ...set].join(" ");
      if (button.textContent !== text) button.replaceChildren(...(text ? [make("b", {}, text)] : []));
      const said = [this.#name(square), words().squares[piece], ...set.map((mark) => words().squares[mark]), text];
      button.ariaLabel = said.filter(Boolean).join(", ");
    }
  }
}
