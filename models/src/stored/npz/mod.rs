//! Weights from NumPy's arrays. The layout is in docs/numpy.md.
//!
//! An array of integers holds the engine's own numbers. One of floats holds what those stand for, and is rounded.

mod arrays;
mod npy;

pub(super) use arrays::Arrays;

use super::older;
use arrays::Array;
use evalsmith_engine::network::{
    Architecture, By, CLASSIC_MARK, CLASSIC_SCALE, Dimensions, FINEST_LOCAL_SCALE, Layer, Numbers,
    Plan,
};
use evalsmith_engine::{Error, ErrorModel, Network, Shape, Tables, Values, Weights};
use std::collections::HashMap;

/// The start of a zip file.
pub(super) const MAGIC: &[u8] = b"PK\x03\x04";
/// The format version of a model's `.npz`.
pub const NPZ_VERSION: usize = 2;
/// That of embeddings in integers, where the arrays do not say.
const USUAL_SCALE: u32 = 32;
const FINEST_SCALE: u32 = 512;

/// The game's variant, and the weights. Whether they fit the game is checked when an evaluator is made.
pub(super) fn read(bytes: &[u8]) -> Result<(String, Weights), Error> {
    let arrays = &mut Arrays::new(bytes)?;
    let version = arrays.count("version")?;
    if version > NPZ_VERSION {
        return Err(Error::new(format!(
            "it has format version {version}, and this evalsmith reads up to {NPZ_VERSION}"
        )));
    }
    let stages = match older::npz_stages(arrays)? {
        Some(stages) => stages,
        None => arrays.count("stages")?,
    };
    let shape = Shape::new(&arrays.texts("patterns")?, &arrays.texts("terms")?, stages);
    let values = match arrays.text("kind")?.as_str() {
        "tables" => Values::Tables(tables(arrays, shape.stages)?),
        "net" => Values::Net(network(arrays, shape.stages)?),
        kind => {
            return Err(Error::new(format!(
                "its kind is {kind:?}, and must be tables or net"
            )));
        }
    };
    let mut weights = Weights::new(shape, values);
    if arrays.has("ordering") {
        let ordering = arrays.numbers("ordering")?;
        weights.ordering = Some(shorts(
            &ordering,
            "ordering",
            &[ordering.numbers.len()],
            Weights::ORDERING_STEPS as u32,
        )?);
    }
    if arrays.has("pruning") {
        let coefficients = finite(arrays, "pruning", ErrorModel::TERMS)?;
        weights.pruning = Some(ErrorModel {
            coefficients: std::array::from_fn(|index| coefficients[index] as f32),
        });
    }
    if arrays.has("parameter_names") {
        let names = arrays.texts("parameter_names")?;
        let values = finite(arrays, "parameter_values", names.len())?;
        weights.parameters = names.into_iter().zip(values).collect();
    }
    Ok((arrays.text("game")?, weights))
}

fn finite(arrays: &mut Arrays, name: &str, count: usize) -> Result<Vec<f64>, Error> {
    let numbers = arrays.numbers(name)?.numbers;
    if numbers.len() != count || !numbers.iter().all(|&number| (number as f32).is_finite()) {
        return Err(Error::new(format!(
            "the array {name} must have {count} finite numbers"
        )));
    }
    Ok(numbers)
}

fn shorts(array: &Array, name: &str, shape: &[usize], scale: u32) -> Result<Vec<i16>, Error> {
    let numbers = array.quantised(
        name,
        shape,
        if array.is_float { scale.into() } else { 1.0 },
        i16::BITS,
    )?;
    Ok(numbers.into_iter().map(|number| number as i16).collect())
}

fn tables(arrays: &mut Arrays, stages: usize) -> Result<Tables, Error> {
    let steps = arrays.count("steps")? as u32;
    let array = arrays.numbers("weights")?;
    let rows = array.length_from_end(0).max(1);
    let weights = shorts(&array, "weights", &[stages, rows], steps)?;
    Ok(Tables {
        steps,
        stages: weights.chunks(rows).map(<[i16]>::to_vec).collect(),
    })
}

/// The net's layers. Those of a classic net follow from the shapes of its arrays.
fn architecture(arrays: &mut Arrays) -> Result<Architecture, Error> {
    if !arrays.has(CLASSIC_MARK) && !arrays.has("sum_bias") {
        let layers = Layer::parse_all(&arrays.texts("layers")?)?;
        return Ok(Architecture::new(layers, USUAL_SCALE));
    }
    let width = arrays.numbers("sum_bias")?.length_from_end(0);
    let hidden = arrays.numbers("hidden_bias")?.length_from_end(0);
    Architecture::classic(width, hidden, CLASSIC_SCALE)
}

