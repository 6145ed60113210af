//! The user's CSV, as a spreadsheet or their own program may have saved it.

use crate::export::table::COLUMNS;
use anyhow::{Context, Result, anyhow, bail};
use evalsmith_engine::mix;
use evalsmith_trainer::{Loss, Row};
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

/// The share of the rows that is set aside where there is no `split` column, and how many go together.
/// Neighbouring rows tend to come from one game.
const VALIDATION: (u64, u64) = (10, 32);
const MOST_FEATURES: usize = 1000;
const MOST_STAGES: f32 = 1000.0;
const LONGEST_ROW: usize = 1 << 20;

pub struct Sheet {
    pub features: Vec<String>,
    pub rows: Vec<Row>,
    pub loss: Loss,
}

/// Fails once more than `LONGEST_ROW` bytes have come since it was last reset.
struct Bounded<R>(R, usize);

impl<R: Read> Read for Bounded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.1 += buffer.len();
        if self.1 > LONGEST_ROW {
            Err(std::io::Error::other("a row is longer than 1 MiB; is a quote left open?"))
        } else {
            self.0.read(buffer)
        }
    }
}

fn number(cell: &str) -> Option<f32> {
    cell.parse()
        .or_else(|_| cell.replacen(',', ".", 1).replace('−', "-").parse())
        .ok()
        .filter(|number: &f32| number.is_finite())
}

pub fn read(path: &Path, loss: Option<Loss>) -> Result<Sheet> {
    let name = path.display();
    let mut source = BufReader::with_capacity(1 << 16, evalsmith_data::open_text(path)?);
    let mut start = Vec::new();
    while start.len() < 1 << 16 && !source.fill_buf().with_context(|| name.to_string())?.is_empty() {
        start.extend(source.buffer());
        source.consume(source.buffer().len());
    }
    let text = String::from_utf8_lossy(&start).to_lowercase();
    let is_header = |line: &&str| line.split([',', ';', '\t']).any(|cell| cell.trim_matches([' ', '"']) == "label");
    let header = text
        .split(['\n', '\r'])
        .find(is_header)
        .ok_or_else(|| anyhow!("{name}: there is no header with a column called label"))?;
    let delimiter = [b',', b';', b'\t']
        .into_iter()
        .max_by_key(|&letter| header.split('"').step_by(2).flat_map(str::bytes).filter(|&own| own == letter).count());
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter.unwrap_or(b',')).has_headers(false).flexible(true).trim(csv::Trim::All);
    let mut reader = builder.from_reader(Bounded(std::io::Cursor::new(start).chain(source), 0));

    let (mut record, mut names, mut rows) = (csv::ByteRecord::new(), Vec::<String>::new(), Vec::new());
    let (mut roles, mut features) = ([None; 4], Vec::new());
    while reader.read_byte_record(&mut record).with_context(|| name.to_string())? {
        reader.get_mut().1 = 0;
        let cell = |column: usize| String::from_utf8_lossy(&record[column]);
        // Spreadsheets leave separators at the ends of rows.
        let filled = (0..record.len()).rfind(|&column| !record[column].is_empty()).map_or(0, |last| last + 1);
        if names.is_empty() {
            if record.iter().any(|cell| cell.eq_ignore_ascii_case(b"label")) {
                names = (0..filled).map(|column| cell(column).into_owned()).collect();
                roles = ["label", "stage", "split", "group"]
                    .map(|role| names.iter().position(|name| name.eq_ignore_ascii_case(role)));
                features = choose_features(&names).with_context(|| name.to_string())?;
            }
            continue;
        }
        if filled == 0 || (record.len() < names.len() && record[0].starts_with(b"# ")) {
            continue;
        }
        let line = record.position().map_or(0, csv::Position::line).max(rows.len() as u64 + 2);
        if record.len() < names.len() || filled > names.len() {
            bail!("{name}:{line}: row {line} has {} cells, and the header has {}", record.len(), names.len());
        }
        let fault = |column: usize, expected: &str| {
            let found =
                if record[column].is_empty() { "is empty".to_string() } else { format!("holds {:.40?}", cell(column)) };
            anyhow!("{name}:{line}: row {line}, column {} ({}) {found}; expected {expected}", column + 1, names[column])
        };
        let value = |column: usize| number(&cell(column)).ok_or_else(|| fault(column, "a number"));
        let [label, stage, split, group] = roles;
        let stage = stage.map_or(Ok(0.0), |column| {
            number(&cell(column))
                .filter(|stage| stage.fract() == 0.0 && (0.0..MOST_STAGES).contains(stage))
                .ok_or_else(|| fault(column, "a stage from 0 to 999"))
        })?;
        let group = group.map(|column| record[column].iter().fold(0, |hash, &byte| mix(hash, byte.into())));
        let is_validation = match split.map(|column| (column, cell(column).to_lowercase())) {
            None => mix(group.unwrap_or(rows.len() as u64 / VALIDATION.1), 1).is_multiple_of(VALIDATION.0),
            Some((_, side)) if side.starts_with("train") => false,
            Some((_, side)) if side.starts_with("val") || side == "test" => true,
            Some((column, _)) => return Err(fault(column, "training or validation")),
        };
        let label = label.context("the header has a label")?;
        if loss == Some(Loss::Odds) && !(0.0..=1.0).contains(&value(label)?) {
            return Err(fault(label, "a chance from 0 to 1"));
        }
        let values = features.iter().map(|&column| value(column)).collect::<Result<_>>()?;
        rows.push(Row {
            values,
            label: value(label)?,
            stage: stage as usize,
            group: group.unwrap_or(0),
            is_validation,
        });
    }
    if rows.is_empty() {
        bail!("{name}: there are no rows under the header");
    }
    let are_chances = rows.iter().all(|row| (0.0..=1.0).contains(&row.label));
    let loss = loss.unwrap_or(if !are_chances {
        Loss::Margin
    } else if roles[3].is_some() {
        Loss::Softmax
    } else {
        Loss::Odds
    });
    if loss == Loss::Softmax {
        let is_choice = |rows: &[Row]| {
            rows.iter().all(|row| row.label >= 0.0) && rows.iter().any(|row| row.label > 0.0) && rows.len() > 1
        };
        let sound = rows
            .chunk_by(|one, other| one.group == other.group)
            .filter(|rows| is_choice(rows) || rows.len() == 1 && rows[0].label > 0.0);
        if roles[3].is_none()
            || sound.map(<[Row]>::len).sum::<usize>() < rows.len()
            || !rows.chunk_by(|one, other| one.group == other.group).any(is_choice)
        {
            bail!(
                "{name}: the softmax loss needs a group column, each group's rows together, and in each a label above 0 and none below"
            );
        }
    }
    Ok(Sheet { features: features.iter().map(|&column| names[column].clone()).collect(), rows, loss })
}

fn choose_features(names: &[String]) -> Result<Vec<usize>> {
    let is_own = |name: &String| COLUMNS.iter().chain(&["group"]).any(|own| own.eq_ignore_ascii_case(name));
    let features: Vec<usize> = (0..names.len()).filter(|&column| !is_own(&names[column])).collect();
    if features.is_empty() || features.len() > MOST_FEATURES {
        bail!("there are {} columns of features; add from 1 to {MOST_FEATURES} of your own", features.len());
    }
    match (0..names.len()).find(|&column| names[column].is_empty() || names[..column].contains(&names[column])) {
        Some(column) if names[column].is_empty() => bail!("column {} has no name", column + 1),
        Some(column) => bail!("two columns are called {:?}", names[column]),
        None => Ok(features),
    }
}
