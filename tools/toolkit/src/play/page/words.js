// All that the page says, in English and in Chinese.

/** @import {Variant} from "./types" */

/** @typedef {(one: string) => string} OfOne */
/** @typedef {(move: string, before: string, after: string, best: string) => string} OfMistake */

const ENGLISH = {
  code: "en",
  tag: "en",
  black: "Black",
  white: "White",
  both: "Both sides",
  mover: "the side to move",
  game: "Game",
  model: "Model",
  you: "You play",
  strength: "Strength",
  beginner: "Beginner (depth 1)",
  casual: "Casual (depth 3)",
  strong: "Strong (0.1 s)",
  stronger: "Stronger (1 s)",
  strongest: "Strongest (5 s)",
  /** @type {(variant: Variant) => string} */
  title: ({ title, rule }) => (rule ? title.replace(", ", `, ${rule}: `) : title),

  board: "The board",
  squares: {
    black: "black",
    white: "white",
    arrow: "arrow",
    empty: "empty",
    open: "playable",
    forbidden: "forbidden",
    five: "winning line",
    last: "last move",
    chosen: "chosen",
    best: "best",
  },
  first: "To the start",
  previous: "One move back",
  next: "One move on",
  last: "To the end",
  takeBack: "Take back",
  engineMove: "Engine moves",
  newGame: "New game",
  cancel: "Cancel this move",
  swap: "Swap",
  putAside: "The earlier game is kept.",
  undo: "Bring it back",
  keys: "Keys: on the board, the arrows move and Enter plays; Esc cancels. Comma and full stop step through the game, as do ← and → off the board. U takes back, and H shows the best lines.",

  /** @type {(side: string, prompt?: string) => string} */
  toMove: (side, prompt) => `${side} to move${prompt ? `: ${prompt}` : ""}.`,
  /** @type {OfOne} */
  thinking: (side) => `${side} is thinking…`,
  /** @type {(side: string, move: string) => string} */
  played: (side, move) => `${side} played ${move}. `,
  /** @type {OfOne} */
  passed: (side) => `${side} had no move and passed. `,
  /** @type {OfOne} */
  passes: (side) => `${side} passes`,
  pass: "pass",
  /** @type {OfOne} */
  over: (winner) => `Game over: ${winner ? `${winner} wins` : "a draw"}.`,
  foul: " Black played on a forbidden point.",
  /** @type {(black: number, white: number) => string} */
  discs: (black, white) => ` Black ${black}, White ${white}.`,
  /** @type {OfOne} */
  isForbidden: (point) =>
    `${point} is forbidden to Black: it makes two open threes, two fours, or more than five in a row.`,

  /** @type {OfOne} */
  illegal: (cause) => `${cause.replace(/^move \d+ \((\S+)\)/, "$1")}.`,
  playsBoth: "You play both sides, so the engine does not reply. To play against it, choose a colour under “You play”.",
  /** @type {OfOne} */
  waits: (side) => `The engine plays ${side}, and is waiting. Press “Engine moves”, or make its move yourself.`,
  /** @type {OfOne} */
  waitsWhileBack: (side) => `The engine plays ${side}, and waits while you look back. A move here starts another line.`,

  analysis: "Show the best lines",
  versus: "Compare with",
  none: "no other model",
  book: "Opening book",
  inBook: "The scores are for the side to move. Click a move to play it.",
  outOfBook: "The book has no move here.",
  searching: "searching…",
  solved: "solved",
  /** @type {(depth: number) => string} */
  depth: (depth) => `depth ${depth}`,
  /** @type {(depth: string, nodes: number) => string} */
  effort: (depth, nodes) => `${depth}, ${new Intl.NumberFormat("en", { notation: "compact" }).format(nodes)} nodes`,
  outcomes: ["loss", "draw", "win"],
  /** @type {OfOne} */
  meansDiscs: (side) =>
    `+2 means that ${side} should finish 2 discs ahead if both sides play well. Click a line to play its first move.`,
  /** @type {OfOne} */
  meansChance: (side) =>
    `60% means that ${side} should win 60 games of 100 from there, a draw counting half. Click a line to play its first move.`,

  graphOfDiscs: "Black's expected lead in discs, by move",
  graphOfChance: "Black's chance of winning, by move",
  blunderInDiscs:
    "A red dot, and ?? in the list, mark a blunder: a move that loses 6 discs or more, by a short search.",
  blunderInChance:
    "A red dot, and ?? in the list, mark a blunder: a move that loses 10 points of chance or more, by a short search.",
  /** @type {(number: number, move: string, side: string) => string} */
  move: (number, move, side) => `Move ${number}, ${move} by ${side},`,
  /** @type {(move: string, score: string) => string} */
  isBest: (move, score) => `${move} is the best that a short search finds: ${score} for Black.`,
  /** @type {OfMistake} */
  isWorse: (move, before, after, best) => `${move} gives ${after} for Black, and ${best} would give ${before}.`,
  /** @type {OfMistake} */
  isBlunder: (move, before, after, best) =>
    `${move} is a blunder: it gives ${after} for Black, and ${best} would give ${before}.`,

  moves: "Moves",
  copyLink: "Copy link",
  copyMoves: "Copy moves",
  save: "Save",
  open: "Open…",
  paste: "Paste moves, a board, a game record or a link",
  load: "Load",
  found: "The games that were read",
  recent: "Your latest games",
  copied: "Copied.",
  /** @type {OfOne} */
  notCopied: (text) => `The browser did not allow copying. Here it is: ${text}`,
  empty: "The box is empty. Paste a game into it first.",
  /** @type {(count: number, listed: number) => string} */
  several: (count, listed) =>
    `This is the first of ${count} games; ${count > listed ? `the first ${listed}` : "all"} are listed below.`,
  /** @type {(megabytes: number) => string} */
  tooLarge: (megabytes) => `The page opens up to ${megabytes} MiB, and this is more.`,
  /** @type {OfOne} */
  unreadable: (cause) => `That cannot be loaded: ${cause}`,
  /** @type {OfOne} */
  badLink: (cause) => `The game in this link cannot be loaded: ${cause}`,
  /** @type {OfOne} */
  missing: (names) => `This page does not have ${names}.`,
  /** @type {OfOne} */
  noManifest: (cause) =>
    `The page cannot start without its file evalsmith.json (${cause}). Publish the whole folder that “evalsmith play --out” wrote.`,
  noAnswer: "The server does not answer. Once it runs again, reload this page; the game is kept in its address.",
};

