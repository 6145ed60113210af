// The browsers and evalsmith, for the tests and the pictures. EVALSMITH, CHROMIUM and FIREFOX name other programs.

/** @import {Browser, Page} from "puppeteer-core" */

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { basename, delimiter, extname, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath, pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";

/** @typedef {{url: string, pid?: number, stop: () => void}} Site */

const program = process.env.EVALSMITH ?? fileURLToPath(new URL("../../target/release/evalsmith", import.meta.url));
/** Where commands run, and where downloads go. */
export const folder = mkdtempSync(join(tmpdir(), "evalsmith-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

export const BROWSERS = ["chromium", "firefox"];

/** @param {string[]} names @returns {string | undefined} */
const onPath = (names) =>
  (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((place) => names.map((name) => join(place, name)))
    .find(existsSync);

/** @param {string} name @returns {Promise<Browser>} */
export function launch(name) {
  if (name === "firefox") {
    const extraPrefsFirefox = {
      "browser.download.folderList": 2,
      "browser.download.dir": folder,
      "browser.download.alwaysOpenPanel": false,
    };
    return puppeteer.launch({
      browser: "firefox",
      executablePath: process.env.FIREFOX ?? onPath(["firefox-esr", "firefox"]),
      extraPrefsFirefox,
    });
  }
  const args = ["--disable-quic", "--disable-component-update", ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])];
  const executablePath = process.env.CHROMIUM ?? onPath(["chromium"]);
  return puppeteer.launch({ executablePath, args, downloadBehavior: { policy: "allow", downloadPath: folder } });
}

/** @param {string[]} words @returns {any} */
export const evalsmith = (words) =>
  JSON.parse(execFileSync(program, [...words, "--json"], { cwd: folder, stdio: "pipe", encoding: "utf8" }));

/** Runs a command with `--report`, and returns the page's address. @param {string} name @param {string[]} words @returns {string} */
export function report(name, words) {
  evalsmith([...words, "--report", `${name}.html`]);
  return pathToFileURL(join(folder, `${name}.html`)).href;
}

/** @param {string[]} words @returns {Promise<Site>} */
export async function served(words) {
  const server = spawn(program, ["play", "--port", "0", "--json", ...words], {
    cwd: folder,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const [line] = await once(createInterface(server.stdout), "line");
  return { url: JSON.parse(line).url, pid: server.pid, stop: () => server.kill() };
}

/** Writes the static page, and serves it below a path and with no headers of note, as GitHub Pages does. @param {string[]} words @returns {Promise<Site & {files: string}>} */
export async function published(words) {
  const files = mkdtempSync(join(folder, "site-"));
  evalsmith(["play", ...words, "--out", files]);
  /** @type {Record<string, string>} */
  const kinds = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
  const server = createServer(({ url = "", method }, response) => {
    const path = join(files, url.endsWith("/") ? "index.html" : basename(url));
    if (method !== "GET" || !url.startsWith("/project/") || !existsSync(path)) response.writeHead(404).end();
    else
      response
        .writeHead(200, { "Content-Type": kinds[extname(path)] ?? "application/octet-stream" })
        .end(readFileSync(path));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${port}/project/`, files, stop: () => server.close().closeAllConnections() };
}

/** Waits until the page is ready for a move. @param {Page} page @returns {Promise<unknown>} */
export const settled = (page) => page.waitForSelector("#board[aria-busy=false] button");

/** A search by the page's engine, with the time that it took. @param {Page} page @param {object} request @returns {Promise<any>} */
export const searchOn = (page, request) =>
  page.evaluate(async (request) => {
    const { ask } = await import(new URL("engine.js", location.href).href);
    const started = performance.now();
    const search = await ask({ ask: "search", lines: 1, ...request }, { lane: "measuring" });
    return { ...search, seconds: (performance.now() - started) / 1000 };
  }, request);

/** The page's megabytes. A search that fills its table or tree goes another way with more. */
const PAGE_HASH = "16";

/** The same search by the program. @param {{words: string, model: string, moves: string, nodes: number}} request @returns {any} */
export const searchNatively = ({ words, model, moves, nodes }) =>
  evalsmith(["eval", ...words.split(" "), moves, "--model", model, "--nodes", String(nodes), "--hash", PAGE_HASH]);

/** A position of each game and kind of model: the variant, its words in a command, the model and the moves. @type {[string, string, string, string][]} */
export const SEARCHES = [
  ["reversi", "reversi", "reversi-net", "f5d6c3d3c4f4f6b4f3e6e3f2d2g5g6g4h4h5"],
  ["reversi", "reversi", "reversi-tables", "f5d6c3d3c4f4f6b4f3e6e3f2d2g5g6g4h4h5"],
  ["gomoku", "gomoku", "gomoku", "h8 i9 j8 i8 i7 k9"],
  ["gomoku-renju", "gomoku --rule renju", "gomoku-hand", "h8 i9 j10 i8 i7 g9"],
  ["amazons", "amazons", "amazons", "c8-c3/g3"],
  ["amazons-10", "amazons --size 10", "amazons-10", "d1-d7/g7"],
  ["nogo", "nogo", "nogo", "e5 c3"],
  ["ataxx", "ataxx", "ataxx", "b6 f6 c5 b2"],
];
