// The page's state, and what each control does to it. It knows no rules: it sends the game, and draws what comes back.

/** @import {Game, Move, State, Variant, View} from "./types" */

import { canUndo, readAddress, remember, variantOf, writeAddress } from "./address.js";
import { analyse } from "./analysis.js";
import { Board } from "./board.js";
import { showBook } from "./book.js";
import { cause, element, tell, typed, write } from "./dom.js";
import { ask, manifest } from "./engine.js";
import { placements, review } from "./graph.js";
import { clearRecordMessages, connectRecord } from "./record.js";
import { setLanguage, words } from "./words.js";

/** @type {Record<string, {depth?: number, time: number}>} */
const STRENGTHS = {
  1: { depth: 1, time: 1000 },
  2: { depth: 3, time: 1000 },
  3: { time: 100 },
  4: { time: 1000 },
  5: { time: 5000 },
};
/** Browsers limit how often an address may change, so while a key is held it follows after this many milliseconds. */
const ADDRESS_DELAY = 150;
/** The most turns that the status tells of. */
const NEWS = 2;
const SETTINGS = /** @type {const} */ (["model", "versus", "you", "strength", "lang"]);

let state = readAddress().state;
/** The latest that the engine has sent, which is of an earlier state while `isStale`. @type {View | undefined} */
let view;
let isStale = true;
let isThinking = false;
/** Whether the address holds a game that the state has dropped. */
let needsEntry = false;
/** A game that was loaded is left as it is, even on the engine's turn, until a move is made or asked for. */
let isPaused = false;
let isGoingBack = false;
/** Aborted by each change of the state, with all that was asked about the earlier one. */
let work = new AbortController();
const board = new Board({ play: playOwn, refuse: explainRefusal, changed: draw });

/** @param {string} id @returns {HTMLSelectElement} */
const select = (id) => typed(id, HTMLSelectElement);
/** @returns {Variant} */
const variant = () => /** @type {Variant} */ (variantOf(state.game));
/** @returns {string[]} */
const played = () => placements(view?.turns ?? []).map(({ move }) => move.text);
/** @returns {number} */
const cursor = () => state.at ?? played().length;
/** @param {string} side @returns {boolean} */
const isHuman = (side) => state.you === "both" || state.you === side;

/** @param {View} shown @returns {string} */
function status({ result, toMove, turns, index, cells, winningLine }) {
  const { style, rule } = variant();
  const discs = style.countsPieces ? words().discs(cells.split("X").length - 1, cells.split("O").length - 1) : "";
  if (result !== null) {
    const winner = result === 0 ? "" : words()[result > 0 ? "black" : "white"];
    return words().over(winner) + (rule === "renju" && winner && winningLine.length === 0 ? words().foul : "") + discs;
  }
  // A pass is told until the side to move has had its say.
  const past = turns.slice(0, index);
  const since = past.slice(past.findLastIndex(({ move, by }) => by === toMove && !move.isPass) + 1);
  const news = since.map(({ move, by }) => {
    if (move.isPass) return words().passed(words()[by]);
    return isHuman(by) ? "" : words().played(words()[by], move.text);
  });
  return [
    ...news.slice(-NEWS),
    isThinking
      ? words().thinking(words()[toMove])
      : words().toMove(words()[toMove], style.prompts[board.chosen.length]),
    discs,
  ].join("");
}

/** Why the engine does not reply, if it does not. @param {View} shown @returns {string} */
function whyNoReply({ result, toMove }) {
  if (state.you === "both") return words().playsBoth;
  if (result !== null || isThinking || isHuman(toMove)) return "";
  return (state.at === null ? words().waits : words().waitsWhileBack)(words()[toMove]);
}

/** The swap, if the user may make it now. @returns {Move | undefined} */
const legalSwap = () =>
  isStale || isThinking ? undefined : view?.legal.find(({ squares, isPass }) => squares.length === 0 && !isPass);

function swap() {
  const move = legalSwap();
  if (move) playOwn(move);
}

/** The number of moves before the user's last one. @returns {number} */
const lastOwnMove = () =>
  placements(view?.turns ?? [])
    .slice(0, cursor())
    .findLastIndex(({ by }) => isHuman(by));

