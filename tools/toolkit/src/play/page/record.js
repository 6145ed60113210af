// Games on their way in and out: pasted, opened, saved, copied, and those played before.

/** @import {Game, State, View} from "./types" */

import { link, movesShown, recentGames, variantOf } from "./address.js";
import { cause, element, make, tell, typed } from "./dom.js";
import { ask, manifest } from "./engine.js";
import { withoutListMarks, words } from "./words.js";

/** @typedef {{state: () => State, view: () => View | undefined, load: (game: Game & Partial<State>) => void}} Page */

export function clearRecordMessages() {
  tell("text-message", "");
  tell("file-message", "");
}

/** @param {string} id @param {(Game & {players?: string[]})[]} games @param {Page} page */
function list(id, games, page) {
  const items = games.flatMap(({ game, start, moves, players = [] }) => {
    const variant = variantOf(game);
    if (!variant) return [];
    const title = players.some(Boolean) ? players.join(" – ") : words().title(variant);
    const anchor = make("a", { href: link({ game, start, moves, you: "both" }) }, `${title}: ${moves || start}`);
    anchor.addEventListener("click", (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      page.load({ game, start, moves });
    });
    return [make("li", {}, anchor)];
  });
  element(id)
    .querySelector("ol")
    ?.replaceChildren(...items);
}

/** @param {File | string} file @param {string} messageId @param {Page} page @returns {Promise<void>} */
async function read(file, messageId, page) {
  const name = typeof file === "string" ? undefined : file.name;
  try {
    if (new Blob([file]).size > manifest.mostFile) return tell(messageId, words().tooLarge(manifest.mostFile >> 20));
    const { games, count, warnings } = await ask({ ask: "read", game: page.state().game, file: name }, { file });
    const [first] = games;
    if (!first) return tell(messageId, words().unreadable(warnings.join(" ")));
    if (!variantOf(first.game)) return tell(messageId, words().missing(`game=${first.game}`));
    page.load({ game: first.game, start: first.start, moves: first.moves });
    const several = count > 1 ? [words().several(count, games.length)] : [];
    tell(messageId, [...several, ...warnings].join(" "), warnings.length === 0);
    list("found", games, page);
    element("found").hidden = count === 1;
  } catch (failure) {
    tell(messageId, words().unreadable(cause(failure)));
  }
}

/** Loads the game in a link to this page, wherever that was served. @param {URLSearchParams} given @param {Page} page @returns {Promise<void>} */
async function readLink(given, page) {
  const game = { game: given.get("game") ?? "", start: given.get("start") ?? "", moves: given.get("moves") ?? "" };
  if (!variantOf(game.game)) return tell("text-message", words().missing(`game=${game.game}`));
  try {
    await ask({ ask: "view", ...game });
    page.load({ ...game, at: movesShown(given) });
  } catch (failure) {
    tell("text-message", words().badLink(cause(failure)));
  }
}

/** @param {string} text @param {Page} page */
function readPasted(text, page) {
  const given = new URLSearchParams(/^\S*#(\S+)$/.exec(text.trim())?.[1]);
  if (given.has("game")) readLink(given, page);
  else if (text.trim()) read(withoutListMarks(text), "text-message", page);
  else tell("text-message", words().empty);
}

/** @param {string} text @returns {Promise<void>} */
async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    tell("file-message", words().copied, true);
  } catch {
    tell("file-message", words().notCopied(text));
  }
}

/** @param {Page} page */
export function connectRecord(page) {
  const [text, file] = [typed("text", HTMLTextAreaElement), typed("file", HTMLInputElement)];
  /** @param {string} id @param {() => unknown} action */
  const onClick = (id, action) => element(id).addEventListener("click", action);
  onClick("load", () => readPasted(text.value, page));
  text.addEventListener("input", () => tell("text-message", ""));
  onClick("open", () => file.click());
  file.addEventListener("change", async () => {
    if (file.files?.[0]) await read(file.files[0], "file-message", page);
    file.value = "";
  });
  onClick("save", () => {
    const href = URL.createObjectURL(new Blob([page.view()?.file ?? ""], { type: "text/plain" }));
    make("a", { href, download: `${page.state().game}-game.txt` }).click();
  });
  onClick("copy-link", () => copy(new URL(link(page.state()), location.href).href));
  onClick("copy-moves", () => copy(`${page.state().start} ${page.state().moves}`.trim()));
  element("recent").addEventListener("toggle", () => list("recent", recentGames(), page));
}
