//! The arrays of an `.npz`, as numbers or texts. Nothing is unpickled.

use super::npy::Npy;
use evalsmith_engine::Error;
use std::io::{Cursor, Read};
use zip::ZipArchive;

/// The most that all arrays that are read may unpack to.
const MAX_BYTES: u64 = 512 << 20;
/// The most items of an array of numbers, and of one of texts.
const MAX_NUMBERS: usize = 64 << 20;
const MAX_TEXTS: usize = 1024;

pub(in crate::stored) struct Arrays<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    room: u64,
}

/// An array of numbers, with its last index running fastest.
pub(in crate::stored) struct Array {
    pub(in crate::stored) shape: Vec<usize>,
    pub(in crate::stored) is_float: bool,
    pub(in crate::stored) numbers: Vec<f64>,
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("it is damaged: {cause}"))
}

fn numbers(bytes: &[u8]) -> Result<Array, Error> {
    fn all<const N: usize>(npy: &Npy, convert: fn([u8; N]) -> f64) -> Vec<f64> {
        npy.items()
            .map(|item| convert(item.try_into().expect("the type says the size")))
            .collect()
    }
    let npy = Npy::parse(bytes, MAX_NUMBERS)?;
    let numbers = match npy.kind {
        "<i1" | "|i1" => all(&npy, |bytes| i8::from_le_bytes(bytes).into()),
        "<i2" => all(&npy, |bytes| i16::from_le_bytes(bytes).into()),
        "<i4" => all(&npy, |bytes| i32::from_le_bytes(bytes).into()),
        "<i8" => all(&npy, |bytes| i64::from_le_bytes(bytes) as f64),
        "<f4" => all(&npy, |bytes| f32::from_le_bytes(bytes).into()),
        "<f8" => all(&npy, f64::from_le_bytes),
        kind => {
            return Err(Error::new(format!(
                "its type is {kind}; save signed integers, float32 or float64"
            )));
        }
    };
    Ok(Array {
        is_float: npy.kind.starts_with("<f"),
        shape: npy.shape,
        numbers,
    })
}

fn texts(bytes: &[u8]) -> Result<Vec<String>, Error> {
    let npy = Npy::parse(bytes, MAX_TEXTS)?;
    let text = |item: &[u8]| {
        let codes = item
            .as_chunks()
            .0
            .iter()
            .map(|&code| u32::from_le_bytes(code))
            .take_while(|&code| code != 0);
        // Only an empty list may have another type: NumPy takes it for one of floats.
        let text = codes
            .map(char::from_u32)
            .collect::<Option<String>>()
            .filter(|_| npy.kind.starts_with("<U"));
        text.ok_or_else(|| {
            Error::new(format!(
                "its type is {}, and it should hold texts",
                npy.kind
            ))
        })
    };
    npy.items().map(text).collect()
}

impl<'a> Arrays<'a> {
    pub(in crate::stored) fn new(bytes: &'a [u8]) -> Result<Arrays<'a>, Error> {
        Ok(Arrays {
            zip: ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?,
            room: MAX_BYTES,
        })
    }

    pub(in crate::stored) fn has(&self, name: &str) -> bool {
        self.zip.index_for_name(&format!("{name}.npy")).is_some()
    }

    fn read<T>(&mut self, name: &str, parse: fn(&[u8]) -> Result<T, Error>) -> Result<T, Error> {
        if !self.has(name) {
            let advice = "a model's .npz has the arrays that `export --format npz` writes";
            return Err(Error::new(format!("there is no array {name}; {advice}")));
        }
        let mut read = || {
            let member = self.zip.by_name(&format!("{name}.npy")).map_err(damaged)?;
            let size = member.size();
            let too_large = || {
                Error::new(format!(
                    "the arrays unpack to more than {} MiB",
                    MAX_BYTES >> 20
                ))
            };
            self.room = self.room.checked_sub(size).ok_or_else(too_large)?;
            let mut bytes = Vec::new();
            // One byte more reaches the end, where the checksum is checked.
            member
                .take(size + 1)
                .read_to_end(&mut bytes)
                .map_err(damaged)?;
            parse(&bytes)
        };
        read().map_err(|error| error.context(format!("the array {name}")))
    }

    pub(in crate::stored) fn numbers(&mut self, name: &str) -> Result<Array, Error> {
        self.read(name, numbers)
    }

    pub(in crate::stored) fn texts(&mut self, name: &str) -> Result<Vec<String>, Error> {
        self.read(name, texts)
    }

    pub(in crate::stored) fn text(&mut self, name: &str) -> Result<String, Error> {
        let [text] = self
            .texts(name)?
            .try_into()
            .map_err(|_| Error::new(format!("{name} must be one text")))?;
        Ok(text)
    }

    pub(in crate::stored) fn count(&mut self, name: &str) -> Result<usize, Error> {
        match self.numbers(name)?.numbers[..] {
            [number] if number.fract() == 0.0 && (1.0..=1e6).contains(&number) => {
                Ok(number as usize)
            }
            _ => Err(Error::new(format!(
                "{name} must be one whole number, from 1 to a million"
            ))),
        }
    }
}

impl Array {
    /// The length of a dimension, counted from the last.
    pub(in crate::stored) fn length_from_end(&self, place: usize) -> usize {
        self.shape.iter().rev().nth(place).copied().unwrap_or(0)
    }

    /// Its numbers times `factor`, rounded to integers of so many bits.
    pub(in crate::stored) fn quantised(
        &self,
        name: &str,
        shape: &[usize],
        factor: f64,
        bits: u32,
    ) -> Result<Vec<i32>, Error> {
        if self.shape != shape {
            return Err(Error::new(format!(
                "the array {name} has the shape {:?}, and needs {shape:?}",
                self.shape
            )));
        }
        let limit = f64::from(bits - 1).exp2();
        let round = |(index, &number): (usize, &f64)| match (number * factor).round() {
            rounded if (-limit..limit).contains(&rounded) => Ok(rounded as i32),
            _ => Err(Error::new(format!(
                "the array {name} has {number} as item {index}; the engine holds {} to {}",
                -limit / factor,
                (limit - 1.0) / factor
            ))),
        };
        self.numbers.iter().enumerate().map(round).collect()
    }
}
