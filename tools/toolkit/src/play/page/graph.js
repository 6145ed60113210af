// The course of the game: each move is judged by searches, for the graph and the list of moves.

/** @import {State, Variant, Verdict, View} from "./types" */

import { cause, element, make, refill, typed, write } from "./dom.js";
import { ask } from "./engine.js";
import { expectation, scoreText, signed } from "./scores.js";
import { words } from "./words.js";

const [LEFT, WIDTH, TOP, HEIGHT] = [42, 286, 8, 102];
/** By the model and all that was played up to the move. @type {Map<string, Verdict>} */
const verdicts = new Map();

/** The moves that are not passes. @param {View["turns"]} turns @returns {View["turns"]} */
export const placements = (turns) => turns.filter(({ move }) => !move.isPass);

/** @param {string} tag @param {Record<string, string | number>} attributes @param {string} [text] @returns {Element} */
function shape(tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.textContent = text;
  return made;
}

/** @param {Variant} variant @param {(Verdict | undefined)[]} judged @param {number} at @param {(at: number) => void} step */
function drawGraph(variant, judged, at, step) {
  const values = [judged[0]?.before, ...judged.map((verdict) => verdict?.after)].flatMap((score, move) =>
    score === undefined ? [] : [{ move, value: expectation(variant, score) }],
  );
  const most = 10 * Math.ceil(Math.max(10, ...values.map(({ value }) => Math.abs(value))) / 10);
  const [low, high] = variant.pointsPerLogit ? [0, 100] : [-most, most];
  const length = 10 * Math.ceil(Math.max(20, judged.length) / 10);
  /** @param {number} move @returns {number} */
  const x = (move) => LEFT + (WIDTH * move) / length;
  /** @param {number} value @returns {number} */
  const y = (value) => TOP + (HEIGHT * (high - value)) / (high - low);
  const graph = typed("graph", SVGSVGElement);
  graph.replaceChildren(
    ...[high, (high + low) / 2, low].flatMap((value, index) => [
      shape("path", { d: `M${LEFT} ${y(value)}h${WIDTH}`, stroke: index === 1 ? "#98a2b0" : "#dde2e8" }),
      shape(
        "text",
        { x: LEFT - 5, y: y(value) + 4, "text-anchor": "end" },
        variant.pointsPerLogit ? `${value}%` : signed(value, 0),
      ),
    ]),
    ...[0, length / 2, length].map((move) =>
      shape("text", { x: x(move), y: 127, "text-anchor": "middle" }, String(move)),
    ),
    shape("path", { d: `M${x(at)} ${TOP}v${HEIGHT}`, stroke: "#4a5565", "stroke-dasharray": 3 }),
    shape("polyline", {
      points: values.map(({ move, value }) => `${x(move)},${y(value)}`).join(" "),
      fill: "none",
      stroke: "#0072b2",
      "stroke-width": 2,
    }),
    ...values
      .filter(({ move }) => judged[move - 1]?.isBlunder)
      .map(({ move, value }) => shape("circle", { cx: x(move), cy: y(value), r: 4, fill: "#b3261e" })),
  );
  graph.onclick = (event) => {
    const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(graph.getScreenCTM()?.inverse());
    step(Math.round(((point.x - LEFT) * length) / WIDTH));
  };
  graph.ariaBusy = String(judged.includes(undefined));
  write("graph-title", variant.pointsPerLogit ? words().graphOfChance : words().graphOfDiscs);
}

/** @param {View} view @param {(Verdict | undefined)[]} judged @param {number} at @param {(at: number) => void} step */
function drawMoves(view, judged, at, step) {
  const items = view.turns.map(({ move, by }, index) => {
    if (move.isPass) return make("li", {}, make("i", {}, words().passes(words()[by])));
    const number = placements(view.turns.slice(0, index + 1)).length;
    const isBlunder = judged[number - 1]?.isBlunder;
    const properties = {
      className: isBlunder ? "blunder" : "",
      ariaCurrent: String(number === at),
      tabIndex: number === Math.max(at, 1) ? 0 : -1,
    };
    return make(
      "li",
      {},
      make(
        "button",
        { ...properties, type: "button", onclick: () => step(number) },
        `${number}. ${move.text}${isBlunder ? "??" : ""}`,
      ),
    );
  });
  refill(element("moves"), items);
}

/** @param {Variant} variant @param {View} view @param {Verdict | undefined} verdict @param {number} at @returns {string} */
function sentence(variant, view, verdict, at) {
  const turn = placements(view.turns)[at - 1];
  if (!turn || !verdict) return variant.pointsPerLogit ? words().blunderInChance : words().blunderInDiscs;
  const [before, after] = [scoreText(variant, verdict.before), scoreText(variant, verdict.after)];
  const move = words().move(at, turn.move.text, words()[turn.by]);
  if (verdict.best === turn.move.text) return words().isBest(move, after);
  return (verdict.isBlunder ? words().isBlunder : words().isWorse)(move, before, after, verdict.best);
}

/**
 * Draws what is known, and if there is a `signal`, judges the other moves until it is aborted.
 * @param {State} state
 * @param {Variant} variant
 * @param {View} view
 * @param {{signal?: AbortSignal, step: (at: number) => void}} page
 * @returns {Promise<void>}
 */
export async function review({ game, model, start, moves }, variant, view, { signal, step }) {
  const texts = placements(view.turns).map(({ move }) => move.text);
  const keys = texts.map((_, index) => JSON.stringify([game, model, start, texts.slice(0, index + 1)]));
  const at = placements(view.turns.slice(0, view.index)).length;
  const draw = () => {
    const judged = keys.map((key) => verdicts.get(key));
    drawGraph(variant, judged, at, step);
    drawMoves(view, judged, at, step);
    write("verdict", sentence(variant, view, judged[at - 1], at));
  };
  draw();
  const current = element("moves").querySelector("[aria-current=true]");
  element("moves").scrollTop =
    current instanceof HTMLElement ? current.offsetTop - element("moves").clientHeight / 2 : 0;
  try {
    for (const [index, key] of signal ? keys.entries() : []) {
      if (verdicts.has(key)) continue;
      const request = { game, model, start, moves, at: index, nodes: variant.graphNodes };
      verdicts.set(key, await ask({ ask: "judge", ...request }, { lane: "graph", signal }));
      draw();
    }
  } catch (failure) {
    write("verdict", cause(failure));
  }
}