fn network(arrays: &mut Arrays, stages: usize) -> Result<Network, Error> {
    let mut architecture = architecture(arrays)?;
    let is_classic = architecture.is_classic();
    // The names of the tensors do not depend on the numbers of rows, which only the tensors tell.
    let mut dimensions = if is_classic {
        Dimensions::classic(1, stages)
    } else {
        Dimensions {
            rows: 1,
            move_rows: 1,
            stages,
            plies: arrays.numbers("stage_by_ply")?.numbers.len(),
            max_score: arrays.count("max_score")? as i32,
        }
    };
    let draft = architecture.plan(dimensions)?;
    let tensors: Vec<Array> = draft
        .tensors
        .iter()
        .map(|spec| arrays.numbers(&spec.name))
        .collect::<Result<_, _>>()?;
    dimensions.rows = tensors[0].length_from_end(1);
    let move_bias = draft
        .tensors
        .iter()
        .position(|spec| spec.name.ends_with("_move_bias"));
    dimensions.move_rows = match move_bias {
        Some(tensor) => tensors[tensor].length_from_end(0),
        None if arrays.has("ordering") => arrays.numbers("ordering")?.numbers.len(),
        None => 0,
    };

    let stored = stored_scales(arrays, &draft)?;
    architecture.quantisation_scale = embedding_scale(&draft, &tensors, &stored, &architecture);
    let plan = architecture.plan(dimensions)?;
    let mut numbers = Vec::new();
    for ((spec, array), stored) in plan.tensors.iter().zip(&tensors).zip(stored) {
        let copies = (spec.by != By::Shared).then(|| dimensions.copies(spec.by));
        let shape: Vec<usize> = copies
            .into_iter()
            .chain(spec.shape.iter().copied())
            .collect();
        let factor = f64::from(spec.scale) / if array.is_float { 1.0 } else { stored };
        let integers = array.quantised(&spec.name, &shape, factor, spec.bits)?;
        numbers.push(
            Numbers::collect(spec.bits, integers.into_iter().map(Some))
                .expect("the range is checked"),
        );
    }
    Network::new(architecture, dimensions, numbers)
}

/// The integer that stands for 1 in each tensor: as listed, or else the plan's.
fn stored_scales(arrays: &mut Arrays, plan: &Plan) -> Result<Vec<f64>, Error> {
    let mut listed = HashMap::new();
    if arrays.has("tensor_scales") {
        let names = arrays.texts("tensor_names")?;
        let scales = finite(arrays, "tensor_scales", names.len())?;
        if scales.iter().any(|&scale| scale <= 0.0) {
            return Err(Error::new(
                "the array tensor_scales must have numbers above 0",
            ));
        }
        listed.extend(names.into_iter().zip(scales));
    }
    Ok(plan
        .tensors
        .iter()
        .map(|spec| listed.get(&spec.name).copied().unwrap_or(spec.scale.into()))
        .collect())
}

/// The stored scale of embeddings that are integers, and otherwise the finest at which all fit 8 bits.
fn embedding_scale(
    plan: &Plan,
    tensors: &[Array],
    stored: &[f64],
    architecture: &Architecture,
) -> u32 {
    if plan.embeddings().all(|tensor| !tensors[tensor].is_float) {
        return if architecture.is_classic() {
            CLASSIC_SCALE
        } else {
            stored[0] as u32
        };
    }
    let largest = |tensor: usize| {
        let largest = tensors[tensor]
            .numbers
            .iter()
            .fold(0.0, |largest: f64, number| largest.max(number.abs()));
        largest
            / if tensors[tensor].is_float {
                1.0
            } else {
                stored[tensor]
            }
    };
    let largest = plan.embeddings().map(largest).fold(0.0, f64::max);
    let finest = if architecture.is_local() {
        FINEST_LOCAL_SCALE
    } else {
        FINEST_SCALE
    };
    let scales = std::iter::successors(Some(finest), |scale| {
        Some(scale / 2).filter(|&half| half > 0)
    });
    scales
        .into_iter()
        .find(|&scale| largest * f64::from(scale) <= f64::from(i8::MAX))
        .unwrap_or(1)
}
