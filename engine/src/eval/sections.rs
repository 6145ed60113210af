//! Weights as named byte strings, for model files and bundled bots alike. See docs/binary-layout.md.

use super::network::{Architecture, CLASSIC_MARK, Dimensions, Layer, Network, Numbers, TensorSpec};
use crate::{Error, ErrorModel, Shape, Tables, Values, Weights};
use std::convert::TryFrom;

impl Weights {
    /// The weights as named sections, laid out to compress well.
    pub fn to_sections(&self) -> Vec<(String, Vec<u8>)> {
        let mut sections = vec![("shape".to_string(), write_shape(&self.shape))];
        match self.values {
            Values::Tables(ref tables) => {
                sections.push(("tables".to_string(), write_tables(tables)))
            }
            Values::Net(ref network) => sections.extend(write_network(network)),
        }
        if let Some(ref model) = self.pruning {
            sections.push((
                "pruning".to_string(),
                model
                    .coefficients
                    .iter()
                    .flat_map(|c| c.to_le_bytes())
                    .collect(),
            ));
        }
        if let Some(ref ordering) = self.ordering {
            let mut out = Vec::new();
            put_list(&mut out, ordering);
            sections.push(("ordering".to_string(), out));
        }
        if !self.parameters.is_empty() {
            sections.push(("parameters".to_string(), write_parameters(&self.parameters)));
        }
        sections
    }

    /// Undoes [`Weights::to_sections`]. Sections with other names are passed over.
    pub fn from_sections(sections: &[(String, Vec<u8>)]) -> Result<Weights, Error> {
        let values = match (
            read(sections, "tables", read_tables)?,
            read_network(sections)?,
        ) {
            (Some(tables), None) => Values::Tables(tables),
            (None, Some(network)) => Values::Net(network),
            _ => {
                return Err(Error::new(
                    "there must be one section of tables or one of a net",
                ));
            }
        };
        Weights::around(values, sections)
    }

    /// These values, with all else that the sections hold.
    pub fn around(values: Values, sections: &[(String, Vec<u8>)]) -> Result<Weights, Error> {
        let shape = read(sections, "shape", read_shape)?
            .ok_or_else(|| Error::new("there is no shape section"))?;
        Ok(Weights {
            shape,
            values,
            pruning: read(sections, "pruning", read_pruning)?,
            ordering: read(sections, "ordering", |reader| reader.list())?,
            parameters: read(sections, "parameters", read_parameters)?.unwrap_or_default(),
        })
    }
}

fn read<T, F: FnOnce(&mut Reader) -> Option<T>>(
    sections: &[(String, Vec<u8>)],
    name: &str,
    parse: F,
) -> Result<Option<T>, Error> {
    let Some(section) = sections.iter().find(|section| section.0 == name) else {
        return Ok(None);
    };
    let mut reader = Reader(&section.1);
    match parse(&mut reader) {
        Some(value) if reader.0.is_empty() => Ok(Some(value)),
        _ => Err(Error::new(format!("the {name} section is malformed"))),
    }
}

/// Appends a number in zigzag LEB128: one byte from -64 to 63.
pub(crate) fn put(out: &mut Vec<u8>, number: i32) {
    let mut rest = ((number << 1) ^ (number >> 31)) as u32;
    while rest >= 0x80 {
        out.push(rest as u8 | 0x80);
        rest >>= 7;
    }
    out.push(rest as u8);
}

pub(crate) fn put_bytes(out: &mut Vec<u8>, bytes: &[u8]) {
    put(out, bytes.len() as i32);
    out.extend_from_slice(bytes);
}

fn put_list<T: Copy + Into<i32>>(out: &mut Vec<u8>, numbers: &[T]) {
    put(out, numbers.len() as i32);
    numbers.iter().for_each(|&number| put(out, number.into()));
}

/// Numbers of a list that are read at once, if each takes one byte.
const BLOCK: usize = 32;

trait Integer: Copy + TryFrom<i32> {
    fn small(number: i8) -> Self;

