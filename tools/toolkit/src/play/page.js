// The page knows no rules. It sends the moves so far, and draws what comes back.

/** @typedef {{text: string, squares: number[]}} Move */
/** @typedef {{game: string, title: string, models: string[]}} Variant */
/**
 * @typedef {object} Position
 * @property {string} name
 * @property {number} size
 * @property {number[]} rows
 * @property {string} cells
 * @property {string} toMove
 * @property {Move[]} legal
 * @property {{move: Move, by: string}[]} history
 * @property {string} text
 * @property {number[]} scores Black's, after each move.
 * @property {number | null} result Black's, once the game is over.
 * @property {string} unit
 * @property {{columns: string, isGreen: boolean, marksMoves: boolean, prompts: string[]}} style
 * @property {{move: Move, score: number}[]} hints
 */

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${id}`);
  return found;
}

const board = element("board", HTMLElement);
const game = element("game", HTMLSelectElement);
const model = element("model", HTMLSelectElement);
const colour = element("colour", HTMLSelectElement);
const strength = element("strength", HTMLSelectElement);
const hints = element("hints", HTMLInputElement);
const record = element("record", HTMLTextAreaElement);
const error = element("error", HTMLElement);

/** @type {Record<string, string>} */
const PIECES = { X: "black", O: "white", "#": "arrow", "-": "empty" };
const HINT_TIME = 500;

/** @type {Variant[]} */
let variants = [];
/** @type {Position | undefined} */
let position;
/** @type {HTMLButtonElement[]} */
let squares = [];
/** The squares of the move that is being made. @type {number[]} */
let chosen = [];
/** Counts the changes of the game, so that a late answer about an earlier one is dropped. */
let epoch = 0;
let isWaiting = false;

/** @param {string} word @returns {string} */
const capital = (word) => word.charAt(0).toUpperCase() + word.slice(1);
/** @param {number} score @returns {string} */
const signed = (score) => (score > 0 ? "+" : "") + score.toFixed(Math.abs(score) < 10 ? 1 : 0);
/** @param {string} side @returns {boolean} */
const isHuman = (side) => colour.value === "both" || colour.value === side;

/** @param {string} path @param {object} [request] @returns {Promise<any>} */
async function ask(path, request) {
  const response = await fetch(path, request && { method: "POST", body: JSON.stringify(request) }).catch(() => {
    throw new Error("The server does not answer. Start `evalsmith play` again, and press “Load these moves”.");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(capital(answer.error));
  return answer;
}

/** Goes to the position after `moves`, lets the engine reply, and fetches any hints. @param {string} moves */
async function go(moves) {
  const own = ++epoch;
  const [depth, time] = strength.value.split(",").map((number) => (number ? Number(number) : undefined));
  /** @param {object} request @returns {Promise<Position | undefined>} */
  const step = async (request) => {
    const answer = await ask("api/position", { game: game.value, model: model.value, moves, ...request });
    if (own !== epoch) return undefined;
    position = answer;
    isWaiting = answer.result === null && !isHuman(answer.toMove);
    if (answer.text !== moves || !("time" in request)) record.value = answer.text;
    moves = answer.text;
    draw();
    return answer;
  };
  [chosen, isWaiting, error.textContent] = [[], true, ""];
  board.ariaBusy = "true";
  try {
    let now = await step({});
    while (now && isWaiting) now = await step({ want: "move", depth, time });
    if (now?.result === null && hints.checked) await step({ want: "hints", time: HINT_TIME });
  } catch (failure) {
    if (own !== epoch) return;
    error.textContent = failure instanceof Error ? failure.message : String(failure);
    isWaiting = false;
    draw();
    // The engine may have been interrupted by a game that could not be loaded.
    if (position && position.text !== moves && position.result === null && !isHuman(position.toMove)) {
      const message = error.textContent;
      await go(position.text);
      error.textContent ||= message;
    }
  }
}

/** Whether the move starts with the squares chosen so far. @param {Move} move @returns {boolean} */
const continues = (move) => chosen.every((square, index) => move.squares[index] === square);

/** @param {number} square */
function choose(square) {
  if (!position || isWaiting || !isHuman(position.toMove)) return;
  /** @returns {Move[]} */
  const matching = () =>
    (position?.legal ?? []).filter((move) => continues(move) && move.squares[chosen.length] === square);
  if (matching().length === 0) {
    // A square that cannot come next cancels the move, or starts another.
    const isRepeat = chosen.includes(square);
    chosen = [];
    if (isRepeat || matching().length === 0) return draw();
  }
  const [move] = matching();
  chosen.push(square);
  if (move?.squares.length === chosen.length) go(`${position.text} ${move.text}`);
  else draw();
}

/** @param {number} square */
function focus(square) {
  for (const [index, button] of squares.entries()) button.tabIndex = index === square ? 0 : -1;
}

/** @param {Position} shown */
function layOut({ size, rows, name, style }) {
  /** @param {string | number} text @returns {HTMLElement} */
  const label = (text) => Object.assign(document.createElement("span"), { textContent: text });
  squares = Array.from({ length: size * size }, (_, square) => {
    const button = document.createElement("button");
    button.addEventListener("click", () => choose(square));
    button.addEventListener("focus", () => focus(square));
    return button;
  });
  board.replaceChildren(label(""), ...rows.map((_, x) => label(style.columns.charAt(x))));
  for (const [y, row] of rows.entries()) board.append(label(row), ...squares.slice(y * size, (y + 1) * size));
  board.style.setProperty("--size", String(size));
  board.className = name;
  board.toggleAttribute("data-green", style.isGreen);
  board.toggleAttribute("data-marked", style.marksMoves);
  focus((size + 1) * Math.floor(size / 2));
}

/** @param {Position} shown @returns {string} */
function status({ result, toMove, history, cells, unit, style }) {
  /** @param {string} letter @returns {number} */
  const count = (letter) => cells.split(letter).length - 1;
  const discs = unit === "discs" ? ` Black ${count("X")}, White ${count("O")}.` : "";
  if (result !== null)
    return `Game over: ${result === 0 ? "a draw" : `${result > 0 ? "Black" : "White"} wins`}.${discs}`;
  const last = history.at(-1);
  const pass = last?.move.squares.length === 0 ? `${capital(last.by)} has no move and passes. ` : "";
  const step = style.prompts.length > 0 ? `: ${style.prompts[chosen.length]}` : "";
  return `${pass}${capital(toMove)} ${isHuman(toMove) ? `to move${step}.` : "is thinking…"}${discs}`;
}

function draw() {
  if (!position) return;
  const { size, rows, legal, history, toMove } = position;
  if (squares.length !== size * size || board.className !== position.name) layOut(position);
  const cells = [...position.cells];
  const [from, to] = chosen;
  if (from !== undefined && to !== undefined) [cells[to], cells[from]] = [position.cells.charAt(from), "-"];
  const open = new Set(isHuman(toMove) ? legal.filter(continues).map((move) => move.squares[chosen.length]) : []);
  const advice = hints.checked ? position.hints.filter((hint) => continues(hint.move)) : [];
  const last = history.findLast(({ move }) => move.squares.length > 0)?.move.squares ?? [];
  for (const [square, button] of squares.entries()) {
    const piece = PIECES[cells[square] ?? "-"] ?? "empty";
    const hint = advice.find(({ move }) => move.squares[chosen.length] === square);
    const marks = {
      open: open.has(square),
      last: last.includes(square),
      chosen: chosen.includes(square),
      best: hint && hint === advice[0],
    };
    button.className = piece;
    for (const [mark, isSet] of Object.entries(marks)) button.classList.toggle(mark, Boolean(isSet));
    button.textContent = hint && piece === "empty" ? signed(hint.score) : "";
    const place = `${position.style.columns.charAt(square % size)}${rows[Math.floor(square / size)]}`;
    button.ariaLabel = [place, piece, marks.open && "playable", button.textContent].filter(Boolean).join(", ");
  }
  const best = advice.slice(0, 5).map(({ move, score }) => `${move.text} (${signed(score)})`);
  element("best", HTMLElement).textContent =
    best.length > 0 ? `Best moves, in ${position.unit}: ${best.join(", ")}` : "";
  element("status", HTMLElement).textContent = status(position);
  element("cancel", HTMLElement).hidden = chosen.length === 0;
  element("undo", HTMLButtonElement).disabled = lastOwnMove() < 0;
  board.ariaBusy = String(isWaiting);
  drawGraph(position);
}

/** @param {Position} shown */
function drawGraph({ scores, unit }) {
  /** @param {string} tag @param {Record<string, string | number>} attributes @param {string} [text] @returns {Element} */
  const shape = (tag, attributes, text = "") => {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
    made.textContent = text;
    return made;
  };
  const most = 10 * Math.ceil(Math.max(10, ...scores.map(Math.abs)) / 10);
  const moves = 10 * Math.ceil(Math.max(20, scores.length - 1) / 10);
  /** @param {number} move @returns {number} */
  const x = (move) => 38 + (270 * move) / moves;
  /** @param {number} score @returns {number} */
  const y = (score) => 64 - (54 * score) / most;
  element("graph-title", HTMLElement).textContent = `Black's lead, in ${unit}: ${signed(scores.at(-1) ?? 0)}`;
  element("graph", SVGElement).replaceChildren(
    ...[most, 0, -most].flatMap((score) => [
      shape("path", { d: `M38 ${y(score)}H308`, stroke: score ? "#e3e7ec" : "#98a2b0" }),
      shape("text", { x: 33, y: y(score) + 4, "text-anchor": "end" }, score ? signed(score) : "0"),
    ]),
    ...[0, moves / 2, moves].map((move) =>
      shape("text", { x: x(move), y: 132, "text-anchor": "middle" }, String(move)),
    ),
    shape("text", { x: 173, y: 145, "text-anchor": "middle" }, "moves played"),
    shape("polyline", {
      points: scores.map((score, move) => `${x(move)},${y(score)}`).join(" "),
      fill: "none",
      stroke: "#0072b2",
      "stroke-width": 2,
    }),
  );
}

