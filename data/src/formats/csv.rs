//! Tables with a column of moves, split at commas, semicolons or tabs.

use super::{Format, Found, Layout, Parsed, Parser, replay, transcript};
use crate::lines::TextLine;
use crate::skip::Cause;
use csv_core::{ReadFieldResult, Reader, ReaderBuilder};
use evalsmith_engine::{Error, Game};

const DELIMITERS: [u8; 3] = [b',', b';', b'\t'];
/// A quoted field may span this many lines.
const MOST_LINES: usize = 100;
/// Without a header, a field has to have this many moves to be taken for a game.
const LEAST_MOVES: usize = 8;

pub(crate) fn format<G: Game>() -> Format<G> {
    let start = |game: &G| Box::new(Csv { game: game.clone(), columns: None, held: Vec::new() }) as Box<dyn Parser<G>>;
    Format { name: "csv", layout: Layout::Text { recognises, start } }
}

fn recognises<G: Game>(game: &G, head: &[TextLine]) -> bool {
    let mut lines = head.iter().filter(|line| !line.is_comment()).take(12);
    let Some(columns) = lines.find_map(|line| Columns::of(game, &line.text)) else { return false };
    // A title may speak of moves too, so some row has to bear the header out.
    let (mut csv, mut found) = (Csv { game: game.clone(), columns: Some(columns), held: Vec::new() }, Vec::new());
    head.iter().any(|line| {
        csv.line(line, &mut found);
        found.drain(..).any(|(_, row)| row.is_ok())
    })
}

struct Columns {
    reader: Reader,
    count: usize,
    moves: usize,
    winner: Option<usize>,
    has_header: bool,
}

fn fields(reader: &mut Reader, text: &str) -> Vec<String> {
    let (mut fields, mut input, mut buffer, mut length) = (Vec::new(), text.as_bytes(), vec![0; text.len() + 1], 0);
    reader.reset();
    loop {
        let (result, read, written) = reader.read_field(input, &mut buffer[length..]);
        (input, length) = (&input[read..], length + written);
        match result {
            ReadFieldResult::Field { .. } => {
                fields.push(String::from_utf8_lossy(&buffer[..std::mem::take(&mut length)]).trim().to_string())
            }
            ReadFieldResult::InputEmpty => {}
            _ => return fields,
        }
    }
}

impl Columns {
    /// The columns of a header, or of a first row that has none.
    fn of<G: Game>(game: &G, line: &str) -> Option<Columns> {
        let is_header = |name: &String| {
            let name = name.to_lowercase();
            let is_count =
                ["num", "count", "total", "n_"].iter().any(|word| name.starts_with(word) || name.ends_with(word));
            name.len() < 24
                && !is_count
                && (name.ends_with("moves") || name.contains("transcript") || name.ends_with("move_list"))
        };
        let is_game = |field: &String| game.parse_moves(field).is_ok_and(|moves| moves.len() >= LEAST_MOVES);
        let is_plain = game.parse_moves(line.split(['|', '#']).next().unwrap_or_default()).is_ok()
            && transcript::resembles(game, line);
        DELIMITERS.iter().filter(|&&delimiter| !is_plain && line.as_bytes().contains(&delimiter)).find_map(
            |&delimiter| {
                let mut reader = ReaderBuilder::new().delimiter(delimiter).build();
                let names = fields(&mut reader, line);
                let named = names.iter().position(is_header);
                let winner = names.iter().position(|name| name.eq_ignore_ascii_case("winner"));
                let moves = named.or_else(|| names.iter().position(is_game)).filter(|_| names.len() > 1)?;
                Some(Columns { reader, count: names.len(), moves, winner, has_header: named.is_some() })
            },
        )
    }

    fn row<G: Game>(&mut self, game: &G, text: &str) -> Parsed<G> {
        let fields = fields(&mut self.reader, text);
        if fields.len() != self.count {
            return Err(Error::new(format!("the row has {} fields, not {}", fields.len(), self.count)).into());
        }
        let moves = game.parse_moves(&fields[self.moves])?;
        if moves.is_empty() {
            return Err(Error::new("there are no moves").into());
        }
        let record = replay(game, game.start(), &moves)?;
        let stated = self.winner.and_then(|column| match fields[column].to_lowercase().as_str() {
            "1" | "black" => Some(1),
            "-1" | "white" => Some(-1),
            "0" | "draw" => Some(0),
            _ => None,
        });
        match stated.zip(record.result(game)) {
            Some((stated, result)) if stated != result.signum() => Err(Cause::WrongScore
                .because(format!("the file's winner is {stated}, but the moves give Black {result:+}"))),
            _ => Ok(record),
        }
    }
}

struct Csv<G> {
    game: G,
    columns: Option<Columns>,
    /// The lines of a row whose quote is still open.
    held: Vec<TextLine>,
}

impl<G: Game> Parser<G> for Csv<G> {
    fn line(&mut self, line: &TextLine, found: &mut Found<G>) {
        // Files that were joined end to end repeat their header, perhaps with other columns.
        let may_be_header = self.columns.is_none() || !line.text.contains(|letter: char| letter.is_ascii_digit());
        if line.is_comment() && self.held.is_empty() {
            return;
        } else if let Some(columns) = may_be_header.then(|| Columns::of(&self.game, &line.text)).flatten()
            && self.columns.insert(columns).has_header
        {
            return self.end(found);
        }
        let Some(columns) = &mut self.columns else { return };
        let is_odd = line.text.matches('"').count() % 2 == 1;
        if self.held.is_empty() && is_odd && line.text.len() < 1 << 16 {
            return self.held.push(line.clone());
        }
        let alone = columns.row(&self.game, &line.text);
        if self.held.is_empty() || alone.is_ok() || self.held.len() > MOST_LINES {
            self.end(found);
            found.push((line.number, alone));
        } else {
            self.held.push(line.clone());
            // The first open quote may be that of a row that was cut off, so a later line may start this one.
            let whole = (0..self.held.len() - 1).filter(|_| is_odd).find_map(|first| {
                let text = self.held[first..].iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join(" ");
                Some((first, columns.row(&self.game, &text).ok()?))
            });
            if let Some((first, record)) = whole {
                let number = self.held[first].number;
                self.held.truncate(first);
                self.end(found);
                found.push((number, Ok(record)));
            }
        }
    }

    /// A quote that never closes was a stray one, so its lines are rows of their own.
    fn end(&mut self, found: &mut Found<G>) {
        if let Some(columns) = &mut self.columns {
            found.extend(self.held.drain(..).map(|line| (line.number, columns.row(&self.game, &line.text))));
        }
    }
}