function drawSettings() {
  setLanguage(state.lang);
  /** @param {string} id @param {[string, string][]} options */
  const offer = (id, options) => {
    const offered = [...select(id).options].map((option) => [option.text, option.value]);
    if (String(offered) !== String(options))
      select(id).replaceChildren(...options.map((option) => new Option(...option)));
  };
  const models = variant().models.map((name) => /** @type {[string, string]} */ ([name, name]));
  offer(
    "game",
    manifest.games.map((own) => [words().title(own), own.game]),
  );
  offer("model", models);
  offer("versus", [[words().none, ""], ...models]);
  for (const id of /** @type {const} */ (["game", ...SETTINGS])) select(id).value = state[id];
  select("lang").value = words().code;
  typed("analysis", HTMLInputElement).checked = state.analysis;
  document.title = `${words().title(variant())} – evalsmith`;
}

function draw() {
  if (!view || isStale) return;
  board.show(variant(), view, !isThinking);
  write("status", status(view));
  write("no-reply", whyNoReply(view));
  const [isFirst, isLast] = [cursor() === 0, state.at === null];
  const idle = {
    first: isFirst,
    previous: isFirst,
    next: isLast,
    last: isLast,
    "take-back": lastOwnMove() < 0,
    "engine-move": isThinking || view.result !== null,
  };
  // A button that is disabled outright would drop the keyboard's focus.
  for (const [id, isIdle] of Object.entries(idle)) element(id).ariaDisabled = String(isIdle);
  element("cancel").hidden = board.chosen.length === 0;
  element("swap").hidden = !legalSwap();
  element("aside").hidden = !canUndo();
  element("board").ariaBusy = String(isThinking);
}

/** @param {AbortSignal} signal @returns {Promise<void>} */
async function think(signal) {
  const { game, model, start, moves, at } = state;
  const { best } = await ask(
    { ask: "search", game, model, start, moves, at, ...STRENGTHS[state.strength] },
    { lane: "search-0", signal },
  );
  if (best) play({ text: best });
}

/**
 * Changes the state, and shows it.
 * @param {Partial<State>} changes
 * @param {{movesNow?: boolean, isFromAddress?: boolean}} [options] With `movesNow` the engine moves on any turn.
 * @returns {Promise<void>}
 */
async function change(changes, { movesNow = false, isFromAddress = false } = {}) {
  work.abort();
  work = new AbortController();
  const { signal } = work;
  state = { ...state, ...changes };
  isStale = true;
  board.close();
  element("board").ariaBusy = "true";
  for (const id of isFromAddress ? ["board-message"] : ["board-message", "address-message"]) tell(id, "");
  drawSettings();
  try {
    const { game, start, moves, at } = state;
    view = await ask({ ask: "view", game, start, moves, at }, { signal });
    isStale = false;
    state = { ...state, start: view.start, moves: view.moves, at: view.index === view.turns.length ? null : at };
    if (!isFromAddress) keep(Object.keys(changes).join() === "at", signal);
    remember(state);
    const isDue = !isPaused && state.at === null && !isHuman(view.toMove);
    isThinking = view.result === null && (isDue || movesNow);
    draw();
    const searched = isThinking || view.result !== null ? undefined : view;
    /** @param {Move} move */
    const playListed = (move) => {
      if (!isStale && !isThinking) playOwn(move);
      board.reveal();
    };
    analyse(state, variant(), searched, { signal, play: playListed, hint: (lines) => board.hint(lines) });
    review(state, variant(), view, { signal: isThinking ? undefined : signal, step: jump });
    const [fromBook] = await showBook(state, variant(), { signal, play: playListed });
    if (isThinking && fromBook) play(fromBook.move);
    else if (isThinking) await think(signal);
  } catch (failure) {
    if (isFromAddress && isStale && (state.start || state.moves)) return refuseAddress(cause(failure));
    isThinking = false;
    tell("board-message", cause(failure));
    if (isStale && !isFromAddress) keep(false, signal);
    draw();
    element("engine-move").ariaDisabled = "false";
  }
}

/** Writes the state to the address. @param {boolean} isStep @param {AbortSignal} signal */
function keep(isStep, signal) {
  if (isStep && !needsEntry) setTimeout(() => signal.aborted || writeAddress(state, false), ADDRESS_DELAY);
  else writeAddress(state, needsEntry);
  needsEntry = false;
}

/** Starts afresh, and leaves the faulty game in the address and in the box, to be mended. @param {string} fault @returns {Promise<void>} */
function refuseAddress(fault) {
  tell("address-message", words().badLink(fault));
  typed("text", HTMLTextAreaElement).value ||= `${state.start} ${state.moves}`.trim();
  needsEntry = true;
  // A move of the engine would take the message away.
  isPaused = true;
  return change({ start: "", moves: "", at: null }, { isFromAddress: true });
}

