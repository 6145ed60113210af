//! A pattern's squares as numbers, from 0 for a1 along the rows.

use evalsmith_engine::reversi::Reversi;
use evalsmith_engine::{Error, Game};

fn image(pattern: &str, symmetry: usize) -> Result<Vec<u32>, Error> {
    let number = |square| Reversi.move_code(Reversi.transform_move(square, symmetry));
    Ok(Reversi
        .parse_moves(pattern)?
        .into_iter()
        .map(number)
        .collect())
}

pub(super) fn squares(pattern: &str) -> Result<Vec<u32>, Error> {
    image(pattern, 0)
}

/// The images that cover different squares, the pattern itself first.
pub(super) fn images(pattern: &str) -> Result<Vec<Vec<u32>>, Error> {
    let mut images: Vec<Vec<u32>> = Vec::new();
    for symmetry in 0..Reversi.symmetries() {
        let image = image(pattern, symmetry)?;
        if !images
            .iter()
            .any(|known| image.iter().all(|square| known.contains(square)))
        {
            images.push(image);
        }
    }
    Ok(images)
}
