// Asks the engine: the server of `evalsmith play`, or workers in this browser.

/** @import {Answers, Manifest, Reply, Request, Search} from "./types" */

import { cause, element } from "./dom.js";
import { setLanguage, words } from "./words.js";

/** @typedef {{lane?: string, file?: Blob | string, signal?: AbortSignal, progress?: (search: Search) => void}} Options */
/** @typedef {{worker: Worker, file?: string, waiting: ((reply: Reply) => void)[]}} Lane */

/** @param {string} path @param {RequestInit} [options] @returns {Promise<Response>} */
async function get(path, options) {
  const response = await fetch(new URL(path, import.meta.url), { cache: "no-cache", ...options }).catch(() => {
    throw new Error(words().noAnswer);
  });
  if (!response.ok) throw new Error(`${path}: ${response.status} ${response.statusText}`);
  return response;
}

/** Nothing works without it, so a failure is shown in place of the page. @returns {Promise<Manifest>} */
async function loadManifest() {
  try {
    return await (await get("evalsmith.json")).json();
  } catch (failure) {
    setLanguage(new URLSearchParams(location.hash.slice(1)).get("lang") ?? "");
    Object.assign(element("loading"), { className: "message", textContent: words().noManifest(cause(failure)) });
    throw failure;
  }
}

export const manifest = await loadManifest();

/** @param {Blob} body @param {(reply: Reply) => void} receive @param {AbortSignal} [signal] @returns {Promise<void>} */
async function askServer(body, receive, signal) {
  // The server stops its search when the connection closes.
  const response = await get("api/engine", { method: "POST", body: await body.arrayBuffer(), signal });
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let part = await reader?.read(); part?.value !== undefined; part = await reader?.read()) {
    const lines = (rest + part.value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) receive(JSON.parse(line));
  }
  receive({ error: words().noAnswer });
}

/** @type {Map<string, Promise<ArrayBuffer>>} */
const files = new Map();
/** @type {Map<string, Lane>} */
const lanes = new Map();
/** @type {WebAssembly.Module | undefined} */
let module;

/** Fetches a file once, unless that fails. @param {string} path @returns {Promise<ArrayBuffer>} */
function bytes(path) {
  const loading = files.get(path) ?? get(path).then((response) => response.arrayBuffer());
  files.set(path, loading);
  loading.catch(() => files.delete(path));
  return loading;
}

/** @param {string} name @param {string} error */
function close(name, error) {
  const lane = lanes.get(name);
  lanes.delete(name);
  lane?.worker.terminate();
  for (const receive of lane?.waiting.splice(0) ?? []) receive({ error });
}

/** @param {string} name @returns {Lane} */
function open(name) {
  /** @type {Lane} */
  const lane = { worker: new Worker(new URL("worker.js", import.meta.url), { type: "module" }), waiting: [] };
  lane.worker.onmessage = ({ data }) => (data.progress ? lane.waiting[0] : lane.waiting.shift())?.(data);
  lane.worker.onerror = (event) => lanes.get(name) === lane && close(name, event.message || words().noAnswer);
  lane.worker.postMessage(module);
  lanes.set(name, lane);
  return lane;
}

/** @param {Blob} body @param {(reply: Reply) => void} receive @param {Request<string>} request @param {Options} options @returns {Promise<void>} */
async function askWorker(body, receive, { ask, model }, { lane: name = "rules", signal }) {
  const weightsFile = model === undefined ? undefined : manifest.weights?.[model];
  const file = ask === "book" ? "book.bin" : weightsFile;
  const [message, contents] = await Promise.all([body.arrayBuffer(), file && bytes(file)]);
  module ??= await WebAssembly.compile(await bytes("engine.wasm"));
  if (signal?.aborted) return;
  const lane = lanes.get(name) ?? open(name);
  lane.waiting.push(receive);
  lane.worker.postMessage([message, file === lane.file ? undefined : contents]);
  lane.file = file;
  // A worker hears nothing while it searches, and shared memory needs headers that GitHub Pages does not send.
  if (ask === "search")
    signal?.addEventListener("abort", () => lane.waiting.includes(receive) && close(name, "stopped"));
}

/**
 * Requests of one lane take turns. One whose signal is aborted never settles, so that nothing follows from it.
 * @template {keyof Answers} Ask
 * @param {Request<Ask>} request
 * @param {Options} [options]
 * @returns {Promise<Answers[Ask]>}
 */
export function ask(request, options = {}) {
  const { file = "", signal, progress } = options;
  return new Promise((resolve, reject) => {
    /** @param {Reply} reply */
    const receive = (reply) => {
      if (signal?.aborted) return;
      if (reply.progress) progress?.(reply.progress);
      else if (reply.error === undefined) resolve(/** @type {Answers[Ask]} */ (reply.answer));
      else reject(new Error(reply.error));
    };
    const body = new Blob([JSON.stringify(request), "\n", file]);
    const sent = manifest.weights ? askWorker(body, receive, request, options) : askServer(body, receive, signal);
    sent.catch((failure) => receive({ error: failure.message }));
  });
}