    /// Fills in `BLOCK` numbers from as many bytes, and says whether each was a whole number.
    #[inline(always)]
    fn read_block(bytes: &[u8], numbers: &mut [Self]) -> bool {
        let bytes = &bytes[..BLOCK];
        let numbers = &mut numbers[..BLOCK];
        let mut all = 0;
        let mut index = 0;
        while index < BLOCK {
            let byte = bytes[index];
            numbers[index] = Self::small((byte >> 1) as i8 ^ ((byte << 7) as i8 >> 7));
            all |= byte;
            index += 1;
        }
        all < 0x80
    }
}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl Integer for $integer {
            #[inline(always)]
            fn small(number: i8) -> Self {
                number as Self
            }
        }
    )*};
}

integers!(i8 i16 i32);

/// Reads the integers of a section. It holds the bytes that are left.
pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    /// The next integer, unless it is missing or does not fit.
    #[inline]
    pub fn number<T: TryFrom<i32>>(&mut self) -> Option<T> {
        let mut zigzag = 0u32;
        for place in 0..5 {
            let (&byte, rest) = self.0.split_first()?;
            self.0 = rest;
            zigzag |= u32::from(byte & 0x7f) << (7 * place);
            if byte < 0x80 {
                return T::try_from((zigzag >> 1) as i32 ^ -((zigzag & 1) as i32)).ok();
            }
        }
        None
    }

    /// A count of things that take a byte or more each, so a false one cannot ask for much memory.
    fn count(&mut self) -> Option<usize> {
        self.number().filter(|&count| count <= self.0.len())
    }

    pub(crate) fn bytes(&mut self) -> Option<&'a [u8]> {
        let length = self.count()?;
        let (bytes, rest) = self.0.split_at(length);
        self.0 = rest;
        Some(bytes)
    }

    pub(crate) fn text(&mut self) -> Option<String> {
        String::from_utf8(self.bytes()?.to_vec()).ok()
    }

    fn list<T: Integer>(&mut self) -> Option<Vec<T>> {
        let count = self.count()?;
        let mut list = vec![T::small(0); count];
        crate::prefer_huge_pages(&mut list);
        let numbers = &mut list[..];
        let mut index = 0;
        while index < count {
            // Nearly all weights take one byte.
            let bytes = self.0;
            let mut run = 0;
            let room = bytes.len().min(count - index);
            while run + BLOCK <= room && T::read_block(&bytes[run..], &mut numbers[index + run..]) {
                run += BLOCK;
            }
            self.0 = &bytes[run..];
            index += run;
            let end = count.min(index + BLOCK);
            while index < end {
                numbers[index] = self.number()?;
                index += 1;
            }
        }
        Some(list)
    }

    /// A list of integers of 8, 16 or 32 bits.
    pub fn numbers(&mut self, bits: u32) -> Option<Numbers> {
        match bits {
            8 => self.list().map(Numbers::I8),
            16 => self.list().map(Numbers::I16),
            _ => self.list().map(Numbers::I32),
        }
    }

    /// A short list: of stages, patterns or terms.
    pub(crate) fn several<T, F: FnMut(&mut Reader<'a>) -> Option<T>>(
        &mut self,
        mut item: F,
    ) -> Option<Vec<T>> {
        (0..self.count().filter(|&count| count <= 1024)?)
            .map(|_| item(self))
            .collect()
    }
}

fn write_shape(shape: &Shape) -> Vec<u8> {
    let mut out = Vec::new();
    put(&mut out, shape.stages as i32);
    for names in &[&shape.patterns, &shape.terms] {
        put(&mut out, names.len() as i32);
        names
            .iter()
            .for_each(|name| put_bytes(&mut out, name.as_bytes()));
    }
    out
}

fn read_shape(reader: &mut Reader) -> Option<Shape> {
    Some(Shape {
        stages: reader.number()?,
        patterns: reader.several(Reader::text)?,
        terms: reader.several(Reader::text)?,
    })
}

/// A weight changes little from stage to stage, so each stage is stored as its difference from the last.
fn write_tables(tables: &Tables) -> Vec<u8> {
    let mut out = Vec::new();
    put(&mut out, tables.steps as i32);
    put(&mut out, tables.stages.len() as i32);
    let mut before: &[i16] = &[];
    for stage in &tables.stages {
        let mut changes = stage.clone();
        changes
            .iter_mut()
            .zip(before)
            .for_each(|(change, &old)| *change = change.wrapping_sub(old));
        put_list(&mut out, &changes);
        before = stage;
    }
    out
}

