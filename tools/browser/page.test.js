// The page as a user meets it: served and static, wide and narrow, in each browser.

import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { BROWSERS, evalsmith, folder, launch, published, served, settled } from "./browser.js";
import { open } from "./tab.js";

const NAME = `<script>alert("x")'&`;
const PASS = "c4c3e6b4a4a5b2a3";
const WIPEOUT = "d3c3b3d2e1d6d7e3f4";
const BOARD = `${"-".repeat(27)}OX------XXX${"-".repeat(26)} O`;
const sites = {};
const booked = {};

before(async () => {
  evalsmith(["train", "reversi", "--recipe", "reversi-tiny", "--epochs", "1", "--out", NAME]);
  const models = [NAME, "gomoku", "amazons", "amazons-10", "nogo", "ataxx"].flatMap((name) => ["--model", name]);
  [sites.served, sites.static] = await Promise.all([served(models), published(models)]);
  evalsmith(["book", "nogo", "--grow", "3", "--depth", "2", "--out", "own.esb"]);
  const book = ["--book", "own.esb"];
  [booked.served, booked.static] = await Promise.all([served(book), published(book)]);
});
after(() => [sites, booked].flatMap(Object.values).map((site) => site.stop()));

const TESTS = {
  async "in Ataxx one click adds a stone and two make a jump, and under its rule Gomoku has a swap"(start) {
    const tab = await start("#game=ataxx&you=both");
    for (const square of ["b6", "g7", "e5"]) await tab.play(square);
    assert.equal(await tab.address("moves"), "b6 g7e5");
    await tab.shows("#status", /Black 3, White 2/);
    await tab.page.click('#board [aria-label^="d1,"]');
    await tab.shows("#board-message", /d1 is beside no own stone/);
    const swap = await start("#game=gomoku-swap&you=white&strength=1&moves=h8+a1+i8");
    await swap.click("#swap");
    await swap.shows("#moves", /4\. swap\?*5\. /);
    await settled(swap.page);
    assert.deepEqual([await swap.count("#swap:not([hidden])"), await swap.count("#board .white")], [0, 2]);
  },

  async "a book's moves are listed, and the engine plays the best"(start, _, book) {
    const tab = await start("#game=nogo&you=both", book);
    await tab.shows("#book-note", /Click a move/);
    await tab.check("book");
    const [best] = (await tab.text("#book-moves button")).split(" ");
    await tab.page.click("#engine-move");
    await tab.shows("#moves", new RegExp(`^1. ${best}`));
    await tab.load("a1 j9 a3 j7 a5 j5");
    await tab.shows("#book-note", /no move here/);
    assert.equal(await tab.count("#book-moves button"), 0);
  },
  async "a game survives a reload, a new game, another game and an empty box"(start) {
    const tab = await start("");
    assert.equal(await tab.text("#model"), NAME);
    await tab.page.type("#text", "my notes");
    await tab.play("f5");
    await tab.select("#strength", "1");
    await tab.select("#model", "reversi-tiny");
    assert.equal(await tab.text("#text"), "my notes");
    const moves = await tab.address("moves");
    assert.match(moves, /^f5..$/);
    const isBack = async () => {
      await tab.shows("#moves", new RegExp(`^1. f5\\?*2. ${moves.slice(2)}`));
      await settled(tab.page);
      assert.deepEqual(
        [await tab.text("#strength"), await tab.text("#model"), await tab.address("moves")],
        ["1", "reversi-tiny", moves],
      );
    };
    await tab.page.reload();
    await isBack();
    await tab.click("#new");
    assert.equal(await tab.address("moves"), "");
    await tab.click("#undo");
    await isBack();
    await tab.select("#game", "gomoku");
    await tab.select("#game", "nogo");
    await tab.page.evaluate(() => history.back());
    await isBack();
    await tab.load(" ");
    await tab.shows("#text-message", /empty/);
    await isBack();
    const other = await start("#game=amazons");
    await other.page.click("#recent summary");
    await other.shows("#recent", new RegExp(`Reversi 8×8: ${moves}`));
  },

  async "it takes boards and records, and says what is wrong beside the box"(start) {
    const tab = await start("");
    await tab.load(`${BOARD} d6`);
    await tab.shows("#moves", /^1. d6/);
    assert.equal(await tab.address("start"), BOARD);
    await tab.load('{"requests":[{"x":-1,"y":-1},{"x":5,"y":5}],"responses":[{"x":5,"y":4}]}');
    await tab.shows("#moves", /^1. f5\?*2. f6/);
    await tab.load("f5 <b>a1");
    await tab.shows("#text-message", /move 2: expected a square.*<b>/);
    await tab.load("f5 a1");
    await tab.shows("#text-message", /move 2 \(a1\) flips no disc/);
    assert.equal(await tab.address("moves"), "f5f6");
    const broken = await start("#game=reversi&moves=f5a1&model=nothing");
    await broken.shows("#address-message", /this link.*move 2/);
    assert.equal(await broken.text("#text"), "f5a1");
  },

  async "a paste of several lines is one game, and a fault in it changes nothing"(start) {
    const tab = await start("#game=reversi&you=both&moves=c4");
    await tab.load("f5 d6 c3 d3 a1 f4\nc5 b3 c2 e6");
    await tab.shows("#text-message", /move 5 \(a1\)/);
    assert.deepEqual([await tab.address("game"), await tab.address("moves")], ["reversi", "c4"]);
    await tab.page.type("#text", " ");
    assert.equal(await tab.text("#text-message"), "");
    await tab.load("1. f5\n2. d6\n3. c3 d3\nc4");
    await tab.shows("#moves", /5. c4/);
    await tab.load(`${BOARD.replace(/.{8}/g, "$&\n")}\nd6`);
    await tab.shows("#moves", /^1. d6/);
    assert.equal(await tab.address("start"), BOARD);
  },

  async "its own link and its own list of moves can be pasted"(start) {
    const tab = await start(`#game=reversi&you=both&moves=${PASS}c1&at=3`);
    await tab.page.waitForSelector("#graph[aria-busy=false]");
    const [link, list] = await tab.page.$eval("#moves", (moves) => [
      location.href,
      [...moves.children].map((item) => item.textContent).join("\n"),
    ]);
    assert.match(list, /\?\?[\s\S]*Black passes/);
    await tab.click("#new");
    await tab.load(list);
    await tab.shows("#moves", /9. c1/);
    await tab.select("#game", "nogo");
    await tab.load(link);
    await tab.shows("#moves", /9. c1/);
    assert.deepEqual([await tab.address("game"), await tab.address("at")], ["reversi", "3"]);
  },

  async "the engine replies after a step and a load, or the page says why not"(start) {
    const tab = await start("#game=reversi&strength=4");
    await tab.page.click('#board [aria-label^="f5,"]');
    await tab.shows("#status", /thinking/);
    await tab.click("#previous");
    await tab.page.click("#next");
    await tab.shows("#moves", /2\. /);
    await tab.select("#strength", "1");
    await tab.click("#previous");
    await tab.shows("#no-reply", /engine plays White, and waits while you look back/);
    await tab.load("f5 d6 c3");
    await tab.shows("#no-reply", /engine plays White, and is waiting/);
    for (const button of ["#previous", "#next"]) await tab.click(button);
    assert.equal(await tab.address("moves"), "f5d6c3");
    await tab.click("#engine-move");
    await tab.shows("#moves", /4\. /);
    assert.equal(await tab.text("#no-reply"), "");
    await tab.click("#new");
    await tab.play("f5");
    assert.match(await tab.address("moves"), /^f5..$/);
    await tab.select("#you", "both");
    await tab.shows("#no-reply", /both sides/);
  },

  async "moves that are taken back are gone, and a double click brings back once"(start) {
    const saved = join(folder, "reversi-game.txt");
    const tab = await start("#game=reversi&moves=f5d6c3d3c4f4");
    for (const _ of [1, 2]) await tab.click("#take-back");
    await tab.page.evaluate(() => {
      navigator.clipboard.writeText = async (text) => document.body.setAttribute("data-copied", text);
    });
    await tab.page.click("#copy-moves");
    await tab.shows("#file-message", /Copied/);
    assert.equal(await tab.count("[data-copied=f5d6]"), 1);
    await tab.page.click("#save");
    for (let waits = 0; !(existsSync(saved) && readFileSync(saved, "utf8").includes("d6")); waits++)
      assert.ok(waits < 200, await setTimeout(50));
    assert.match(readFileSync(saved, "utf8"), /\nf5d6\n$/);
    rmSync(saved);
    await tab.page.click("#undo", { count: 2 });
    await tab.shows("#moves", /4\. d3/);
    await setTimeout(300);
    assert.equal(await tab.address("moves"), "f5d6c3d3");
    assert.equal(await tab.text("#file-message"), "");
  },

  async "the board is in view on a phone, held either way"(start) {
    const tab = await start(`#game=reversi&you=both&moves=${PASS}`);
    await tab.page.waitForSelector("#graph[aria-busy=false]");
    const isInView = () =>
      tab.page.$eval("#board", (board) => {
        const { top, bottom, right, width } = board.getBoundingClientRect();
        return top > -1 && bottom < innerHeight + 1 && right <= innerWidth && width > 280;
      });
    for (const [width, height, move] of [
      [740, 360, 2],
      [360, 560, 3],
    ]) {
      await tab.page.setViewport({ width, height });
      await tab.page.evaluate(() => scrollTo(0, 0));
      assert.ok(await isInView(), `${width} px, at the top`);
      await tab.page.$eval("#load", (button) => button.scrollIntoView());
      await tab.click(`#moves li:nth-child(${move}) button`);
      assert.ok(await isInView(), `${width} px, after a tap`);
      await tab.check(`phone-${width}`);
    }
  },

  async "an illegal move of NoGo gets its reason, until the next move"(start) {
    const tab = await start("#game=nogo&you=both&moves=a2+e5+b1");
    await tab.play("a1");
    await tab.shows("#board-message", /^a1 would leave its own chain no liberty/);
    await tab.play("c3");
    assert.equal(await tab.text("#board-message"), "");
    await tab.shows("#game option[value=gomoku-renju]", /renju/);
  },

  async "moves and verdicts that arrive leave the buttons where they are"(start) {
    const places = [];
    for (const moves of ["", "f5d6", WIPEOUT.slice(0, -2)]) {
      const tab = await start(`#game=reversi&you=both&moves=${moves}`);
      await tab.page.waitForSelector("#graph[aria-busy=false]");
      places.push(await tab.page.$eval("#load", (button) => button.offsetTop));
    }
    assert.equal(new Set(places).size, 1, String(places));
  },

  async "a game is saved and opened"(start) {
    const saved = join(folder, "gomoku-renju-game.txt");
    const tab = await start("#game=gomoku-renju&you=both&moves=h8+i9");
    await tab.page.click("#save");
    for (let waits = 0; !(existsSync(saved) && readFileSync(saved, "utf8").includes("i9")); waits++)
      assert.ok(waits < 200, await setTimeout(50));
    assert.equal(evalsmith(["inspect", saved]).moves, 2);
    await tab.select("#game", "reversi");
    await (await tab.page.$("#file")).uploadFile(saved);
    await tab.shows("#moves", /h8.*i9/);
    assert.equal(await tab.text("#game"), "gomoku-renju");
    rmSync(saved);
    writeFileSync(join(folder, "two.txt"), Buffer.from(`\ufeff${PASS}\r\n${WIPEOUT}\r\n`, "utf16le"));
    await tab.select("#game", "reversi");
    await (await tab.page.$("#file")).uploadFile(join(folder, "two.txt"));
    await tab.shows("#file-message", /first of 2 games/);
    await tab.page.click("#found summary");
    await tab.click("#found li:last-child a");
    await tab.shows("#status", /Black wins/);
  },

  async "stepping cuts nothing and wakes no engine, and blunders and two models are shown"(start) {
    const tab = await start(`#game=reversi&model=reversi-tables&moves=${WIPEOUT}`);
    await tab.page.waitForSelector("#graph[aria-busy=false]");
    assert.ok((await tab.count("#graph circle")) > 0);
    await tab.click("#previous");
    await tab.shows("#verdict", /^Move 8, e3 by White, is a blunder: it gives \+64/);
    await tab.press("ArrowLeft");
    await tab.click("#analysis");
    await tab.select("#versus", "reversi-hand");
    for (const panel of [1, 2]) await tab.shows(`#panels > :nth-child(${panel})`, /depth ([6-9]|\d\d),.*2\.[+−0]/);
    await tab.shows("#meaning", /White should finish 2 discs ahead/);
    await tab.shows("#status", /White to move/);
    assert.deepEqual([await tab.address("moves"), await tab.address("at")], [WIPEOUT, "7"]);
    await tab.click("#analysis");
    await tab.play("c5");
    assert.match(await tab.address("moves"), /^d3c3b3d2e1d6d7c5$/);
    await tab.click("#undo");
    await tab.shows("#moves", /9. f4/);
  },

  async "a change of game stops the search at once"(start, site) {
    const tab = await start("#game=nogo&analysis=true");
    await tab.shows("#panels", /depth \d/);
    await tab.page.evaluate(() => {
      const { terminate } = Worker.prototype;
      Worker.prototype.terminate = function () {
        document.body.dataset.stopped = "";
        terminate.call(this);
      };
    });
    await tab.page.evaluate(() => location.assign("#game=gomoku"));
    await tab.shows("title", /Gomoku/);
    if (!site.pid) return assert.equal(await tab.count("[data-stopped]"), 1);
    const ticks = () => Number(readFileSync(`/proc/${site.pid}/stat`, "utf8").split(" ")[13]);
    await setTimeout(300);
    const earlier = ticks();
    await setTimeout(500);
    assert.ok(ticks() - earlier < 3);
  },

  async "a pass, a five and a forbidden point are told, in both languages"(start) {
    const tab = await start(`#game=reversi&moves=${PASS}`);
    await tab.shows("#status", /^Black had no move and passed. White played \w\d. Black to move/);
    await tab.shows("#moves", /8. a3\?*Black passes9/);
    await tab.select("#lang", "zh");
    await tab.shows("#status", /黑方无子可下/);
    await tab.load("f5 a1");
    await tab.shows("#text-message", /第 2 手（a1）不能翻转/);
    await tab.check("chinese");
    const renju = await start("#game=gomoku-renju&you=both&moves=g8+a1+i8+a2+h7+a3+h9+a4");
    await renju.play("h8");
    await renju.shows("#board-message", /h8 is forbidden/);
    assert.equal(await renju.count("#board .forbidden"), 1);
    for (const point of ["o15", "a5"]) await renju.play(point);
    assert.equal(await renju.count("#board .five"), 5);
  },

  async "hints can be read, and nothing serious keeps anyone out"(start) {
    for (const [name, game] of [
      ["hints", "reversi&versus=reversi-hand&moves=f5d6c3d3c4b3"],
      ["gomoku", "gomoku-20&moves=k10+l11"],
    ]) {
      const tab = await start(`#game=${game}&analysis=true`);
      // Each depth draws the hints anew, so one is found and measured in one step.
      const size = await tab.page.waitForFunction(() => {
        const hint = document.querySelector("#board .best b");
        return hint && getComputedStyle(hint).fontSize;
      });
      assert.ok(Number.parseFloat(await size.jsonValue()) >= 12);
      await tab.check(name);
      await tab.click("#analysis");
    }
  },

  async "a move of Amazons takes three clicks, and can be cancelled"(start) {
    const tab = await start("#game=amazons&strength=1");
    for (const name of ["c8", "c3"]) await tab.play(name);
    await tab.shows("#status", /shoot the arrow/);
    await tab.press("Escape");
    for (const name of ["c8", "c3", "c8"]) await tab.play(name);
    assert.match(await tab.address("moves"), /^c8-c3\/c8 \S+$/);
  },
};

