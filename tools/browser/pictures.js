// Makes the README's pictures.

import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { launch, report, served } from "./browser.js";

/** @param {string} name @returns {string} */
const path = (name) => fileURLToPath(new URL(`../../docs/pictures/${name}.png`, import.meta.url));
const [browser, server] = await Promise.all([launch("chromium"), served([])]);
const page = await browser.newPage();
await page.setViewport({ width: 1000, height: 700, deviceScaleFactor: 0.8 });

await page.goto(report("training", ["train", "reversi"]));
await page.screenshot({ path: path("report") });

await page.goto(
  `${server.url}#game=reversi&you=both&analysis=true&versus=reversi-tables&moves=f5d6c3d3c4f4f6b4f3e6e3f2d2g5g6g4h4h5h6b2`,
);
await page.waitForSelector("#graph[aria-busy=false]");
await page.waitForSelector("#panels > [aria-busy=false]");
assert.equal(await page.$eval("#address-message", (message) => message.textContent), "");
await page.screenshot({ path: path("play") });
server.stop();
await browser.close();
