// A tab under test, which fails its test on any complaint, dialog or request to another host.

import assert from "node:assert/strict";
import axe from "axe-core";
import { settled } from "./browser.js";

export async function open(context, browser, url, width) {
  const page = await browser.newPage();
  const complaints = [];
  const own = url.startsWith("file:") ? url : new URL(url).origin;
  await page.setViewport({ width, height: width < 600 ? 740 : 800 });
  page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("dialog", () => complaints.push("a dialog opened"));
  page.on(
    "request",
    (request) =>
      [own, `blob:${own}`, "data:"].some((start) => request.url().startsWith(start)) || complaints.push(request.url()),
  );
  context.after(async () => {
    await page.close();
    assert.deepEqual(complaints, []);
  });
  await page.goto(url);
  if (own !== url) await settled(page);

  const text = (selector) => page.$eval(selector, (found) => found.value ?? found.textContent);
  return {
    page,
    text,
    count: async (selector) => (await page.$$(selector)).length,
    address: async (key) => new URLSearchParams(await page.evaluate(() => location.hash.slice(1))).get(key) ?? "",
    /** Waits for a text to match, and shows it if it never does. */
    async shows(selector, pattern) {
      const matches = (selector, source) =>
        new RegExp(source).test(document.querySelector(selector)?.textContent ?? "");
      await page
        .waitForFunction(matches, { polling: 20 }, selector, pattern.source)
        .catch(async () => assert.match(await text(selector), pattern));
    },
    click: (selector) => page.click(selector).then(() => settled(page)),
    play: (name) => page.click(`#board [aria-label^="${name},"]`).then(() => settled(page)),
    select: (selector, value) => page.select(selector, value).then(() => settled(page)),
    async press(...keys) {
      for (const key of keys) await page.keyboard.press(key).then(() => settled(page));
    },
    async load(record) {
      await page.$eval("#text", (box, value) => Object.assign(box, { value }) && undefined, record);
      await page.click("#load");
    },
    /** Nothing is wider than the window or its own box, and axe finds nothing serious. SCREENSHOTS names a folder for pictures. */
    async check(name) {
      if (process.env.SCREENSHOTS)
        await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}-${width}.png`, fullPage: true });
      const cut = await page.$$eval("html, .scroll", (boxes) =>
        boxes.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.textContent.slice(0, 60)),
      );
      assert.deepEqual(cut, [], `${name} is cut off`);
      await page.evaluate(axe.source);
      const { violations } = await page.evaluate(() =>
        globalThis.axe
          .run({ resultTypes: ["violations"], preload: false })
          .then(({ violations }) => JSON.parse(JSON.stringify({ violations }))),
      );
      const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
      assert.deepEqual(
        serious.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)}`),
        [],
      );
    },
  };
}
