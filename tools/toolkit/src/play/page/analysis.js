// The best lines of one model, or of two side by side, as their searches deepen.

/** @import {Line, Move, Search, State, Variant, View} from "./types" */

import { cause, element, make, refill, write } from "./dom.js";
import { ask } from "./engine.js";
import { scoreText } from "./scores.js";
import { words } from "./words.js";

const LINES = 4;
const MILLISECONDS = 15_000;
const PLIES_SHOWN = 12;

/**
 * Searches until `signal` is aborted. With no `view` it only clears the lines.
 * @param {State} state
 * @param {Variant} variant
 * @param {View | undefined} view
 * @param {{signal: AbortSignal, play: (move: Move) => void, hint: (lines: Line[]) => void}} page
 */
export function analyse({ game, start, moves, at, model, versus, analysis }, variant, view, { signal, play, hint }) {
  element("analysis-body").hidden = !analysis;
  element("panels").replaceChildren();
  if (!analysis) return;
  const mover = view ? words()[view.toMove] : words().mover;
  write("meaning", variant.pointsPerLogit ? words().meansChance(mover) : words().meansDiscs(mover));
  for (const [index, name] of [model, versus].filter(Boolean).entries()) {
    const [effort, list] = [make("p", { className: "note" }, view ? words().searching : "–"), make("ol", {})];
    const panel = make("div", { ariaBusy: String(Boolean(view)) }, make("h3", {}, name), effort, list);
    element("panels").append(panel);
    if (!view) continue;
    /** @param {Line} line @param {number} rank @returns {HTMLElement} */
    const row = ({ move, score, exact, line }, rank) => {
      const [value, plies] = [make("b", {}, scoreText(variant, score, exact)), line.slice(0, PLIES_SHOWN)];
      const text = plies.map((ply) => (ply === "pass" ? words().pass : ply)).join(" ");
      return make(
        "li",
        {},
        make("button", { type: "button", title: text, onclick: () => play(move) }, `${rank + 1}.`, value, text),
      );
    };
    /** @param {Search} search */
    const progress = ({ lines, exact, depth, nodes }) => {
      effort.textContent = words().effort(exact ? words().solved : words().depth(depth), nodes);
      refill(list, lines.map(row));
      if (index === 0) hint(lines);
    };
    const request = { game, start, moves, at, model: name, lines: LINES, time: MILLISECONDS };
    ask({ ask: "search", ...request }, { lane: `search-${index}`, signal, progress })
      .then(progress, (failure) => effort.replaceWith(make("p", { className: "message" }, cause(failure))))
      .then(() => panel.setAttribute("aria-busy", "false"));
  }
}
