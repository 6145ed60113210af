//! A model as NumPy's arrays. The layout is in docs/exports.md.

use super::{squares, term_rows};
use anyhow::Result;
use evalsmith_engine::reversi::Reversi;
use evalsmith_engine::{Features, Game, NetStage, Shape, Values, Weights};
use std::io::{Cursor, Write};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

struct Arrays(ZipWriter<Cursor<Vec<u8>>>);

impl Arrays {
    fn add(&mut self, name: &str, kind: &str, shape: &[usize], bytes: &[u8]) -> Result<()> {
        let shape: String = shape.iter().map(|length| format!("{length},")).collect();
        let header = format!("{{'descr': '{kind}', 'fortran_order': False, 'shape': ({shape})}}");
        // With the ten bytes before it, the header fills whole blocks of 64.
        let header = format!("{header:0$}\n", (header.len() + 11).next_multiple_of(64) - 11);
        self.0.start_file(format!("{name}.npy"), SimpleFileOptions::default())?;
        self.0
            .write_all(&[b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes()].concat())?;
        Ok(self.0.write_all(bytes)?)
    }

    /// Numbers in the width that the engine has them in.
    fn numbers<T: Into<i64>>(
        &mut self,
        name: &str,
        shape: &[usize],
        numbers: impl IntoIterator<Item = T>,
    ) -> Result<()> {
        let width = size_of::<T>();
        let bytes: Vec<u8> =
            numbers.into_iter().flat_map(|number| number.into().to_le_bytes().into_iter().take(width)).collect();
        self.add(name, &format!("<i{width}"), shape, &bytes)
    }

    fn texts(&mut self, name: &str, shape: &[usize], texts: &[String]) -> Result<()> {
        let longest = texts.iter().map(|text| text.chars().count()).max().unwrap_or(0).max(1);
        let letters = texts.iter().flat_map(|text| text.chars().chain(std::iter::repeat('\0')).take(longest));
        self.add(
            name,
            &format!("<U{longest}"),
            shape,
            &letters.flat_map(|letter| u32::from(letter).to_le_bytes()).collect::<Vec<_>>(),
        )
    }

    fn patterns(&mut self, shape: &Shape) -> Result<()> {
        let features = Reversi.features(shape)?;
        for (index, pattern) in shape.patterns.iter().enumerate() {
            let (own, mut images) = (squares(pattern)?, Vec::<Vec<u32>>::new());
            for symmetry in 0..Reversi.symmetries() {
                let turn = |&square: &u32| {
                    Some(Reversi.move_code(Reversi.transform_move(Reversi.move_from_code(square)?, symmetry)))
                };
                let image: Vec<u32> = own.iter().filter_map(turn).collect();
                if !images.iter().any(|known| image.iter().all(|square| known.contains(square))) {
                    images.push(image);
                }
            }
            let rows = features.pattern_rows(index);
            self.numbers(&format!("pattern_{index}_squares"), &[images.len(), own.len()], images.concat())?;
            self.numbers(&format!("pattern_{index}_rows"), &[rows.len()], rows.iter().copied())?;
        }
        self.numbers("term_rows", &[shape.terms.len()], term_rows(shape)?.into_iter().map(|row| row as u32))
    }
}

pub fn file<G: Game>(game: &G, weights: &Weights) -> Result<Vec<u8>> {
    let (mut arrays, shape) = (Arrays(ZipWriter::new(Cursor::new(Vec::new()))), &weights.shape);
    let features = game.features(shape)?;
    let (rows, stages) = (features.rows(), shape.stages);
    arrays.numbers("version", &[], [1])?;
    arrays.texts("game", &[], &[game.variant()])?;
    arrays.texts("kind", &[], &[weights.kind().to_string()])?;
    arrays.numbers("size", &[], [game.size() as u32])?;
    arrays.texts("patterns", &[shape.patterns.len()], &shape.patterns)?;
    arrays.texts("terms", &[shape.terms.len()], &shape.terms)?;
    arrays.numbers(
        "stage_by_ply",
        &[game.max_ply() + 1],
        (0..=game.max_ply()).map(|ply| features.stage(ply) as u32),
    )?;
    if game.name() == Reversi.name() {
        arrays.patterns(shape)?;
    } else {
        arrays.texts("row_names", &[rows], &(0..rows).map(|row| features.describe(row)).collect::<Vec<_>>())?;
    }
    match &weights.values {
        Values::Tables(tables) => {
            arrays.numbers("steps", &[], [tables.steps])?;
            arrays.numbers("weights", &[stages, rows], tables.stages.concat())?;
        }
        Values::Net(net) => {
            let of_stages = |part: fn(&NetStage) -> &Vec<i32>| net.stages.iter().flat_map(part).copied();
            arrays.numbers("rows", &[rows, net.width], net.rows.iter().copied())?;
            arrays.numbers(
                "sum_bias",
                &[stages, net.width],
                net.stages.iter().flat_map(|stage| stage.sum_bias.clone()),
            )?;
            arrays.numbers(
                "hidden_weights",
                &[stages, net.width, net.hidden],
                net.stages.iter().flat_map(|stage| stage.hidden_weights.clone()),
            )?;
            arrays.numbers("hidden_bias", &[stages, net.hidden], of_stages(|stage| &stage.hidden_bias))?;
            arrays.numbers("output_weights", &[stages, net.hidden], of_stages(|stage| &stage.output_weights))?;
            arrays.numbers("output_bias", &[stages], net.stages.iter().map(|stage| stage.output_bias))?;
        }
        _ => anyhow::bail!("a model of the kind {} has no arrays", weights.kind()),
    }
    Ok(arrays.0.finish()?.into_inner())
}
