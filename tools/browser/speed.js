// The static page's speed as a share of the program's, on the same searches. They take turns, and the best of three counts.

import { BROWSERS, launch, published, SEARCHES, searchNatively, searchOn, settled } from "./browser.js";

const [NODES, ROUNDS] = [1_000_000, 3];
const site = await published([]);
for (const name of BROWSERS) {
  const browser = await launch(name);
  const page = await browser.newPage();
  await page.goto(site.url);
  await settled(page);
  for (const [game, words, model, moves] of SEARCHES) {
    let [own, native] = [Infinity, Infinity];
    for (let round = 0; round < ROUNDS; round++) {
      own = Math.min(own, (await searchOn(page, { game, model, moves, nodes: NODES })).seconds);
      native = Math.min(native, searchNatively({ words, model, moves, nodes: NODES }).seconds);
    }
    console.log(`${name.padEnd(9)}${game.padEnd(14)}${model.padEnd(16)}${(native / own).toFixed(2)} x`);
  }
  await browser.close();
}
site.stop();
