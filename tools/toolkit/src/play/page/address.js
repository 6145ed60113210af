// The game and the settings live in the address. A step that drops moves gets an entry of its own in the browser's
// history, so that Back undoes it, and the latest games are also kept in the browser's storage.

/** @import {Game, State, Variant} from "./types" */

import { manifest } from "./engine.js";

const RECENT = "evalsmith-games-1";
const MOST_RECENT = 30;
/** @type {Record<string, unknown>} */
const DEFAULTS = { start: "", moves: "", at: null, versus: "", you: "black", strength: "2", analysis: false, lang: "" };

/** @param {string | null} game @returns {Variant | undefined} */
export const variantOf = (game) => manifest.games.find((variant) => variant.game === game);

/** @param {URLSearchParams} given @returns {number | null} */
export const movesShown = (given) => (/^\d{1,4}$/.test(given.get("at") ?? "") ? Number(given.get("at")) : null);

/** The address's state, and the names in it that this page does not have. @returns {{state: State, missing: string[]}} */
export function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  /** @type {string[]} */
  const missing = [];
  /** @param {string} key @param {string[]} choices @returns {string} */
  const choice = (key, choices) => {
    const value = given.get(key);
    if (value !== null && choices.includes(value)) return value;
    if (value !== null) missing.push(`${key}=${value}`);
    return choices[0] ?? "";
  };
  const game = choice(
    "game",
    manifest.games.map((variant) => variant.game),
  );
  const isItsGame = missing.length === 0;
  const models = variantOf(game)?.models ?? [];
  const state = {
    game,
    model: choice("model", models),
    versus: choice("versus", ["", ...models]),
    you: choice("you", ["black", "white", "both"]),
    strength: choice("strength", ["2", "1", "3", "4", "5"]),
    analysis: choice("analysis", ["false", "true"]) === "true",
    lang: choice("lang", ["", "en", "zh"]),
    start: (isItsGame && given.get("start")) || "",
    at: movesShown(given),
    moves: (isItsGame && given.get("moves")) || "",
  };
  return { state, missing };
}

/** @param {Partial<State>} state @returns {string} */
export function link(state) {
  const entries = Object.entries(state).filter(([key, value]) => value !== DEFAULTS[key]);
  return `#${new URLSearchParams(entries.map(([key, value]) => [key, String(value)]))}`;
}

/** Whether Back leads to an earlier game of this page. @returns {boolean} */
export const canUndo = () => history.state?.canUndo === true;

/** @param {State} state @param {boolean} isNewEntry */
export function writeAddress(state, isNewEntry) {
  if (isNewEntry) history.pushState({ canUndo: true }, "", link(state));
  else if (location.hash !== link(state)) history.replaceState(history.state, "", link(state));
}

/** @returns {Game[]} */
export function recentGames() {
  // A browser may refuse storage.
  try {
    return JSON.parse(localStorage.getItem(RECENT) ?? "[]");
  } catch {
    return [];
  }
}

/** Keeps a game in place of its own beginnings. @param {Game} latest */
export function remember({ game, start, moves }) {
  /** @param {Game} other @returns {boolean} */
  const isBeginning = (other) =>
    other.game === game &&
    other.start === start &&
    moves.startsWith(other.moves) &&
    !/\d/.test(moves.charAt(other.moves.length));
  const games = [{ game, start, moves }, ...recentGames().filter((other) => !isBeginning(other))];
  try {
    if (start || moves) localStorage.setItem(RECENT, JSON.stringify(games.slice(0, MOST_RECENT)));
  } catch {
    // The address still has the game.
  }
}