/** @returns {number} */
const lastOwnMove = () =>
  position?.history.findLastIndex(({ move, by }) => isHuman(by) && move.squares.length > 0) ?? -1;

function undo() {
  const earlier = position?.history.slice(0, lastOwnMove()) ?? [];
  if (lastOwnMove() >= 0) go(earlier.map(({ move }) => move.text).join(" "));
}

function cancel() {
  chosen = [];
  draw();
}

function changeGame() {
  const models = variants.find((variant) => variant.game === game.value)?.models ?? [];
  model.replaceChildren(...models.map((name) => new Option(name, name)));
  position = undefined;
  go("");
}

board.addEventListener("keydown", (event) => {
  const size = position?.size ?? 1;
  const square = squares.findIndex((button) => button.tabIndex === 0);
  /** @type {Record<string, (() => void) | undefined>} */
  const keys = {
    ArrowLeft: () => square % size > 0 && squares[square - 1]?.focus(),
    ArrowRight: () => square % size < size - 1 && squares[square + 1]?.focus(),
    ArrowUp: () => squares[square - size]?.focus(),
    ArrowDown: () => squares[square + size]?.focus(),
    u: undo,
    h: () => hints.click(),
  };
  const action = event.ctrlKey || event.metaKey || event.altKey ? undefined : keys[event.key];
  if (action) event.preventDefault();
  action?.();
});
document.addEventListener("keydown", (event) => event.key === "Escape" && cancel());
game.addEventListener("change", changeGame);
for (const setting of [model, colour, hints]) setting.addEventListener("change", () => go(position?.text ?? ""));
element("new", HTMLElement).addEventListener("click", () => go(""));
element("undo", HTMLElement).addEventListener("click", undo);
element("cancel", HTMLElement).addEventListener("click", cancel);
element("load", HTMLElement).addEventListener("click", () => go(record.value));
element("copy", HTMLElement).addEventListener("click", () => {
  record.value = position?.text ?? "";
  record.select();
  navigator.clipboard.writeText(record.value).catch(() => {
    error.textContent = "The browser did not allow copying. The moves are selected, so press Ctrl+C.";
  });
});

variants = await ask("api/games");
game.replaceChildren(...variants.map((variant) => new Option(variant.title, variant.game)));
changeGame();
