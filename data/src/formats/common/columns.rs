//! Which columns of a table hold the games.

use super::boards::{Board, parse_side};
use super::moves;
use crate::replay::Rules;
use crate::text::{Lines, Row, Rows, TextLine, is_prose};

/// The rows that are looked at, and how many of them may come before the header.
const SAMPLE: usize = 40;
const MAX_TITLES: usize = 12;
/// With no header to say so, a cell has to have this many moves to be taken for a game.
const LEAST_MOVES: usize = 3;

// Names, the most telling first.
const MOVES: [&str; 4] = ["moves", "transcript", "move_list", "movelist"];
const POSITIONS: [&str; 6] = ["position", "board", "obf", "pos", "start", "fen"];
const SIDES: [&str; 10] = [
    "to_move",
    "side_to_move",
    "stm",
    "mover",
    "side",
    "turn",
    "next",
    "player",
    "color",
    "colour",
];
const SCORES: [&str; 6] = ["label", "score", "eval", "evaluation", "value", "reference"];

/// What each column is for.
#[derive(Clone, Default)]
pub(super) struct Columns {
    pub(super) delimiter: u8,
    pub(super) width: usize,
    /// The header's line and its names, if there is one.
    pub(super) header: Option<(u64, Vec<String>)>,
    pub(super) moves: Option<usize>,
    pub(super) board: Option<usize>,
    pub(super) side: Option<usize>,
    pub(super) score: Option<usize>,
    /// Whether the score is a `label`, which in a game without margins is a chance of winning.
    pub(super) is_label: bool,
    /// Whether the score is the `reference` of a table that `accuracy` wrote.
    pub(super) is_reference: bool,
    /// Says of each score whether it is exact.
    pub(super) exact: Option<usize>,
    pub(super) winner: Option<usize>,
    pub(super) split: Option<usize>,
}

/// A header's cells in one spelling. NumPy opens its header with `#`.
pub(super) fn names(row: &Row) -> Vec<String> {
    let name = |cell: &str| {
        cell.trim_start_matches(['#', ' '])
            .to_lowercase()
            .replace([' ', '-'], "_")
    };
    row.cells().take(row.filled()).map(name).collect()
}

fn is_like_moves(name: &str) -> bool {
    name.len() < 32
        && (name.contains("moves") || name.contains("transcript") || name.contains("move_"))
}

/// Whether a row names a column that may hold games, and holds none itself.
pub(super) fn is_header(rules: &Rules, row: &Row) -> bool {
    let is_known = |name: &String| {
        is_like_moves(name) || MOVES.iter().chain(&POSITIONS).any(|own| own == name)
    };
    let is_record =
        |cell: &str| count_moves(rules, cell) >= 2 || Board::split(rules, cell).is_some();
    row.width() > 1 && names(row).iter().any(is_known) && !row.cells().any(is_record)
}

fn count_moves(rules: &Rules, cell: &str) -> usize {
    rules.parse_moves(cell).map_or(0, |moves| {
        moves
            .iter()
            .filter(|&&played| Some(played) != rules.pass)
            .count()
    })
}

/// What the cells of a column look like.
#[derive(Clone, Copy, Default)]
struct Content {
    boards: usize,
    lists: usize,
    most_moves: usize,
}

fn content(rules: &Rules, rows: &[&Row], column: usize) -> Content {
    let mut content = Content::default();
    for cell in rows.iter().map(|row| row.cell(column)) {
        if Board::split(rules, cell).is_some() {
            content.boards += 1;
        } else if cell.contains(|letter: char| letter.is_ascii_digit())
            && moves::resembles(rules, cell)
        {
            content.lists += 1;
            content.most_moves = content.most_moves.max(count_moves(rules, cell));
        }
    }
    content
}

impl Columns {
    /// The columns of the table that has these first lines, if it is one.
    pub(super) fn find(rules: &Rules, head: &[TextLine], is_forced: bool) -> Option<Columns> {
        let is_used = |&delimiter: &u8| {
            head.iter()
                .any(|line| line.text.as_bytes().contains(&delimiter))
        };
        let tables = Row::DELIMITERS
            .into_iter()
            .filter(is_used)
            .filter_map(|delimiter| {
                let mut lines = Lines::of(head);
                let mut reader = Rows::new(&mut lines, delimiter);
                let mut rows = Vec::new();
                while rows.len() < SAMPLE
                    && let Some(mut row) = reader.next_row().ok()?
                {
                    if row.is_open {
                        reader.give_back(&mut row);
                    } else if row.filled() > 0 && (row.width() > 1 || !row.line().is_comment()) {
                        rows.push(row);
                    }
                }
                Columns::of(rules, &rows, is_forced).map(|columns| Columns {
                    delimiter,
                    ..columns
                })
            });
        tables.min_by_key(|columns| columns.header.is_none())
    }

    fn of(rules: &Rules, rows: &[Row], is_forced: bool) -> Option<Columns> {
        let mut headers =
            (0..rows.len().min(MAX_TITLES)).filter(|&index| is_header(rules, &rows[index]));
        let named =
            headers.find_map(|index| Columns::under(rules, &rows[index], &rows[index + 1..]));
        named.or_else(|| Columns::headless(rules, rows, is_forced))
    }

