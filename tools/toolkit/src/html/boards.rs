//! Boards as small pictures.

use super::page::{Html, escape};
use evalsmith_engine::reversi::Pattern;
use serde_json::{Value, json};

/// A board's squares, each drawn in a box of 10 by 10, with the columns and rows named unless `rows` is empty.
fn grid(size: usize, rows: &[usize], columns: &str, square: impl Fn(usize) -> String) -> Html {
    let (margin, side) = (if rows.is_empty() { 0 } else { size }, 10 * size);
    let mut svg = format!(
        "<svg role='img' viewBox=\"-{margin} -{margin} {0} {0}\" text-anchor='middle' dominant-baseline='central'>",
        side + margin
    );
    for (index, (row, column)) in rows.iter().zip(columns.chars()).enumerate() {
        let (along, out, font) = (10 * index + 5, margin / 2, (size as f64 * 0.55).min(7.5));
        svg += &format!(
            "<g font-size='{font:.1}' fill='#4a5565'><text x='{along}' y='-{out}'>{column}</text><text x='-{out}' y='{along}'>{row}</text></g>"
        );
    }
    svg.extend((0..size * size).map(|index| {
        format!(
            "<g transform='translate({},{})'>{}</g>",
            index % size * 10,
            index / size * 10,
            square(index)
        )
    }));
    Html(svg + "</svg>")
}

/// `X`, `O`, `#` and `-` as on a board in text. Any other letter is a square that does not matter.
fn cell(letter: u8) -> String {
    let ground = if b"XO#-".contains(&letter) {
        "#d9b877"
    } else {
        "#f1f3f6"
    };
    let piece = match letter {
        b'X' => "<circle cx='5' cy='5' r='4' fill='#14181f' />",
        b'O' => "<circle cx='5' cy='5' r='3.8' fill='#fff' stroke='#14181f' stroke-width='.5' />",
        b'#' => "<path d='M2,2L8,8M8,2L2,8' stroke='#6b3410' stroke-width='1.6' />",
        _ => "",
    };
    format!("<path d='M0,0H10V10H0Z' fill='{ground}' stroke='#8d8573' stroke-width='.3' />{piece}")
}

/// A board in text, with its rows and columns named.
pub fn board(cells: &str, rows: &[usize], columns: &str) -> Html {
    grid(rows.len(), rows, columns, |index| {
        cell(cells.as_bytes()[index])
    })
}

impl Html {
    /// A board with buttons that step through a game, from step number `first`. The page needs the script for that.
    pub fn stepping(self, steps: &Value, first: usize) -> Html {
        let pieces = json!({ "X": cell(b'X'), "O": cell(b'O'), "#": cell(b'#'), "-": cell(b'-') });
        let [steps, pieces] = [steps, &pieces].map(|value| escape(&value.to_string()));
        let buttons = ["Start", "Back", "Forward", "End", "Next blunder"]
            .map(|name| format!("<button type=button>{name}</button>"));
        Html(format!(
            "<div class=stepper tabindex=0 data-steps=\"{steps}\" data-pieces=\"{pieces}\" data-first={first}>{}\
             <div>{}</div><p aria-live=polite></p><code hidden></code></div>",
            self.0.replacen("<svg", "<svg aria-label='The board'", 1),
            buttons.join(" ")
        ))
    }
}

/// One way to fill a Reversi pattern, as the number of its configuration, with the mover as Black.
pub fn pattern(pattern: &Pattern, filling: usize) -> Html {
    const BLACK_DOT: &str = "<circle cx='3' cy='5' r='1.7' fill='#14181f' />";
    const WHITE_DOT: &str = "<circle cx='7' cy='5' r='1.7' fill='#fff' />";
    let states = if pattern.is_marked {
        let empty = |dots: &[&str]| cell(b'-') + &dots.concat();
        vec![
            empty(&[]),
            empty(&[BLACK_DOT]),
            empty(&[WHITE_DOT]),
            empty(&[BLACK_DOT, WHITE_DOT]),
            cell(b'X'),
            cell(b'O'),
        ]
    } else {
        vec![cell(b'O'), cell(b'-'), cell(b'X')]
    };
    let base = states.len();
    grid(8, &[], "", |index| {
        match pattern.images[0]
            .iter()
            .position(|square| square.index() == index)
        {
            Some(place) => states[filling / base.pow(place as u32) % base].clone(),
            None => cell(b' '),
        }
    })
}

/// Numbers on an 8x8 board: blue above 0 and orange below, at full strength from `most` on.
pub fn heat_map(values: &[f64], most: f64) -> Html {
    grid(8, &[1, 2, 3, 4, 5, 6, 7, 8], "abcdefgh", |index| {
        let (color, strength) = (
            if values[index] > 0.0 {
                "#0072b2"
            } else {
                "#d55e00"
            },
            (values[index].abs() / most).min(1.0).sqrt() * 0.7,
        );
        let number = (values[index] * 10.0).round() / 10.0 + 0.0;
        // Four characters fit a square.
        let places = usize::from(number.abs() < 10.0);
        format!(
            "<path d='M0,0H10V10H0Z' fill='{color}' fill-opacity='{strength:.2}' stroke='#fff' stroke-width='.4' /><text x='5' y='5' font-size='3.7'>{number:.places$}</text>"
        )
    })
}
