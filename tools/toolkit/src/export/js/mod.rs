//! A model as one JavaScript module. No text of the user's goes into it.

use super::exported::Exported;
use super::npz::operation;
use super::source::features::Constant;
use super::source::range_coder;
use super::source::weights::Bulk;
use evalsmith_engine::network::By;
use evalsmith_engine::{Error, Features, Network, Values};
use evalsmith_models::Model;
use serde_json::{Map, Value, json};

pub fn module<G: Exported>(game: &G, model: &Model) -> Result<String, Error> {
    let shape = &model.weights.shape;
    let features = game.features(shape)?;
    let own = game.feature_code(shape)?;
    let order = own
        .row_order
        .unwrap_or_else(|| (0..features.rows()).collect());
    let stages: Vec<usize> = (0..=game.max_ply())
        .map(|ply| features.stage(ply))
        .collect();
    let mut constants =
        json!({ "SIZE": game.size(), "ROWS": features.rows(), "VALUE_BITS": own.value_bits });
    for constant in own.constants {
        match constant {
            Constant::Comment(_) => {}
            Constant::Number(name, number) => constants[name] = number.into(),
            Constant::Array(name, numbers) => constants[name] = numbers.into(),
        }
    }
    let (scorer, bulk) = match &model.weights.values {
        Values::Tables(tables) => {
            constants["stages"] = stages.into();
            constants["STEPS"] = tables.steps.into();
            (include_str!("tables.js"), Bulk::of_tables(tables, &order))
        }
        Values::Net(network) => {
            let plan = network.plan();
            constants["operations"] = plan.ops.iter().map(|&op| operation(plan, op)).collect();
            constants["tensors"] = tensors(network, &stages).into();
            (include_str!("net.js"), Bulk::of_network(network, &order))
        }
    };
    let variant = game.variant();
    let hash = &model.sha256;
    let version = env!("CARGO_PKG_VERSION");
    // The parts are modules only so that they can be checked alone.
    let code = [include_str!("range_decoder.js"), scorer, own.javascript]
        .join("\n")
        .replace("export function", "function");
    let text = range_coder::pack(&bulk);
    let count = bulk.numbers.len();
    let stride = bulk.stride;
    let bits = 8 * bulk.width;
    Ok(format!(
        "// An evaluation for {variant}, made by evalsmith {version}, under the MIT or the Apache-2.0 licence.\n\
        // The SHA-256 of its model is {hash}.\n\n{code}\n\
        const constants = {constants};\n\
        const weights = unpack(\"{text}\", new Int{bits}Array({count}), {stride});\n\n{}",
        include_str!("exports.txt")
    ))
}

/// For each tensor, where its copy for each ply begins: among the weights if it holds embeddings, or else its numbers.
fn tensors(network: &Network, stages: &[usize]) -> Map<String, Value> {
    let plan = network.plan();
    let embeddings = Vec::from_iter(plan.embeddings());
    let mut next = 0;
    let mut tensors = Map::new();
    for (index, spec) in plan.tensors.iter().enumerate() {
        let copy = |(ply, &stage): (usize, &usize)| match spec.by {
            By::Shared => 0,
            By::Phase(phases) => stage * phases / plan.dimensions.stages,
            By::Stage => stage,
            By::Ply => ply.min(plan.dimensions.plies - 1),
        };
        let (first, numbers) = if embeddings.contains(&index) {
            next += plan.size_of(spec);
            (next - plan.size_of(spec), Vec::new())
        } else {
            (0, network.tensors()[index].iter().collect())
        };
        let starts: Vec<usize> = stages
            .iter()
            .enumerate()
            .map(|moment| first + copy(moment) * spec.size())
            .collect();
        tensors.insert(
            spec.name.clone(),
            json!({ "width": spec.width(), "starts": starts, "numbers": numbers }),
        );
    }
    tensors
}