    /// The columns that a header names, as far as the rows under it bear it out.
    pub(super) fn under(rules: &Rules, header: &Row, rows: &[Row]) -> Option<Columns> {
        let rows = &rows[..rows
            .iter()
            .position(|row| is_header(rules, row))
            .unwrap_or(rows.len())];
        let mut names = names(header);
        // R writes no name for its index.
        if 2 * rows
            .iter()
            .filter(|row| row.filled() == header.width() + 1)
            .count()
            > rows.len()
        {
            names.insert(0, String::new());
        }
        let width = names.len();
        let body: Vec<&Row> = rows
            .iter()
            .filter(|row| row.width() >= width && row.filled() <= header.width().max(width))
            .collect();
        if width < 2 || 3 * body.len() < rows.len() {
            return None;
        }
        let contents: Vec<Content> = (0..width)
            .map(|column| content(rules, &body, column))
            .collect();
        let named = |wanted: &[&str], suits: &dyn Fn(usize) -> bool| {
            wanted
                .iter()
                .find_map(|name| (0..width).find(|&column| names[column] == *name && suits(column)))
        };
        let has_lists = |column: usize| contents[column].lists > 0;
        let longest = |suits: &dyn Fn(usize) -> bool| {
            (0..width)
                .rev()
                .filter(|&column| suits(column))
                .max_by_key(|&column| contents[column].most_moves)
        };
        let mut columns = Columns {
            width,
            ..Columns::default()
        };
        columns.board = named(&POSITIONS, &|column| contents[column].boards > 0);
        columns.moves = named(&MOVES, &|column| {
            has_lists(column) || contents[column].boards > 0
        });
        let position_as_moves = named(&POSITIONS, &has_lists);
        if columns.moves.is_none() && columns.board.is_none() {
            columns.moves = longest(&|column| has_lists(column) && is_like_moves(&names[column]))
                .filter(|&column| position_as_moves.is_none() || names[column].contains("game"))
                .or(position_as_moves)
                .or_else(|| longest(&|column| contents[column].most_moves >= LEAST_MOVES));
            columns.moves?;
        }
        // Beside moves, a board is where they begin, or else where they have led.
        if let (Some(board), Some(moves)) = (columns.board, columns.moves)
            && !body
                .iter()
                .any(|row| follows(rules, row.cell(board), row.cell(moves)))
        {
            let has_score = named(&SCORES, &|_| true).is_some()
                && POSITIONS[..4].contains(&names[board].as_str());
            let is_over = |row: &&Row| {
                moves::parse(rules, rules.start(), row.cell(moves))
                    .is_ok_and(|game| game.line.result().is_some())
            };
            if has_score && !body.iter().any(is_over) {
                columns.moves = None;
            } else {
                columns.board = None;
            }
        }
        columns.winner = named(&["winner"], &|_| true);
        columns.split = named(&["split"], &|_| true);
        columns.side = named(&SIDES, &|column| {
            body.iter()
                .any(|row| parse_side(row.cell(column)).is_some())
        });
        // The `score` of a game is its result, which the moves give. That of a position is its label.
        let is_position = columns.moves.is_none() || columns.moves == position_as_moves;
        columns.score = if is_position {
            named(&SCORES, &|_| true)
        } else {
            named(&["label", "eval"], &|_| true)
        };
        columns.is_label = columns.score.is_some_and(|column| names[column] == "label");
        columns.is_reference = columns
            .score
            .is_some_and(|column| names[column] == "reference");
        columns.exact = named(&["exact"], &|_| true);
        columns.header = Some((header.line().number, names));
        Some(columns)
    }

    /// The column that holds games or boards, going by the cells alone.
    fn headless(rules: &Rules, rows: &[Row], is_forced: bool) -> Option<Columns> {
        let is_words = |row: &Row| {
            !row.line()
                .text
                .contains(|letter: char| letter.is_ascii_digit())
                && is_prose(&row.line().text)
        };
        let rows: Vec<&Row> = rows
            .iter()
            .filter(|row| !row.line().is_comment() && !is_words(row))
            .collect();
        let of_width = |width: usize| rows.iter().copied().filter(move |row| row.width() == width);
        let width = rows
            .iter()
            .map(|row| row.width())
            .max_by_key(|&width| (of_width(width).count(), width))?;
        let body: Vec<&Row> = of_width(width).collect();
        // Commas may as well part the moves of a list.
        let lists = body
            .iter()
            .filter(|row| count_moves(rules, &row.line().text) > 0)
            .count();
        if !(2..=1000).contains(&width) || (2 * lists > body.len() && !is_forced) {
            return None;
        }
        let contents: Vec<Content> = (0..width)
            .map(|column| content(rules, &body, column))
            .collect();
        let board = (0..width).find(|&column| 2 * contents[column].boards >= body.len());
        let holds_games = |&column: &usize| {
            2 * contents[column].lists >= body.len() && contents[column].most_moves >= LEAST_MOVES
        };
        let moves = (0..width)
            .rev()
            .filter(holds_games)
            .max_by_key(|&column| contents[column].most_moves);
        let moves = moves.filter(|_| board.is_none());
        // A line that opens with its record is read as a line, with whatever follows.
        let opens_with_it = board == Some(0)
            || (moves == Some(0) && width == 2)
            || (moves > Some(0) && holds_games(&0));
        (board.or(moves).is_some() && (is_forced || !opens_with_it)).then(|| Columns {
            width,
            moves,
            board,
            ..Columns::default()
        })
    }
}

fn follows(rules: &Rules, board: &str, list: &str) -> bool {
    let plays_from = |side| {
        let Some(mut board) = Board::split(rules, board) else {
            return false;
        };
        board.side = board.side.or(Some(side));
        board
            .position(rules)
            .is_ok_and(|start| moves::parse(rules, start, list).is_ok())
    };
    plays_from(rules.first_mover) || plays_from(!rules.first_mover)
}
