// The pages of `--report`.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { BROWSERS, launch, report, served } from "./browser.js";
import { open } from "./tab.js";

const NAME = `<script>alert("x")'&`;
const LONG = "a_very_long_name_of_a_bot_with_no_place_to_break_it_at_all_v2_final";
const REPORTS = {
  training: `train reversi --recipe buro --epochs 2 --out ${NAME}`,
  "training-gomoku": "train gomoku --epochs 2",
  "training-amazons": "train amazons --kind net --epochs 1",
  "accuracy-reversi": "accuracy reversi --model reversi-net --model reversi-tables --model reversi-hand",
  "accuracy-gomoku": "accuracy gomoku --model gomoku --model gomoku-hand --positions 200",
  "accuracy-amazons": "accuracy amazons --model amazons --model amazons-hand --positions 200",
  match: "match reversi --engine model=reversi-net --engine model=reversi-tables --depth 1 --games 300 --sprt 0,30",
  tournament: "tournament reversi --engine level=1 level=2 level=4 level=5 --games 20",
  forfeits: `tournament reversi --engine name=${LONG},protocol=botzone,cmd=false level=1 level=2 --games 4`,
  "match-forfeits": `match reversi --engine name=${LONG},protocol=botzone,cmd=false --engine level=1 --games 4`,
  "review-reversi": "review reversi f5d6c3d3c4b3c2d2 --depth 4",
  "review-amazons": "review amazons c8-c2/f5 --depth 1",
  tuning: "tune amazons --engine depth=1 --param widening=20:0.3:30 --param minimax=0.5:0:1 --games 80",
};
const [browsers, urls] = [[], {}];
const url = (name) => {
  urls[name] ??= report(name, REPORTS[name].split(" "));
  return urls[name];
};

before(async () => browsers.push(...(await Promise.all(BROWSERS.map(launch)))));
after(() => Promise.all(browsers.map((browser) => browser.close())));

for (const name of Object.keys(REPORTS)) {
  test(`the ${name} report opens with a verdict, a yardstick and a command, and fits`, async (context) => {
    for (const [browser, width] of [
      [browsers[0], 1100],
      [browsers[0], 740],
      [browsers[0], 360],
      [browsers[1], 360],
    ]) {
      const tab = await open(context, browser, url(name), width);
      assert.match(await tab.text("h1 + .verdict"), /\.$/);
      assert.match(await tab.text(".verdict + p"), /\d/);
      assert.match(await tab.text("div.next code"), /^evalsmith (?!.*GAME)/);
      assert.ok((await tab.count("figure > svg")) > 0);
      assert.ok(name !== "training" || (await tab.text("h1")).endsWith(NAME));
      const spilling = (numbers) =>
        numbers.filter((number) => number.getBBox().width > 9.5).map((number) => number.textContent);
      assert.deepEqual(await tab.page.$$eval("g[transform] > text[x='5']", spilling), []);
      await tab.check(name);
    }
  });
}

test("a review steps through its game", async (context) => {
  const tab = await open(context, browsers[0], url("review-reversi"), 1100);
  const buttons = await tab.page.$$(".stepper button");
  const board = () => tab.page.$eval(".stepper svg", (svg) => svg.innerHTML);
  await buttons[0].click();
  const start = await board();
  await tab.shows(".stepper p", /move 1, f5/);
  await buttons[2].click();
  await tab.shows(".stepper p", /move 2, d6/);
  assert.notEqual(await board(), start);
  assert.match(await tab.page.$eval(".stepper + a", (link) => link.hash), /&at=1&moves=f5d6/);
  await buttons[4].click();
  assert.ok(JSON.parse(await tab.text(".stepper code")).requests.length > 1);
  await buttons[3].click();
  await tab.shows(".stepper p", /^The end/);
});

test("the worst positions open on the page", async (context) => {
  const site = await served([]);
  context.after(site.stop);
  for (const name of ["accuracy-reversi", "accuracy-amazons", "review-reversi"]) {
    // Its tabs close when it ends. One that outlived the server would lose its connection in the middle of a search.
    await context.test(name, async (inner) => {
      const { page } = await open(inner, browsers[0], url(name), 1100);
      const link = new URL(await page.$eval("a", (found) => found.href));
      assert.equal(link.host, "127.0.0.1:8064");
      const tab = await open(inner, browsers[0], site.url + link.hash, 1100);
      await tab.shows("#panels", /depth|solved/);
      assert.equal(await tab.text("#address-message"), "");
      assert.notEqual((await tab.address("start")) + (await tab.address("moves")), "");
    });
  }
});
