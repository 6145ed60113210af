//! The user's CSV, as a spreadsheet or their own program may have saved it.

use super::header::{ENCODING_ADVICE, find_header, names};
use super::numbers::{DecimalMark, Number};
use super::plies::Plies;
use super::rows::{Loss, Row};
use evalsmith_data::{Lines, Row as Cells, Rows};
use evalsmith_engine::{CancelToken, Error, mix};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// The columns of an exported dataset, which are not taken for features.
pub const EXPORTED_COLUMNS: [&str; 5] = ["position", "to_move", "stage", "label", "split"];
/// Those that `export --moves` writes.
pub const MOVE_COLUMNS: [&str; 7] = [
    "position", "to_move", "move", "stage", "label", "split", "group",
];
/// Names of a column that may only number the rows.
const INDEX_NAMES: [&str; 7] = ["index", "idx", "id", "row", "no", "no.", "#"];

/// Where there is no `split` column, one run of rows in so many is set aside. Neighbouring rows tend to share a game.
const RUNS_PER_VALIDATION_RUN: u64 = 10;
const ROWS_PER_RUN: u64 = 32;
const MAX_FEATURES: usize = 1000;
const MAX_STAGES: f32 = 1000.0;

/// How to read a table.
#[derive(Clone, Debug, Default)]
pub struct SheetOptions {
    /// By default it follows from the labels.
    pub loss: Option<Loss>,
    /// The encoding, where no byte-order mark tells it.
    pub encoding: Option<String>,
    /// The decimal mark, where the numbers do not show it.
    pub decimal: Option<DecimalMark>,
    /// Ends the reading.
    pub cancel: CancelToken,
}

/// A table of features and labels.
#[derive(Debug)]
pub struct Sheet {
    /// The names of the features.
    pub features: Vec<String>,
    /// The rows.
    pub rows: Vec<Row>,
    /// The loss that was asked for, or that suits the labels.
    pub loss: Loss,
    /// What was left out.
    pub remarks: Vec<String>,
    /// The stage of each ply, if the rows show that.
    pub stage_by_ply: Option<Vec<usize>>,
}

impl Sheet {
    /// Makes these columns no features.
    pub(super) fn remove_columns(&mut self, columns: &[usize]) {
        fn remove<T>(list: &mut Vec<T>, columns: &[usize]) {
            let mut numbers = 0..;
            list.retain(|_| {
                numbers
                    .next()
                    .is_some_and(|column| !columns.contains(&column))
            });
        }
        remove(&mut self.features, columns);
        self.rows
            .iter_mut()
            .filter(|_| !columns.is_empty())
            .for_each(|row| remove(&mut row.values, columns));
    }

    /// Reads the file at `path`, or standard input for `-`.
    pub fn open(path: &Path, options: &SheetOptions) -> Result<Sheet, Error> {
        if path == Path::new("-") {
            return Sheet::read("standard input", &mut io::stdin().lock(), options);
        }
        let mut file = File::open(path).map_err(|error| Error::io(path.display(), error))?;
        Sheet::read(&path.display().to_string(), &mut file, options)
    }

    /// Reads a table whose errors are placed in `name`.
    pub fn read(name: &str, bytes: &mut dyn Read, options: &SheetOptions) -> Result<Sheet, Error> {
        let mut lines = Lines::new(name, bytes, options.encoding.as_deref())?;
        let (titles, delimiter) = find_header(lines.head())
            .map_err(|error| lines.failure().cloned().unwrap_or(error.context(name)))?;
        for _ in 0..titles {
            lines.next_line()?;
        }
        let mut rows = Rows::new(&mut lines, delimiter);
        let header = rows
            .next_row()?
            .ok_or_else(|| Error::at(name, "it is empty"))?;
        let mut reader =
            Reader::new(name, &header, delimiter, options).map_err(|error| error.context(name))?;
        while let Some(cells) = rows.next_row()? {
            options.cancel.check()?;
            reader.add(&cells)?;
        }
        reader.finish()
    }
}

/// A column of numbers, as far as it has been read.
#[derive(Default)]
struct Column {
    index: usize,
    /// The complaint about its first cell, as long as no cell has been a number.
    text: Option<Error>,
}

