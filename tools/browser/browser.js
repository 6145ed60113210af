// Chromium and evalsmith, for the tests and the pictures. EVALSMITH and CHROMIUM name other programs than the usual.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const program = process.env.EVALSMITH ?? fileURLToPath(new URL("../../target/release/evalsmith", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "evalsmith-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

/** @returns {Promise<import("playwright-core").Browser>} */
export function launch() {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((place) => join(place, "chromium"));
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath.find(existsSync), args: ["--disable-quic"] });
}

/** Runs a command with `--report`, and returns the page's address. @param {string} name @param {string[]} words @returns {string} */
export function report(name, words) {
  execFileSync(program, [...words, "--report", `${name}.html`], { cwd: folder, stdio: "pipe" });
  return pathToFileURL(join(folder, `${name}.html`)).href;
}

/** @param {string[]} words @returns {Promise<{url: string, stop: () => void}>} */
export async function play(words) {
  const server = spawn(program, ["play", "--port", "0", "--json", ...words], {
    cwd: folder,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const [line] = await once(createInterface(server.stdout), "line");
  return { url: JSON.parse(line).url, stop: () => server.kill() };
}

/** Waits until the page is ready for a move. @param {import("playwright-core").Page} page @returns {Promise<unknown>} */
export const settled = (page) => page.waitForSelector("#board[aria-busy=false] button");
