//! Figures laid out for people.

use evalsmith_trainer::InputReport;
use std::ffi::OsStr;
use std::path::Path;

/// Lines up rows of cells: the first column to the left, and the others to the right.
pub fn table<Row: AsRef<[String]>>(header: &[&str], rows: impl IntoIterator<Item = Row>) -> String {
    let header: Vec<String> = header.iter().map(ToString::to_string).collect();
    let rows: Vec<Vec<String>> = [header]
        .into_iter()
        .chain(rows.into_iter().map(|row| row.as_ref().to_vec()))
        .collect();
    let width = |column: usize| {
        rows.iter()
            .filter_map(|row| row.get(column))
            .map(|cell| cell.chars().count())
            .max()
            .unwrap_or(0)
    };
    let cell = |(column, cell): (usize, &String)| {
        if column == 0 {
            format!("{cell:<0$}", width(0))
        } else {
            format!("{cell:>0$}", width(column))
        }
    };
    rows.iter()
        .map(|row| {
            row.iter()
                .enumerate()
                .map(cell)
                .collect::<Vec<_>>()
                .join("  ")
                .trim_end()
                .to_string()
        })
        .collect::<Vec<_>>()
        .join("\n")
}

/// A whole number with its thousands set off.
pub fn count(number: impl TryInto<u64>) -> String {
    let digits = number.try_into().unwrap_or(u64::MAX).to_string();
    let groups = digits
        .as_bytes()
        .rchunks(3)
        .rev()
        .map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

pub fn decimal(number: Option<f64>, places: usize) -> String {
    number
        .filter(|number| !number.is_nan())
        .map_or("-".to_string(), |number| format!("{number:.places$}"))
}

/// A whole number with its sign, which is never -0.
pub fn signed(number: f64) -> String {
    format!("{:+}", number.round() + 0.0)
}

pub fn percent(share: Option<f64>) -> String {
    share.map_or("-".to_string(), |share| format!("{:.1}%", 100.0 * share))
}

pub fn span((first, last): (usize, usize)) -> String {
    if first == last {
        first.to_string()
    } else {
        format!("{first}-{last}")
    }
}

/// A path as a word of a command that the user may paste.
pub fn quoted(path: &Path) -> String {
    let text = path.display().to_string();
    let plain = text
        .chars()
        .all(|letter| letter.is_alphanumeric() || "._-/=,:".contains(letter));
    match () {
        () if plain => text,
        () if cfg!(windows) => format!("\"{text}\""),
        () => String::from_utf8_lossy(&posix_word(text)).into_owned(),
    }
}

/// A word that a POSIX shell takes as it is.
pub fn posix_word(word: impl AsRef<OsStr>) -> Vec<u8> {
    let pieces: Vec<&[u8]> = word
        .as_ref()
        .as_encoded_bytes()
        .split(|&byte| byte == b'\'')
        .collect();
    [b"'", &pieces.join(&br"'\''"[..])[..], b"'"].concat()
}

pub const INPUT_HEADER: [&str; 7] = [
    "input",
    "format",
    "games",
    "duplicates",
    "rejected",
    "trusted from",
    "positions",
];

pub fn input_row(input: &InputReport) -> [String; 7] {
    let trusted = input.trusted_from.map_or("-".to_string(), span);
    [
        input.name.clone(),
        input.formats.join("+"),
        count(input.games),
        count(input.duplicates),
        count(input.rejected),
        trusted,
        count(input.positions),
    ]
}

pub fn inputs_table(inputs: &[InputReport]) -> String {
    table(&INPUT_HEADER, inputs.iter().map(input_row))
}

/// How far stated chances are from real ones, in a sentence.
pub fn calibration_gaps(calibration: &evalsmith_trainer::Calibration) -> String {
    let stages: Vec<String> = calibration
        .gap_by_stage
        .iter()
        .map(|gap| format!("{:.1}", 100.0 * gap))
        .collect();
    let noise = if calibration.by_results {
        format!(
            " With so many games, luck alone gives about {:.1}, and more in each part.",
            100.0 * calibration.noise
        )
    } else {
        String::new()
    };
    format!(
        "The mean gap is {:.1} percentage points; from early to late in the game, {}.{noise}",
        100.0 * calibration.gap,
        stages.join(", ")
    )
}
