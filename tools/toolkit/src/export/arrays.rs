//! NumPy's `.npy` arrays, and the `.npz` that holds them.

use std::io::{self, Cursor, Write};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// A named array.
pub struct Array {
    name: String,
    /// NumPy's name for the type of its items.
    kind: String,
    shape: Vec<usize>,
    bytes: Vec<u8>,
}

impl Array {
    /// Signed integers of so many bits.
    pub fn integers(
        name: &str,
        shape: &[usize],
        bits: u32,
        numbers: impl IntoIterator<Item = i32>,
    ) -> Array {
        let width = bits as usize / 8;
        let bytes = numbers
            .into_iter()
            .flat_map(|number| number.to_le_bytes().into_iter().take(width))
            .collect();
        Array {
            name: name.to_string(),
            kind: format!("<i{width}"),
            shape: shape.to_vec(),
            bytes,
        }
    }

    /// One integer of 32 bits.
    pub fn integer(name: &str, number: usize) -> Array {
        Array::integers(name, &[], 32, [number as i32])
    }

    /// A list of numbers in floating point.
    pub fn floats(name: &str, numbers: impl IntoIterator<Item = f64>) -> Array {
        let bytes: Vec<u8> = numbers.into_iter().flat_map(f64::to_le_bytes).collect();
        Array {
            name: name.to_string(),
            kind: "<f8".to_string(),
            shape: vec![bytes.len() / 8],
            bytes,
        }
    }

    pub fn texts(name: &str, shape: &[usize], texts: &[String]) -> Array {
        let longest = texts
            .iter()
            .map(|text| text.chars().count())
            .max()
            .unwrap_or(0)
            .max(1);
        let letters = texts
            .iter()
            .flat_map(|text| text.chars().chain(std::iter::repeat('\0')).take(longest));
        let bytes = letters
            .flat_map(|letter| u32::from(letter).to_le_bytes())
            .collect();
        Array {
            name: name.to_string(),
            kind: format!("<U{longest}"),
            shape: shape.to_vec(),
            bytes,
        }
    }

    fn header(&self) -> Vec<u8> {
        let shape: String = self
            .shape
            .iter()
            .map(|length| format!("{length},"))
            .collect();
        let header = format!(
            "{{'descr': '{}', 'fortran_order': False, 'shape': ({shape})}}",
            self.kind
        );
        // With the ten bytes before it, the header fills whole blocks of 64.
        let header = format!(
            "{header:0$}\n",
            (header.len() + 11).next_multiple_of(64) - 11
        );
        [
            b"\x93NUMPY\x01\x00",
            &(header.len() as u16).to_le_bytes()[..],
            header.as_bytes(),
        ]
        .concat()
    }
}

/// The contents of an `.npz`.
pub(super) fn zipped(arrays: &[Array]) -> io::Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for array in arrays {
        zip.start_file(format!("{}.npy", array.name), SimpleFileOptions::default())?;
        zip.write_all(&array.header())?;
        zip.write_all(&array.bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}