/// A number such as 1,031 that came before the table's decimal mark was known.
struct Ambiguous {
    row: usize,
    /// Its place in [`Reader::columns`].
    column: usize,
    number: Number,
}

struct Reader<'a> {
    name: &'a str,
    options: &'a SheetOptions,
    names: Vec<String>,
    stage: Option<usize>,
    split: Option<usize>,
    group: Option<usize>,
    position: Option<usize>,
    ply: Option<usize>,
    plies: Plies,
    /// The features, and then the label.
    columns: Vec<Column>,
    /// Their values are those of `columns`.
    rows: Vec<Row>,
    /// The table's one decimal mark: the user's, or that of the first number which can be read in only one way.
    decimal: Option<DecimalMark>,
    ambiguous: Vec<Ambiguous>,
    /// The complaint about the first of those that the delimiter does not explain.
    ambiguity: Option<Error>,
    delimiter: u8,
    remarks: Vec<String>,
}

impl<'a> Reader<'a> {
    fn new(
        name: &'a str,
        header: &Cells,
        delimiter: u8,
        options: &'a SheetOptions,
    ) -> Result<Reader<'a>, Error> {
        let names = names(header);
        if let Some(column) = names.iter().position(|name| name.contains('\u{fffd}')) {
            return Err(Error::new(format!(
                "the name of column {} cannot be decoded; {ENCODING_ADVICE}",
                column + 1
            )));
        }
        let is_own = |name: &str| {
            EXPORTED_COLUMNS
                .iter()
                .chain(&["group"])
                .any(|own| own.eq_ignore_ascii_case(name))
        };
        // pandas and R write their index first with no name, and pandas names it when it reads that back.
        let is_index = |column: usize| {
            (column == 0 && names[0].is_empty()) || names[column].starts_with("Unnamed: 0")
        };
        // Elsewhere a column of that name may be a feature, such as the number of the move.
        let has_groups = names.iter().any(|name| name.eq_ignore_ascii_case("group"));
        let is_candidate = |column: usize| {
            has_groups && column > 0 && names[column - 1..=column] == MOVE_COLUMNS[1..3]
        };
        let features: Vec<usize> = (0..names.len())
            .filter(|&column| !is_own(&names[column]) && !is_index(column) && !is_candidate(column))
            .collect();
        if features.is_empty() || features.len() > MAX_FEATURES {
            let count = features.len();
            return Err(Error::new(format!(
                "there are {count} columns of features; add from 1 to {MAX_FEATURES} of your own"
            )));
        }
        let is_duplicate = |column: usize, other: &String| {
            *other == names[column] || (is_own(other) && other.eq_ignore_ascii_case(&names[column]))
        };
        if let Some(column) = features.iter().find(|&&column| names[column].is_empty()) {
            return Err(Error::new(format!("column {} has no name", column + 1)));
        } else if names.len() > 2 * MAX_FEATURES {
            return Err(Error::new(format!("there are {} columns", names.len())));
        } else if let Some(column) = (0..names.len()).find(|&column| {
            names[..column]
                .iter()
                .any(|other| is_duplicate(column, other))
        }) {
            return Err(Error::new(format!(
                "two columns are called {:?}",
                names[column]
            )));
        }
        let [label, stage, split, group, position, ply] =
            ["label", "stage", "split", "group", "position", "ply"].map(|role| {
                names
                    .iter()
                    .position(|name| name.eq_ignore_ascii_case(role))
            });
        let label = label.ok_or_else(|| Error::new("a quote in the header is not closed"))?;
        let columns = features
            .into_iter()
            .chain([label])
            .map(|index| Column {
                index,
                ..Column::default()
            })
            .collect();
        Ok(Reader {
            name,
            options,
            names,
            stage,
            split,
            group,
            position,
            ply,
            plies: Plies::default(),
            columns,
            rows: Vec::new(),
            decimal: options.decimal,
            ambiguous: Vec::new(),
            ambiguity: None,
            delimiter,
            remarks: Vec::new(),
        })
    }

    fn fault(&self, cells: &Cells, column: usize, complaint: &str) -> Error {
        let line = cells.line().number;
        let cell = cells.cell(column);
        let found = if cell.is_empty() {
            "is empty".to_string()
        } else {
            format!("holds {:?}", cell.chars().take(40).collect::<String>())
        };
        let place = format!("row {line}, column {} ({})", column + 1, self.names[column]);
        Error::new(format!(
            "{}:{line}: {place} {found}; {complaint}",
            self.name
        ))
    }

    /// Whether the row holds no data: it is empty, a comment, or the header of a second file that was joined on.
    fn is_skipped(&self, cells: &Cells) -> bool {
        let line = cells.line();
        // A board of Amazons may open with `#`, but never with a space after that.
        let is_comment =
            line.is_comment() && (cells.width() < self.names.len() || line.text.starts_with("# "));
        let label = self.columns[self.columns.len() - 1].index;
        cells.filled() == 0
            || (is_comment && cells.lines.len() == 1)
            || (cells.cell(label).eq_ignore_ascii_case("label") && names(cells) == self.names)
    }

    fn add(&mut self, cells: &Cells) -> Result<(), Error> {
        let line = cells.line().number;
        let refuse = |cause: String| {
            Err(Error::new(format!(
                "{}:{line}: row {line} {cause}",
                self.name
            )))
        };
        if cells.lines.iter().any(|line| line.too_long) {
            return refuse(format!(
                "is longer than {} bytes",
                evalsmith_data::MAX_RECORD
            ));
        } else if cells.is_open {
            return refuse("has a quote that is not closed".to_string());
        } else if self.is_skipped(cells) {
            return Ok(());
        } else if cells.width() < self.names.len() || cells.filled() > self.names.len() {
            return refuse(format!(
                "has {} cells, and the header has {}",
                cells.width(),
                self.names.len()
            ));
        }
        let stage = self.stage.map_or(Ok(0.0), |column| {
            let stage = Number::parse(cells.cell(column)).map(Number::value);
            stage
                .filter(|stage| stage.fract() == 0.0 && (0.0..MAX_STAGES).contains(stage))
                .ok_or_else(|| self.fault(cells, column, "expected a stage from 0 to 999"))
        })?;
        if let Some(column) = self.position {
            self.plies.add_board(cells.cell(column), stage as usize);
        }
        if let Some(column) = self.ply {
            self.plies.add_ply(cells.cell(column), stage as usize);
        }
        let group = self.group.map(|column| {
            cells
                .cell(column)
                .bytes()
                .fold(0, |hash, byte| mix(hash, byte.into()))
        });
        let is_validation = match self
            .split
            .map(|column| (column, cells.cell(column).to_lowercase()))
        {
            None => mix(group.unwrap_or(self.rows.len() as u64 / ROWS_PER_RUN), 1)
                .is_multiple_of(RUNS_PER_VALIDATION_RUN),
            Some((_, side)) if side.starts_with("train") => false,
            Some((_, side)) if side.starts_with("val") || side == "test" => true,
            Some((column, _)) => {
                return Err(self.fault(cells, column, "expected training or validation"));
            }
        };
        let values: Vec<f32> = (0..self.columns.len())
            .map(|column| self.value(cells, column))
            .collect::<Result<_, _>>()?;
        let label = self.columns.len() - 1;
        if self.options.loss == Some(Loss::Odds) && !(0.0..=1.0).contains(&values[label]) {
            return Err(self.fault(
                cells,
                self.columns[label].index,
                "expected a chance from 0 to 1",
            ));
        }
        self.rows.push(Row {
            values,
            label: 0.0,
            stage: stage as usize,
            group: group.unwrap_or(0),
            is_validation,
        });
        Ok(())
    }

    /// The number in one of `columns`.
    fn value(&mut self, cells: &Cells, column: usize) -> Result<f32, Error> {
        let index = self.columns[column].index;
        let cell = cells.cell(index);
        let Some(number) = Number::parse(cell) else {
            let is_feature = column + 1 < self.columns.len();
            if self.rows.is_empty()
                && is_feature
                && cell.contains(char::is_alphabetic)
                && cell.parse::<f32>().is_err()
            {
                self.columns[column].text = Some(self.fault(cells, index, "expected a number"));
            }
            return self.columns[column]
                .text
                .as_ref()
                .map(|_| 0.0)
                .ok_or_else(|| self.fault(cells, index, "expected a number"));
        };
        if let Some(complaint) = self.columns[column].text.take() {
            return Err(complaint);
        }
        self.decimal = self.decimal.or(number.mark());
        if let Some(mark) = self.decimal {
            return number.under(mark).ok_or_else(|| {
                let source = if self.options.decimal.is_some() {
                    "--decimal says"
                } else {
                    "an earlier number has"
                };
                self.fault(
                    cells,
                    index,
                    &format!("expected the decimal mark {:?}, as {source}", mark.letter()),
                )
            });
        }
        if number.is_ambiguous() {
            self.ambiguous.push(Ambiguous {
                row: self.rows.len(),
                column,
                number,
            });
            // Programs write commas between cells, and points within them.
            let is_usual = self.delimiter == b',' && !cell.contains(',');
            if !is_usual && self.ambiguity.is_none() {
                let advice = "its mark may be for decimals or for thousands, so give --decimal point or --decimal comma";
                self.ambiguity = Some(self.fault(cells, index, advice));
            }
        }
        Ok(number.value())
    }

    /// Reads the numbers that had to wait for the decimal mark.
    fn settle_ambiguous(&mut self) -> Result<(), Error> {
        let mark = match (self.decimal, self.ambiguity.take()) {
            (Some(mark), _) => mark,
            (None, Some(complaint)) => return Err(complaint),
            (None, None) => DecimalMark::Point,
        };
        for Ambiguous {
            row,
            column,
            number,
        } in self.ambiguous.drain(..)
        {
            self.rows[row].values[column] = number.under(mark).expect("either mark reads it");
        }
        Ok(())
    }

    /// Why a column is no feature, if it is none.
    fn objection(&self, place: usize) -> Option<&'static str> {
        let column = &self.columns[place];
        let counts_up = || {
            self.rows
                .windows(2)
                .all(|pair| pair[1].values[place] > pair[0].values[place])
        };
        let is_index = INDEX_NAMES
            .iter()
            .any(|name| name.eq_ignore_ascii_case(&self.names[column.index]));
        if column.text.is_some() {
            Some("holds no numbers")
        } else {
            (is_index && counts_up()).then_some("numbers the rows")
        }
    }

    fn finish(mut self) -> Result<Sheet, Error> {
        if self.rows.is_empty() {
            return Err(Error::at(self.name, "there are no rows under the header"));
        }
        self.settle_ambiguous()?;
        let objections: Vec<_> = (0..self.columns.len() - 1)
            .map(|place| self.objection(place))
            .collect();
        let mut features = Vec::new();
        for (column, objection) in self.columns.iter().zip(&objections) {
            let name = &self.names[column.index];
            match objection {
                Some(objection) => self
                    .remarks
                    .push(format!("the column {name:?} {objection}, and is left out")),
                None => features.push(name.clone()),
            }
        }
        if features.is_empty() {
            return Err(Error::at(
                self.name,
                format!("there are no features: {}", self.remarks.join("; ")),
            ));
        }
        for row in &mut self.rows {
            row.label = row.values.pop().unwrap_or_default();
            let mut objections = objections.iter();
            row.values.retain(|_| objections.next() == Some(&None));
        }
        let loss = choose_loss(&self.rows, self.options.loss, self.group.is_some())
            .map_err(|error| error.context(self.name))?;
        Ok(Sheet {
            features,
            rows: self.rows,
            loss,
            remarks: self.remarks,
            stage_by_ply: self.plies.stages(),
        })
    }
}

fn choose_loss(rows: &[Row], asked: Option<Loss>, has_groups: bool) -> Result<Loss, Error> {
    let loss = asked.unwrap_or(
        match rows.iter().all(|row| (0.0..=1.0).contains(&row.label)) {
            false => Loss::Margin,
            true if has_groups => Loss::Softmax,
            true => Loss::Odds,
        },
    );
    let groups = || rows.chunk_by(|one, other| one.group == other.group);
    let is_sound = |rows: &[Row]| {
        rows.iter().all(|row| row.label >= 0.0) && rows.iter().any(|row| row.label > 0.0)
    };
    if loss == Loss::Softmax
        && !(has_groups && groups().all(is_sound) && groups().any(|rows| rows.len() > 1))
    {
        return Err(Error::new(
            "the softmax loss needs a group column, each group's rows together, and in each a label above 0 and none below",
        ));
    }
    Ok(loss)
}
