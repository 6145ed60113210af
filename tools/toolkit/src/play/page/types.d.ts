// What the engine and `evalsmith.json` give the page, and what the page keeps in its address.

export type Side = "black" | "white";

/** `squares` are clicked in turn to make it, and count by rows from the top left. A pass and a swap have none. */
export type Move = { text: string; squares: number[]; isPass: boolean };

export type Variant = {
  game: string;
  title: string;
  name: string;
  rule: string | null;
  size: number;
  rows: number[];
  style: { columns: string; isGreen: boolean; marksMoves: boolean; countsPieces: boolean; prompts: string[] };
  /** Null where a score is a margin of discs. */
  pointsPerLogit: number | null;
  graphNodes: number;
  models: string[];
  hasBook: boolean;
};

export type Manifest = { games: Variant[]; weights: Record<string, string> | null; mostFile: number };

/** A game: its variant, the board that it began from unless that is the usual one, and its moves. */
export type Game = { game: string; start: string; moves: string };

export type State = Game & {
  /** The number of moves that are on the board; null for all. */
  at: number | null;
  model: string;
  versus: string;
  you: string;
  strength: string;
  analysis: boolean;
  lang: string;
};

export type View = {
  start: string;
  moves: string;
  file: string;
  turns: { move: Move; by: Side }[];
  /** The number of turns that are on the board, passes included. */
  index: number;
  cells: string;
  toMove: Side;
  legal: Move[];
  /** Black's, once the game is over. */
  result: number | null;
  winningLine: number[];
  forbidden: number[];
};

export type Line = { move: Move; score: number; exact: boolean; line: string[] };
export type Search = {
  best: string | null;
  score: number;
  exact: boolean;
  depth: number;
  nodes: number;
  lines: Line[];
};

/** Black's scores after the best move and after the played one. */
export type Verdict = { best: string; before: number; after: number; isBlunder: boolean };

export type Found = { games: (Game & { players: [string, string] })[]; count: number; warnings: string[] };

/** The score is the mover's. */
export type BookMove = { move: Move; score: number };

export type Answers = { read: Found; view: View; search: Search; judge: Verdict; book: BookMove[] };
export type Request<Ask> = { ask: Ask; game: string; model?: string; [key: string]: unknown };
export type Reply = { progress?: Search; answer?: unknown; error?: string };
