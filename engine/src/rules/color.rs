use std::fmt;
use std::ops::Not;

/// One of the two sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Color {
    /// Moves first, but for Amazons on 10x10.
    Black,
    /// The other side.
    White,
}

impl Color {
    /// Multiplying by this turns Black's score into this side's, and back.
    pub fn sign(self) -> i32 {
        match self {
            Color::Black => 1,
            Color::White => -1,
        }
    }

    /// The letter of its pieces on a board in text.
    pub(crate) fn letter(self) -> char {
        ['X', 'O'][self as usize]
    }

    pub(crate) fn from_letter(letter: char) -> Option<Color> {
        [Color::Black, Color::White]
            .iter()
            .copied()
            .find(|color| color.letter() == letter)
    }

    /// `black` or `white`.
    pub fn name(self) -> &'static str {
        match self {
            Color::Black => "black",
            Color::White => "white",
        }
    }
}

impl Not for Color {
    type Output = Color;

    fn not(self) -> Color {
        match self {
            Color::Black => Color::White,
            Color::White => Color::Black,
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match *self {
            Color::Black => "Black",
            Color::White => "White",
        })
    }
}