/** @type {Record<string, string>} */
const CHINESE_NAMES = {
  reversi: "黑白棋",
  gomoku: "五子棋",
  amazons: "亚马逊棋",
  nogo: "不围棋",
  ataxx: "同化棋",
  "gomoku-standard": "恰好五连",
  "gomoku-renju": "连珠 renju（有禁手）",
  "gomoku-swap": "三手交换",
  "ataxx-standard": "标准规则",
  "choose a square for a new stone, or a stone to jump": "选择新棋子的落点，或一枚要跳的棋子",
  "choose an amazon": "选择一枚棋子",
  "choose its square": "选择落点",
  "shoot the arrow": "放置障碍",
};
/** @type {OfOne} */
const inChinese = (name) => CHINESE_NAMES[name] ?? name;
/** The engine's causes are in English, and the commonest are put into Chinese. @type {OfOne} */
const causeInChinese = (cause) =>
  cause
    .replace(/move (\d+) \((\S+)\) /, "第 $1 手（$2）")
    .replace(/move (\d+): expected .*?, (?:but )?found /, "第 $1 手不是着法：")
    .replace(
      /; (Black|White) can play (.*)/,
      (_, side, moves) => `；${side === "Black" ? "黑" : "白"}方可走 ${moves.replace(/, | or /g, "、")}`,
    )
    .replace("flips no disc", "不能翻转任何棋子")
    .replace("is beside no own stone", "旁边没有己方棋子")
    .replace("would capture", "会提掉对方的棋子")
    .replace("would leave its own chain no liberty", "会使己方的棋子没有气")
    .replace(/is on an occupied (point|square)/, "落在已有棋子的位置")
    .replace("comes after the end of the game", "在对局结束之后")
    .replace(/is off the (\S+) board/, "在 $1 棋盘之外");