/** Plays the nearest playable square each time, with the keys alone. */
async function playByKeyboard(tab) {
  const place = () =>
    tab.page.$$eval("#board button", (squares) => {
      const [size, from] = [Math.sqrt(squares.length), squares.indexOf(document.activeElement)];
      const ways = squares.flatMap((square, to) =>
        square.matches(".open") ? [[(to % size) - (from % size), Math.floor(to / size) - Math.floor(from / size)]] : [],
      );
      return ways.sort((one, other) => Math.hypot(...one) - Math.hypot(...other))[0];
    });
  await tab.press("Tab", "Tab");
  for (let way = await place(), moves = 0; way; way = await place()) {
    assert.ok(moves++ < 300);
    const keys = [
      ...Array(Math.abs(way[0])).fill(way[0] < 0 ? "ArrowLeft" : "ArrowRight"),
      ...Array(Math.abs(way[1])).fill(way[1] < 0 ? "ArrowUp" : "ArrowDown"),
    ];
    for (const key of keys) await tab.page.keyboard.press(key);
    await tab.press("Enter");
  }
  await tab.shows("#status", /^Game over: ((Black|White) wins|a draw)/);
}

const GAMES = [
  "reversi",
  "gomoku&you=white",
  "amazons",
  "nogo",
  "gomoku-renju",
  "amazons-10",
  "gomoku-standard",
  "reversi&you=white",
];
for (const name of BROWSERS) {
  describe(name, () => {
    let browser;
    before(async () => {
      browser = await launch(name);
    });
    after(() => browser?.close());
    for (const [kind, width] of [
      ["served", 1100],
      ["served", 360],
      ["static", 1100],
      ["static", 360],
    ]) {
      const starter = (context) => (hash, site) => open(context, browser, (site ?? sites[kind]).url + hash, width);
      const where = `${name}, ${kind}, ${width} px`;
      for (const [title, run] of Object.entries(TESTS))
        test(`${where}: ${title}`, (context) => run(starter(context), sites[kind], booked[kind]));
      const game = GAMES.shift();
      test(`${where}: ${game} is played by keyboard`, async (context) =>
        playByKeyboard(await starter(context)(`#game=${game}&strength=1`)));
    }
  });
}
