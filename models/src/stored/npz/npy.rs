//! One array in NumPy's `.npy` format, of a plain type.
//!
//! The crates for this bring a whole parser of Python for its one line of header, at a fifteenth of a cold build.

use evalsmith_engine::Error;

pub(super) struct Npy<'a> {
    /// NumPy's name for the type of its items, such as `<f4`.
    pub(super) kind: &'a str,
    pub(super) shape: Vec<usize>,
    /// NumPy saves a transposed array as it lies in memory, with its first index running fastest.
    is_transposed: bool,
    item_size: usize,
    data: &'a [u8],
}

/// The text after `key` in a header such as `{'descr': '<f4', 'fortran_order': False, 'shape': (3, 2), }`.
fn value<'a>(header: &'a str, key: &str) -> Option<&'a str> {
    Some(header.split_once(&format!("'{key}':"))?.1.trim_start())
}

fn split(bytes: &[u8]) -> Option<Npy<'_>> {
    let (length, rest) = bytes
        .strip_prefix(b"\x93NUMPY\x01\x00")?
        .split_first_chunk()?;
    let (header, data) = rest.split_at_checked(u16::from_le_bytes(*length).into())?;
    let header = str::from_utf8(header).ok()?;
    let kind = value(header, "descr")?
        .strip_prefix('\'')?
        .split('\'')
        .next()?;
    let lengths = value(header, "shape")?
        .strip_prefix('(')?
        .split_once(')')?
        .0
        .split(',')
        .map(str::trim);
    let shape = lengths
        .filter(|length| !length.is_empty())
        .map(|length| length.parse().ok())
        .collect::<Option<_>>()?;
    let size: usize = kind.get(2..)?.parse().unwrap_or(0);
    let item_size = if kind.starts_with("<U") {
        size.checked_mul(4)?
    } else {
        size
    };
    Some(Npy {
        kind,
        shape,
        is_transposed: value(header, "fortran_order")?.starts_with("True"),
        item_size,
        data,
    })
}

impl<'a> Npy<'a> {
    pub(super) fn parse(bytes: &'a [u8], most_items: usize) -> Result<Npy<'a>, Error> {
        let npy = split(bytes).filter(|npy| npy.shape.len() <= 8);
        let npy = npy.ok_or_else(|| Error::new("it is not a plain NumPy array"))?;
        if npy.kind == "|O" {
            return Err(Error::new(
                "it holds Python objects, which are never unpickled; save numbers or texts",
            ));
        }
        let count = npy
            .shape
            .iter()
            .try_fold(1usize, |count, &length| count.checked_mul(length));
        match count.filter(|&count| count <= most_items) {
            None => Err(Error::new(format!("it has more than {most_items} items"))),
            Some(count)
                if npy.item_size > 0
                    && count.checked_mul(npy.item_size) == Some(npy.data.len()) =>
            {
                Ok(npy)
            }
            _ => Err(Error::new(format!(
                "its data do not fit its type {} and shape {:?}",
                npy.kind, npy.shape
            ))),
        }
    }

    /// The bytes of each item, with the last index running fastest.
    pub(super) fn items(&self) -> impl Iterator<Item = &'a [u8]> {
        let transposed = |index: usize| {
            let step =
                |(rest, place), &length: &usize| (rest / length, place * length + rest % length);
            self.shape.iter().rev().fold((index, 0), step).1
        };
        let places = (0..self.data.len() / self.item_size).map(move |index| {
            if self.is_transposed {
                transposed(index)
            } else {
                index
            }
        });
        places.map(|place| &self.data[place * self.item_size..][..self.item_size])
    }
}

#[test]
fn a_transposed_array_is_read_by_rows() {
    let header = b"{'descr': '|i1', 'fortran_order': True, 'shape': (2, 3), }\n";
    let file = [
        b"\x93NUMPY\x01\x00",
        &[header.len() as u8, 0][..],
        header,
        &[1, 4, 2, 5, 3, 6],
    ]
    .concat();
    assert_eq!(
        Npy::parse(&file, 6)
            .unwrap()
            .items()
            .flatten()
            .copied()
            .collect::<Vec<u8>>(),
        [1, 2, 3, 4, 5, 6]
    );
    assert!(Npy::parse(&file, 5).is_err());
    assert!(Npy::parse(&file[..file.len() - 1], 6).is_err());
}