/** @type {typeof ENGLISH} */
const CHINESE = {
  code: "zh",
  tag: "zh-Hans",
  black: "黑方",
  white: "白方",
  both: "双方",
  mover: "行棋方",
  game: "棋种",
  model: "模型",
  you: "你执",
  strength: "棋力",
  beginner: "入门（1 层）",
  casual: "休闲（3 层）",
  strong: "强（0.1 秒）",
  stronger: "更强（1 秒）",
  strongest: "最强（5 秒）",
  title: ({ name, size, rule }) =>
    `${inChinese(name)} ${size}×${size}${rule ? `，${inChinese(`${name}-${rule}`)}` : ""}`,

  board: "棋盘",
  squares: {
    black: "黑子",
    white: "白子",
    arrow: "障碍",
    empty: "空",
    open: "可走",
    forbidden: "禁手",
    five: "获胜的五连",
    last: "上一手",
    chosen: "已选",
    best: "最佳",
  },
  first: "回到开局",
  previous: "后退一手",
  next: "前进一手",
  last: "跳到最后",
  takeBack: "悔棋",
  engineMove: "让引擎走",
  newGame: "新对局",
  cancel: "取消这一手",
  swap: "换手",
  putAside: "之前的对局已保留。",
  undo: "恢复",
  keys: "按键：在棋盘上用方向键移动，Enter 落子，Esc 取消。逗号和句号前后翻看，棋盘之外也可用 ← 和 →。U 悔棋，H 显示最佳变化。",

  toMove: (side, prompt) => `轮到${side}${prompt ? `：${inChinese(prompt)}` : ""}。`,
  thinking: (side) => `${side}思考中……`,
  played: (side, move) => `${side}走了 ${move}。`,
  passed: (side) => `${side}无子可下，停一手。`,
  passes: (side) => `${side}停一手`,
  pass: "停",
  over: (winner) => `对局结束：${winner ? `${winner}胜` : "和棋"}。`,
  foul: "黑方下了禁手。",
  discs: (black, white) => `黑 ${black}，白 ${white}。`,
  isForbidden: (point) => `${point} 是黑方的禁手：会形成三三、四四或长连。`,

  illegal: (cause) => `${causeInChinese(cause)}。`,
  playsBoth: "你执双方，所以引擎不会应手。要和引擎对弈，请在“你执”中选择一方。",
  waits: (side) => `引擎执${side}，正在等待。请按“让引擎走”，或者替它走一手。`,
  waitsWhileBack: (side) => `引擎执${side}，回看时它不走棋。在这里落子会开始另一个变化。`,

  analysis: "显示最佳变化",
  versus: "对比模型",
  none: "不对比",
  book: "开局库",
  inBook: "分数以行棋方为准。点击一手即可走出。",
  outOfBook: "开局库中没有此局面的着法。",
  searching: "搜索中……",
  solved: "已算尽",
  depth: (depth) => `${depth} 层`,
  effort: (depth, nodes) => `${depth}，${new Intl.NumberFormat("zh", { notation: "compact" }).format(nodes)} 节点`,
  outcomes: ["必败", "和棋", "必胜"],
  meansDiscs: (side) => `+2 表示双方都下得好时，${side}终局预计多 2 子。点击一条变化可走它的第一手。`,
  meansChance: (side) => `60% 表示${side}从那里下 100 局预计赢 60 局，和棋算半局。点击一条变化可走它的第一手。`,

  graphOfDiscs: "每手之后黑方预计领先的子数",
  graphOfChance: "每手之后黑方的胜率",
  blunderInDiscs: "红点和棋谱中的 ?? 标出败着：按浅搜索，损失 6 子或以上的一手。",
  blunderInChance: "红点和棋谱中的 ?? 标出败着：按浅搜索，损失 10 个百分点或以上胜率的一手。",
  move: (number, move, side) => `第 ${number} 手${side} ${move}`,
  isBest: (move, score) => `${move} 是浅搜索找到的最佳着法：黑方 ${score}。`,
  isWorse: (move, before, after, best) => `${move} 之后黑方 ${after}，若走 ${best} 则为 ${before}。`,
  isBlunder: (move, before, after, best) => `${move} 是败着：之后黑方 ${after}，若走 ${best} 则为 ${before}。`,

  moves: "棋谱",
  copyLink: "复制链接",
  copyMoves: "复制棋谱",
  save: "保存",
  open: "打开……",
  paste: "粘贴着法、盘面、对局记录或链接",
  load: "载入",
  found: "读到的对局",
  recent: "最近的对局",
  copied: "已复制。",
  notCopied: (text) => `浏览器不允许复制。内容如下：${text}`,
  empty: "输入框是空的，请先粘贴一局棋。",
  several: (count, listed) => `这是 ${count} 局中的第一局，${count > listed ? `前 ${listed} 局` : "全部"}列在下方。`,
  tooLarge: (megabytes) => `本页最多能打开 ${megabytes} MiB，这个超过了。`,
  unreadable: (cause) => `无法载入：${causeInChinese(cause)}`,
  badLink: (cause) => `链接中的对局无法载入：${causeInChinese(cause)}`,
  missing: (names) => `本页没有 ${names}。`,
  noManifest: (cause) =>
    `缺少文件 evalsmith.json，本页无法启动（${cause}）。请发布“evalsmith play --out”写出的整个文件夹。`,
  noAnswer: "服务器没有响应。等它恢复后刷新本页即可，对局保存在网址里。",
};

/** A text without what the list of moves adds to them: its marks of blunders, and its passes. @type {OfOne} */
export const withoutListMarks = (text) =>
  [ENGLISH, CHINESE]
    .flatMap(({ passes, black, white }) => [passes(black), passes(white)])
    .reduce((rest, pass) => rest.replaceAll(pass, " "), text.replace(/(?<=[a-z]\d+)\?\?/g, " "));

let current = ENGLISH;

/** @returns {typeof ENGLISH} */
export const words = () => current;

/** @param {string} code The browser's language is taken if it is empty. */
export function setLanguage(code) {
  current = (code || navigator.language).startsWith("zh") ? CHINESE : ENGLISH;
  document.documentElement.lang = current.tag;
  for (const own of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-word], [data-label]"))) {
    const word = String(current[/** @type {keyof typeof ENGLISH} */ (own.dataset.word ?? own.dataset.label)]);
    if (own.dataset.label) Object.assign(own, { ariaLabel: word }, own.matches("button") ? { title: word } : {});
    else if (own.textContent !== word) own.textContent = word;
  }
}
