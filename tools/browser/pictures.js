// Makes the README's pictures.

import { fileURLToPath } from "node:url";
import { launch, play, report, settled } from "./browser.js";

/** @param {string} name @returns {string} */
const path = (name) => fileURLToPath(new URL(`../../docs/pictures/${name}.png`, import.meta.url));
const [browser, server] = await Promise.all([launch(), play([])]);
const page = await browser.newPage({ viewport: { width: 1000, height: 660 }, deviceScaleFactor: 0.7 });

await page.goto(report("training", ["train", "reversi"]));
await page.getByText("What was learned").evaluate((heading) => heading.scrollIntoView());
await page.screenshot({ path: path("report") });

await page.goto(server.url);
await settled(page);
await page.fill("#record", "f5d6c3d3c4f4f6b4f3e6e3f2d2g5g6g4h4h5");
await page.click("#load");
await settled(page);
await page.check("#hints");
await page.waitForSelector("#board .best");
await page.screenshot({ path: path("play") });
server.stop();
await browser.close();
