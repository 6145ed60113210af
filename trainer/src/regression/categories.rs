//! Categorical columns. Each holds an index into a table of weights, as the number of a pattern does.

use super::sheet::Sheet;
use evalsmith_engine::Error;
use std::collections::BTreeSet;
use std::ops::Range;

/// The most entries of a table: those of a pattern of twelve squares.
const MAX_ENTRIES: u32 = 531_441;

/// A table of weights that some columns share.
#[derive(Clone, Debug)]
pub(super) struct Table {
    pub(super) name: String,
    pub(super) columns: Vec<String>,
    /// Its length, which covers every index that its columns may hold.
    pub(super) size: usize,
    /// Its part of [`Categories::seen`].
    pub(super) entries: Range<usize>,
}

/// The categorical columns of a sheet. Only the entries that occur get weights, and they are numbered across the tables.
#[derive(Debug, Default)]
pub(super) struct Categories {
    pub(super) tables: Vec<Table>,
    /// Each entry's index in its table.
    pub(super) seen: Vec<u32>,
    /// The entries of each row, end to end.
    entries: Vec<u32>,
    columns: usize,
}

/// Whether a column's name fits a word that may end in `*`.
fn fits(word: &str, name: &str) -> bool {
    word == name
        || word
            .strip_suffix('*')
            .is_some_and(|start| name.starts_with(start))
}

impl Categories {
    pub(super) fn of_row(&self, row: usize) -> &[u32] {
        &self.entries[row * self.columns..][..self.columns]
    }

    /// Takes the columns out of the sheet. Each of `tables` is `[NAME[:SIZE]=]COLUMN,...`.
    pub(super) fn take(sheet: &mut Sheet, tables: &[String]) -> Result<Categories, Error> {
        let mut categories = Categories::default();
        let mut taken = Vec::new();
        let mut by_row = vec![
            Vec::new();
            if tables.is_empty() {
                0
            } else {
                sheet.rows.len()
            }
        ];
        for text in tables {
            let refuse = |cause: String| Error::new(format!("--categorical {text}: {cause}"));
            let (name, words) = text
                .split_once('=')
                .unwrap_or((text.split(',').next().unwrap_or_default(), text));
            let (name, size) = name.split_once(':').map_or((name, None), |(name, size)| {
                (name, Some(size.parse::<u32>()))
            });
            let size = size.map(|size| size.ok().filter(|size| (1..=MAX_ENTRIES).contains(size)));
            let size = size
                .map(|size| {
                    size.ok_or_else(|| refuse(format!("a size is from 1 to {MAX_ENTRIES}")))
                })
                .transpose()?;
            let name = name.trim().trim_end_matches(['*', '_']).to_string();
            let mut columns = Vec::new();
            for word in words.split(',').map(str::trim) {
                let before = columns.len();
                columns.extend(
                    (0..sheet.features.len()).filter(|&column| fits(word, &sheet.features[column])),
                );
                if columns.len() == before {
                    return Err(refuse(format!("no column of numbers is called {word:?}")));
                }
            }
            if name.is_empty() || categories.tables.iter().any(|table| table.name == name) {
                return Err(refuse(
                    "each table needs a name of its own, as in edge=left,right".to_string(),
                ));
            }
            let mut indices = BTreeSet::new();
            let end = size.unwrap_or(MAX_ENTRIES);
            for &column in &columns {
                if taken.contains(&column) {
                    return Err(refuse(format!(
                        "the column {:?} is named twice",
                        sheet.features[column]
                    )));
                }
                taken.push(column);
                for (row, number) in sheet.rows.iter().zip(1..) {
                    let value = row.values[column];
                    if value.fract() != 0.0 || !(0.0..end as f32).contains(&value) {
                        let place = format!(
                            "the column {:?} holds {value} in data row {number}",
                            sheet.features[column]
                        );
                        return Err(refuse(format!(
                            "{place}; expected a whole number from 0 to {}",
                            end - 1
                        )));
                    }
                    indices.insert(value as u32);
                }
            }
            let first = categories.seen.len();
            let indices = Vec::from_iter(indices);
            for (row, entries) in sheet.rows.iter().zip(&mut by_row) {
                let entry = |&column: &usize| {
                    (first + indices.partition_point(|&index| index < row.values[column] as u32))
                        as u32
                };
                entries.extend(columns.iter().map(entry));
            }
            // A pattern's last configurations may never have occurred, and the bot may still meet them.
            let whole = (0..)
                .map(|squares| 3u32.pow(squares))
                .find(|size| Some(size) > indices.last());
            categories.seen.extend(indices);
            categories.tables.push(Table {
                name,
                columns: columns
                    .iter()
                    .map(|&column| sheet.features[column].clone())
                    .collect(),
                size: size.or(whole).unwrap_or(1) as usize,
                entries: first..categories.seen.len(),
            });
        }
        sheet.remove_columns(&taken);
        Ok(Categories {
            entries: by_row.concat(),
            columns: taken.len(),
            ..categories
        })
    }
}