fn read_tables(reader: &mut Reader) -> Option<Tables> {
    let steps = reader.number()?;
    let mut stages: Vec<Vec<i16>> = reader.several(Reader::list)?;
    for stage in 1..stages.len() {
        let (earlier, later) = stages.split_at_mut(stage);
        let old = &earlier[stage - 1][..];
        let new = &mut later[0][..];
        let count = old.len().min(new.len());
        let mut row = 0;
        while row < count {
            new[row] = (new[row] as i32 + old[row] as i32) as i16;
            row += 1;
        }
    }
    Some(Tables { steps, stages })
}

/// The layers in one section, and each tensor in a section of its name.
fn write_network(network: &Network) -> Vec<(String, Vec<u8>)> {
    let Dimensions {
        rows,
        move_rows,
        stages,
        plies,
        max_score,
    } = network.plan().dimensions;
    let layers = network.layers();
    let mut header = Vec::new();
    [rows, move_rows, stages, plies]
        .iter()
        .for_each(|&count| put(&mut header, count as i32));
    put(&mut header, max_score);
    put(
        &mut header,
        network.architecture().quantisation_scale as i32,
    );
    put(&mut header, layers.len() as i32);
    layers
        .iter()
        .for_each(|layer| put_bytes(&mut header, layer.as_bytes()));
    let mut sections = vec![("layers".to_string(), header)];
    for (spec, numbers) in network.plan().tensors.iter().zip(network.tensors()) {
        let mut out = Vec::new();
        match *numbers {
            Numbers::I8(ref list) => put_list(&mut out, list),
            Numbers::I16(ref list) => put_list(&mut out, list),
            Numbers::I32(ref list) => put_list(&mut out, list),
        }
        sections.push((spec.name.clone(), out));
    }
    sections
}

fn read_network(sections: &[(String, Vec<u8>)]) -> Result<Option<Network>, Error> {
    let header = read(sections, "layers", |reader| {
        let dimensions = Dimensions {
            rows: reader.number()?,
            move_rows: reader.number()?,
            stages: reader.number()?,
            plies: reader.number()?,
            max_score: reader.number()?,
        };
        Some((dimensions, reader.number()?, reader.several(Reader::text)?))
    })?;
    let Some((dimensions, quantisation_scale, layers)) = header else {
        return Ok(None);
    };
    let layers = Layer::parse_all(&layers)?;
    let architecture = if sections.iter().any(|section| section.0 == CLASSIC_MARK) {
        Architecture::classic_of(&layers)?
    } else {
        Architecture::new(layers, quantisation_scale)
    };
    let tensor = |spec: &TensorSpec| {
        read(sections, &spec.name, |reader| reader.numbers(spec.bits))?
            .ok_or_else(|| Error::new(format!("there is no tensor {}", spec.name)))
    };
    let tensors = architecture
        .plan(dimensions)?
        .tensors
        .iter()
        .map(tensor)
        .collect::<Result<_, _>>()?;
    Network::new(architecture, dimensions, tensors).map(Some)
}

fn read_pruning(reader: &mut Reader) -> Option<ErrorModel> {
    let mut coefficients = [0.0; ErrorModel::TERMS];
    for coefficient in &mut coefficients {
        let (bytes, rest) = reader.0.split_first_chunk()?;
        reader.0 = rest;
        *coefficient = Some(f32::from_le_bytes(*bytes)).filter(|number| number.is_finite())?;
    }
    Some(ErrorModel { coefficients })
}

fn write_parameters(parameters: &[(String, f64)]) -> Vec<u8> {
    let mut out = Vec::new();
    put(&mut out, parameters.len() as i32);
    for parameter in parameters {
        put_bytes(&mut out, parameter.0.as_bytes());
        out.extend_from_slice(&parameter.1.to_le_bytes());
    }
    out
}

fn read_parameters(reader: &mut Reader) -> Option<Vec<(String, f64)>> {
    reader.several(|reader| {
        let name = reader.text()?;
        let (bytes, rest) = reader.0.split_first_chunk()?;
        reader.0 = rest;
        Some((name, f64::from_le_bytes(*bytes)))
    })
}