function followAddress() {
  const { state: given, missing } = readAddress();
  setLanguage(given.lang);
  tell("address-message", missing.length > 0 ? words().missing(missing.join(", ")) : "");
  needsEntry = missing.length > 0;
  isPaused = false;
  isGoingBack = false;
  clearRecordMessages();
  change(given, { isFromAddress: true });
}

/**
 * Puts another game in place of this one, which Back or Undo brings back.
 * @param {Game & Partial<State>} game
 * @param {{isLoaded?: boolean}} [options]
 */
function replaceGame(game, { isLoaded = false } = {}) {
  needsEntry ||= isPaused || Boolean(state.start) || placements(view?.turns ?? []).some(({ by }) => isHuman(by));
  isPaused = isLoaded;
  clearRecordMessages();
  const models = game.game === state.game ? {} : { model: variantOf(game.game)?.models[0] ?? "", versus: "" };
  change({ ...models, at: null, ...game });
  if (isLoaded) board.reveal();
}

/** @param {{text: string}} move */
function play({ text }) {
  const [moves, at] = [played(), cursor()];
  if (state.you === "both" && moves[at] === text) return step(at + 1);
  needsEntry ||= at < moves.length;
  isPaused = false;
  change({ moves: [...moves.slice(0, at), text].join(" "), at: null });
}

/** @param {Move} move */
function playOwn(move) {
  tell("file-message", "");
  play(move);
}

/** Shows the rules' objection to a move. @param {string} text */
function explainRefusal(text) {
  const moves = [...played().slice(0, cursor()), text].join(" ");
  ask({ ask: "view", game: state.game, start: state.start, moves }, { signal: work.signal }).catch((failure) =>
    tell("board-message", words().illegal(cause(failure))),
  );
}

function takeBack() {
  if (lastOwnMove() < 0 || view?.moves !== state.moves) return;
  needsEntry = true;
  isPaused = false;
  tell("file-message", "");
  change({ moves: played().slice(0, lastOwnMove()).join(" "), at: null });
}

function goBack() {
  if (isGoingBack || !canUndo()) return;
  isGoingBack = true;
  history.back();
}

/** @param {number} at */
function step(at) {
  const wanted = Math.max(0, Math.min(at, played().length));
  // While another game is on its way, the moves at hand are not its own.
  if (wanted !== cursor() && view?.moves === state.moves) change({ at: wanted });
}

/** A step from the list or the graph, which on a phone lie far below the board. @param {number} at */
function jump(at) {
  step(at);
  board.reveal();
}

/** @param {Partial<State>} changes */
function adjust(changes) {
  isPaused &&= !("you" in changes);
  if ("lang" in changes) clearRecordMessages();
  change(changes);
}

const ACTIONS = {
  first: () => step(0),
  previous: () => step(cursor() - 1),
  next: () => step(cursor() + 1),
  last: () => step(Infinity),
  "take-back": takeBack,
  "engine-move": () => isThinking || change({}, { movesNow: true }),
  new: () => replaceGame({ game: state.game, start: "", moves: "" }),
  cancel: () => board.cancel(),
  swap,
  undo: goBack,
};
/** @type {Record<string, () => unknown>} */
const KEYS = {
  ArrowLeft: ACTIONS.previous,
  ArrowRight: ACTIONS.next,
  ",": ACTIONS.previous,
  ".": ACTIONS.next,
  "<": ACTIONS.first,
  ">": ACTIONS.last,
  Escape: ACTIONS.cancel,
  u: ACTIONS["take-back"],
  h: () => adjust({ analysis: !state.analysis }),
};

for (const [id, action] of Object.entries(ACTIONS)) element(id).addEventListener("click", action);
for (const id of SETTINGS) select(id).addEventListener("change", () => adjust({ [id]: select(id).value }));
select("game").addEventListener("change", () => replaceGame({ game: select("game").value, start: "", moves: "" }));
element("analysis").addEventListener("change", () => adjust({ analysis: !state.analysis }));
document.addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof Element && event.target.matches("textarea, select");
  const action = KEYS[event.key];
  if (!action || isTyping || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});
/** @type {EventTarget | null} */
let firstClicked = null;
// The second click of a double one would go back again, or hit whatever has taken the button's place.
document.addEventListener(
  "click",
  (event) => {
    if (event.detail <= 1) firstClicked = event.target;
    else if (firstClicked === element("undo")) {
      event.preventDefault();
      event.stopPropagation();
    }
  },
  { capture: true },
);
addEventListener("popstate", followAddress);
connectRecord({ state: () => state, view: () => view, load: (game) => replaceGame(game, { isLoaded: true }) });
followAddress();
element("loading").remove();
document.querySelector("main")?.removeAttribute("hidden");
