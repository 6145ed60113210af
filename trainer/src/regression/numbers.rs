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
    pub(super) fn other(self) -> DecimalMark {
        if self == DecimalMark::Point {
            DecimalMark::Comma
        } else {
            DecimalMark::Point
        }
    }

    fn letter(self) -> char {
        if self == DecimalMark::Point { '.' } else { ',' }
    }
}

/// What one cell says by itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Number {
    /// It has neither mark.
    Plain(f32),
    /// It can only be read with this decimal mark.
    Marked(f32, DecimalMark),
    /// It is like 1,031: the value holds if this mark is the decimal one, and else it is a thousand times as much.
    Ambiguous(f32, DecimalMark),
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

/// Whether a number with a point could as well be thousands.
fn has_three_decimals(cell: &str) -> bool {
    let (whole, fraction) = cell
        .trim_start_matches(['-', '+'])
        .split_once('.')
        .unwrap_or_default();
    fraction.len() == 3
        && (1..=3).contains(&whole.len())
        && !whole.starts_with('0')
        && !fraction.contains(['e', 'E'])
}

impl Number {
    /// `None` if the cell is no finite number.
    pub(super) fn parse(cell: &str) -> Option<Number> {
        let number = match cell.parse::<f32>() {
            Ok(value) if !cell.contains('.') => Number::Plain(value),
            Ok(value) if has_three_decimals(cell) => Number::Ambiguous(value, DecimalMark::Point),
            Ok(value) => Number::Marked(value, DecimalMark::Point),
            Err(_) if cell.eq_ignore_ascii_case("true") => Number::Plain(1.0),
            Err(_) if cell.eq_ignore_ascii_case("false") => Number::Plain(0.0),
            Err(_) => match (
                read(cell, DecimalMark::Point),
                read(cell, DecimalMark::Comma),
            ) {
                (Some(point), Some(comma)) if point == comma => Number::Plain(point),
                (Some(point), Some(_)) if cell.contains('.') => {
                    Number::Ambiguous(point, DecimalMark::Point)
                }
                (Some(_), Some(comma)) => Number::Ambiguous(comma, DecimalMark::Comma),
                (Some(point), None) => Number::Marked(point, DecimalMark::Point),
                (None, comma) => Number::Marked(comma?, DecimalMark::Comma),
            },
        };
        number.value().is_finite().then_some(number)
    }

    /// The value, taking any doubtful mark for the decimal one.
    pub(super) fn value(self) -> f32 {
        let (Number::Plain(value) | Number::Marked(value, _) | Number::Ambiguous(value, _)) = self;
        value
    }
}

/// The decimal marks that the cells of a column or a table have proved.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Evidence([bool; 2]);

impl Evidence {
    pub(super) fn add(&mut self, mark: DecimalMark) {
        self.0[mark as usize] = true;
    }

    pub(super) fn is_empty(self) -> bool {
        self.0 == [false; 2]
    }

    /// The mark, if there is proof of one and not of the other.
    pub(super) fn mark(self) -> Option<DecimalMark> {
        match self.0 {
            [true, false] => Some(DecimalMark::Point),
            [false, true] => Some(DecimalMark::Comma),
            _ => None,
        }
    }
}
