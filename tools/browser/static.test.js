// The static page's files, and its engine against the program's.

import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BROWSERS, launch, published, SEARCHES, searchNatively, searchOn } from "./browser.js";
import { open } from "./tab.js";

test("the Gomoku page has at most 5 MB", async () => {
  const { files, stop } = await published(["gomoku"]);
  stop();
  assert.ok(readdirSync(files).reduce((sum, name) => sum + statSync(join(files, name)).size, 0) <= 5e6);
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
        "f5d6c3d3c4f4f6f3e6e7d7g6f8f7g5h6h4g4h3h5h7c5b4d8e8c7c8b8a8b6b5a4a6e3b3a3c6a5a2g3e2",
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
