//! What patterns of squares have in common in any game: their text, their images, and the rows that they share.

use std::fmt::Display;

/// The words of a pattern in a recipe.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || c == ',')
        .filter(|word| !word.is_empty())
}

/// The squares that some words name. `last` is the name of the board's last square.
pub(crate) fn parse_squares<'a, S: Display + Eq, I: Iterator<Item = &'a str>>(
    words: I,
    parse: fn(&str) -> Option<S>,
    last: &str,
) -> Result<Vec<S>, String> {
    let mut squares = Vec::new();
    for name in words {
        let square =
            parse(name).ok_or_else(|| format!("{name:?} is not a square from a1 to {last}"))?;
        if squares.contains(&square) {
            return Err(format!("{square} is listed twice"));
        }
        squares.push(square);
    }
    Ok(squares)
}

/// Whether two lists of distinct squares are the same but for their order.
pub(crate) fn is_same_set<S: Eq>(one: &[S], other: &[S]) -> bool {
    one.len() == other.len() && one.iter().all(|square| other.contains(square))
}

/// What the eight symmetries of a square board make of a pattern.
pub(crate) struct Symmetries<S> {
    /// The pattern itself, and its images on other squares.
    pub(crate) images: Vec<Vec<S>>,
    /// The orders of its places under the symmetries that keep it on its squares.
    pub(crate) mirrors: Vec<Vec<usize>>,
}

impl<S: Copy + Eq> Symmetries<S> {
    pub(crate) fn of(squares: &[S], transform: fn(S, usize) -> S) -> Symmetries<S> {
        let mut images: Vec<Vec<S>> = Vec::new();
        let mut mirrors: Vec<Vec<usize>> = Vec::new();
        for symmetry in 0..8 {
            let image: Vec<S> = squares
                .iter()
                .map(|&square| transform(square, symmetry))
                .collect();
            let order: Option<Vec<usize>> = image
                .iter()
                .map(|square| squares.iter().position(|other| other == square))
                .collect();
            let new_mirror = order.filter(|order| image != squares && !mirrors.contains(order));
            mirrors.extend(new_mirror);
            if !images.iter().any(|known| is_same_set(known, &image)) {
                images.push(image);
            }
        }
        Symmetries { images, mirrors }
    }
}

/// For each configuration of `length` places in this `base`, the number that the digits at `places` make, lowest first.
pub(crate) fn numbers(base: u16, length: usize, places: &[usize]) -> Vec<u16> {
    let mut numbers = vec![0];
    for place in 0..length {
        let step = places
            .iter()
            .position(|&other| other == place)
            .map_or(0, |rank| base.pow(rank as u32));
        numbers = (0..base)
            .flat_map(|digit| numbers.iter().map(move |number| number + digit * step))
            .collect();
    }
    numbers
}

/// The row of each configuration, from 0, under any symmetries: in the order of first appearance.
pub(crate) fn rows_by_search(base: u16, length: usize, mirrors: &[Vec<usize>]) -> Vec<u16> {
    let mirrored: Vec<Vec<u16>> = mirrors
        .iter()
        .map(|mirror| numbers(base, length, mirror))
        .collect();
    let mut rows: Vec<u16> = Vec::new();
    let mut count: u16 = 0;
    for index in 0..usize::from(base).pow(length as u32) {
        let least = mirrored
            .iter()
            .map(|numbers| usize::from(numbers[index]))
            .fold(index, usize::min);
        rows.push(if least < index { rows[least] } else { count });
        count += u16::from(least == index);
    }
    rows
}
