// The static page's files, and its engine against the program's.

import assert from "node:assert/strict";
import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BROWSERS, launch, published, SEARCHES, searchNatively, searchOn } from "./browser.js";
import { open } from "./tab.js";

test("the Gomoku page has at most 5 MB", async () => {
  const { files, stop } = await published(["gomoku"]);
  stop();
  assert.ok(readdirSync(files).reduce((sum, name) => sum + statSync(join(files, name)).size, 0) <= 5e6);
});

test("a missing evalsmith.json is named", async (context) => {
  const [browser, site] = await Promise.all([launch("chromium"), published(["nogo"])]);
  context.after(site.stop);
  context.after(() => browser.close());
  rmSync(join(site.files, "evalsmith.json"));
  const page = await browser.newPage();
  await page.goto(site.url);
  const message = await page.waitForSelector("#loading.message");
  assert.match(await message.evaluate((found) => found.textContent), /without its file evalsmith\.json/);
});

for (const name of BROWSERS) {
  test(`${name} gives the program's scores and node counts`, async (context) => {
    const [browser, site] = await Promise.all([launch(name), published([])]);
    context.after(site.stop);
    await context.test("in each game", async (inner) => {
      const { page } = await open(inner, browser, site.url, 1100);
      const endgame = [
        "reversi",
        "reversi",
        "reversi-small",
        "d3c3c4e3f5d6c2b2c5e6f3g3f2g4d2f1b3b6f4c6h3c1b4d1a1e2g5b5f6g6a5a6d7e8d8c8a4b1e1e7g1",
      ];
      for (const [game, words, model, moves] of [...SEARCHES, endgame]) {
        const [own, native] = [
          await searchOn(page, { game, model, moves, nodes: 200_000 }),
          searchNatively({ words, model, moves, nodes: 200_000 }),
        ];
        assert.deepEqual(
          [own.score, own.nodes, own.depth, own.best],
          [native.score, native.nodes, native.depth, native.move],
          model,
        );
      }
    });
    await browser.close();
  });
}
