//! Numbers as spreadsheets write them, in which a point or a comma may mark decimals or thousands.

/// What parts a number's whole from its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    /// As in 1,234.5.
    Point,
    /// As in 1.234,5.
    Comma,
}

impl DecimalMark {
    fn other(self) -> DecimalMark {
        if self == DecimalMark::Point {
            DecimalMark::Comma
        } else {
            DecimalMark::Point
        }
    }

    pub(super) fn letter(self) -> char {
        if self == DecimalMark::Point { '.' } else { ',' }
    }
}

/// A cell's value under each decimal mark. At least one of them reads it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Number {
    point: Option<f32>,
    comma: Option<f32>,
}

/// The digits of a whole number that is written in groups of three.
fn ungrouped(whole: &str, is_mark: impl Fn(char) -> bool) -> Option<String> {
    let mut groups = whole.split(is_mark);
    let first = groups
        .next()
        .filter(|first| (1..=3).contains(&first.len()) && !first.starts_with('0'))?;
    let digits = groups.try_fold(first.to_string(), |digits, group| {
        (group.len() == 3).then(|| digits + group)
    })?;
    digits
        .bytes()
        .all(|digit| digit.is_ascii_digit())
        .then_some(digits)
}

fn read(text: &str, mark: DecimalMark) -> Option<f32> {
    let is_grouping =
        |letter: char| letter == mark.other().letter() || " \u{a0}\u{202f}'’".contains(letter);
    if mark == DecimalMark::Point
        && let Ok(value) = text.parse()
    {
        return Some(value);
    }
    let text = text.replace('−', "-");
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(&text);
    let (whole, fraction) = unsigned
        .split_once(mark.letter())
        .map_or((unsigned, None), |(whole, rest)| (whole, Some(rest)));
    let whole = if whole.contains(is_grouping) {
        ungrouped(whole, is_grouping)?
    } else {
        whole.to_string()
    };
    let sign = &text[..text.len() - unsigned.len()];
    fraction
        .map_or(format!("{sign}{whole}"), |fraction| {
            format!("{sign}{whole}.{fraction}")
        })
        .parse()
        .ok()
}

impl Number {
    /// `None` if the cell is no finite number.
    pub(super) fn parse(cell: &str) -> Option<Number> {
        let plain = match cell.parse::<f32>() {
            Ok(value) => Some(value).filter(|_| !cell.contains('.')),
            Err(_) if cell.eq_ignore_ascii_case("true") => Some(1.0),
            Err(_) => cell.eq_ignore_ascii_case("false").then_some(0.0),
        };
        let under = |mark| {
            plain
                .or_else(|| read(cell, mark))
                .filter(|value| value.is_finite())
        };
        let number = Number {
            point: under(DecimalMark::Point),
            comma: under(DecimalMark::Comma),
        };
        number.point.or(number.comma).map(|_| number)
    }

    pub(super) fn under(self, mark: DecimalMark) -> Option<f32> {
        match mark {
            DecimalMark::Point => self.point,
            DecimalMark::Comma => self.comma,
        }
    }

    /// The mark that it needs, as 0.5 and 1,5 do.
    pub(super) fn mark(self) -> Option<DecimalMark> {
        match (self.point, self.comma) {
            (_, None) => Some(DecimalMark::Point),
            (None, _) => Some(DecimalMark::Comma),
            _ => None,
        }
    }

    /// Whether its value depends on the mark, as that of 1,031 does.
    pub(super) fn is_ambiguous(self) -> bool {
        self.mark().is_none() && self.point != self.comma
    }

    /// The value with a point as the decimal mark, if it can be read so.
    pub(super) fn value(self) -> f32 {
        self.point.or(self.comma).unwrap_or_default()
    }
}
