import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { launch, play, report, settled } from "./browser.js";

const NAME = `<script>alert("x")'&`;
let browser;
let server;
let training;

before(async () => {
  training = report("training", ["train", "reversi", "--recipe", "buro", "--epochs", "2", "--out", NAME]);
  [browser, server] = await Promise.all([launch(), play(["--model", NAME])]);
});
after(async () => {
  server?.stop();
  await browser?.close();
});

/** Opens a tab, and fails the test on any complaint, dialog or request to elsewhere. SCREENSHOTS names a folder to save them in. */
async function open(context, url, width = 1100) {
  const page = await (
    await browser.newContext({ viewport: { width, height: 800 }, permissions: ["clipboard-read", "clipboard-write"] })
  ).newPage();
  page.complaints = [];
  page.on("console", (message) => message.type() === "error" && page.complaints.push(message.text()));
  page.on("pageerror", (error) => page.complaints.push(error.message));
  page.on("dialog", () => page.complaints.push("a dialog opened"));
  page.on("request", (request) => !request.url().startsWith(url) && page.complaints.push(request.url()));
  page.look = async (name) => {
    if (process.env.SCREENSHOTS)
      await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}-${width}.png`, fullPage: true });
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${name} is too wide`);
  };
  context.after(async () => {
    await page.close();
    assert.deepEqual(page.complaints, []);
  });
  await page.goto(url);
  if (url === server.url) await settled(page);
  return page;
}

async function change(page, action) {
  await action;
  await settled(page);
}
const square = (page, name) => page.locator(`#board [aria-label^="${name},"]`);

for (const [game, colour, width] of [
  ["reversi", "black", 1100],
  ["gomoku", "white", 360],
  ["amazons", "black", 1100],
  ["amazons-10", "black", 360],
]) {
  test(`${game} is played to its end`, async (context) => {
    const page = await open(context, server.url, width);
    await page.selectOption("#strength", "1,1000");
    await change(page, page.selectOption("#game", game));
    await change(page, page.selectOption("#colour", colour));
    for (let clicks = 0; !(await page.textContent("#status")).startsWith("Game over"); clicks++) {
      assert.ok(clicks < 300);
      if (clicks === 4) await page.look(game);
      await change(page, page.locator("#board .open").last().click());
    }
    assert.match(await page.textContent("#status"), /(Black|White) wins|a draw/);
    assert.equal(await page.locator("#board .open").count(), 0);
    assert.ok((await page.getAttribute("#graph polyline", "points")).split(" ").length > 8);
  });
}

test("moves are pasted, copied, undone and made by keyboard, and passes are told", async (context) => {
  const page = await open(context, server.url);
  assert.equal(await page.inputValue("#model"), NAME);
  await change(page, page.selectOption("#colour", "both"));
  await page.fill("#record", "1. C4 C3 2. e6 b4 3. a4 a5 4. b2 a3");
  await change(page, page.click("#load"));
  assert.match(await page.textContent("#status"), /^Black has no move and passes. White to move/);
  await page.click("#copy");
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), "c4c3e6b4a4a5b2a3");
  await change(page, page.click("#undo"));
  await square(page, "b4").focus();
  for (const key of ["ArrowLeft", "ArrowUp", "Enter"]) await change(page, page.keyboard.press(key));
  assert.equal(await page.inputValue("#record"), "c4c3e6b4a4a5b2a3");
  assert.match(await page.getAttribute("#board .last", "aria-label"), /^a3, white/);
  await page.keyboard.press("h");
  assert.match(await page.textContent("#board .best"), /^[+-]?\d/);
  await page.look("hints");

  await page.fill("#record", "f5 a1");
  await change(page, page.click("#load"));
  assert.match(await page.textContent("#error"), /^Move 2 \(a1\) flips no disc/);
  assert.match(page.complaints.pop(), /400/);
  await change(page, page.locator("#board .open").first().click());
  assert.match(await page.inputValue("#record"), /^c4c3e6b4a4a5b2a3..$/);
});

test("an Amazons move can be cancelled, and another tab has its own game", async (context) => {
  const [page, other] = [await open(context, server.url), await open(context, server.url)];
  await change(page, page.selectOption("#game", "amazons"));
  await square(page, "c8").click();
  await square(page, "c3").click();
  assert.match(await page.textContent("#status"), /shoot the arrow/);
  await change(other, square(other, "f5").click());
  await page.keyboard.press("Escape");
  assert.match(await square(page, "c8").getAttribute("aria-label"), /black, playable/);
  for (const name of ["c8", "c3", "c8"]) await change(page, square(page, name).click());
  assert.match(await page.inputValue("#record"), /^c8-c3\/c8 \S+$/);
  assert.match(await other.inputValue("#record"), /^f5..$/);
});

const REPORTS = {
  "training-gomoku": "train gomoku --epochs 2",
  "training-amazons": "train amazons --kind net --epochs 3",
  "accuracy-reversi": "accuracy reversi --model reversi-net --model reversi-tables --model reversi-hand",
  "accuracy-gomoku": "accuracy gomoku --model gomoku --model gomoku-hand --positions 200",
  "accuracy-amazons": "accuracy amazons --model amazons --model amazons-hand --positions 200",
  match: "match reversi --engine model=reversi-net --engine model=reversi-tables --depth 1 --games 300 --sprt 0,30",
  tournament: "tournament reversi --engine level=1 level=2 level=4 level=5 --games 20",
  "review-reversi": "review reversi f5d6c3d3c4b3c2d2 --depth 4",
  "review-amazons": "review amazons c8-c2/f5 --depth 1",
  tuning: "tune amazons --engine depth=1 --param widening=20:0.3:30 --param minimax=0.5:0:1 --games 80",
};
for (const name of ["training", ...Object.keys(REPORTS)]) {
  test(`the ${name} report opens, wide and narrow`, async (context) => {
    const url = name === "training" ? training : report(name, REPORTS[name].split(" "));
    for (const width of [1100, 360]) {
      const page = await open(context, url, width);
      assert.ok((await page.locator("figure > svg").count()) > 0);
      assert.ok(name !== "training" || (await page.textContent("h1")).endsWith(NAME));
      await page.look(name);
    }
  });
}

test("a review steps through its game", async (context) => {
  const page = await open(context, report("steps", ["review", "reversi", "f5d6c3d3c4b3c2d2", "--depth", "4"]));
  const [buttons, text] = [page.locator(".stepper button"), page.locator(".stepper p")];
  await buttons.nth(0).click();
  const start = await page.innerHTML(".stepper svg");
  assert.match(await text.textContent(), /move 1, f5/);
  await buttons.nth(2).click();
  assert.match(await text.textContent(), /move 2, d6/);
  assert.notEqual(await page.innerHTML(".stepper svg"), start);
  await buttons.nth(4).click();
  assert.ok(JSON.parse(await page.textContent(".stepper code")).requests.length > 1);
  await buttons.nth(3).click();
  assert.match(await text.textContent(), /^The end/);
});
