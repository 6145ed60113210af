//! A model as NumPy's arrays. The layout is in docs/numpy.md.

use super::arrays::{Array, zipped};
use super::exported::Exported;
use evalsmith_engine::network::{Affine, By, Op, Plan};
use evalsmith_engine::{Error, Features, Network, Values, Weights};
use evalsmith_models::NPZ_VERSION;

pub fn file<G: Exported>(game: &G, weights: &Weights) -> Result<Vec<u8>, Error> {
    let shape = &weights.shape;
    let features = game.features(shape)?;
    let plies = game.max_ply() + 1;
    let mut arrays = vec![
        Array::integer("version", NPZ_VERSION),
        Array::texts("game", &[], &[game.variant()]),
        Array::texts("kind", &[], &[weights.kind().to_string()]),
        Array::integer("size", game.size()),
        Array::integer("max_score", game.max_score() as usize),
        Array::texts("patterns", &[shape.patterns.len()], &shape.patterns),
        Array::texts("terms", &[shape.terms.len()], &shape.terms),
        Array::integer("stages", shape.stages),
        Array::integers(
            "stage_by_ply",
            &[plies],
            32,
            (0..plies).map(|ply| features.stage(ply) as i32),
        ),
    ];
    arrays.extend(game.npz_features(shape)?);
    match &weights.values {
        Values::Tables(tables) => {
            let numbers = tables.stages.iter().flatten().map(|&weight| weight.into());
            arrays.push(Array::integer("steps", tables.steps as usize));
            arrays.push(Array::integers(
                "weights",
                &[shape.stages, features.rows()],
                16,
                numbers,
            ));
        }
        Values::Net(network) => arrays.extend(of_network(network)),
    }
    arrays.extend(for_search(weights));
    zipped(&arrays).map_err(|error| Error::io("the arrays cannot be stored", error))
}

/// What a search needs beside the evaluation, so that the model comes back whole.
fn for_search(weights: &Weights) -> Vec<Array> {
    let ordering = |list: &Vec<i16>| {
        Array::integers(
            "ordering",
            &[list.len()],
            16,
            list.iter().map(|&own| own.into()),
        )
    };
    let mut arrays = Vec::from_iter(weights.ordering.as_ref().map(ordering));
    arrays.extend(
        weights
            .pruning
            .as_ref()
            .map(|model| Array::floats("pruning", model.coefficients.map(f64::from))),
    );
    if !weights.parameters.is_empty() {
        let (names, values): (Vec<String>, Vec<f64>) = weights.parameters.iter().cloned().unzip();
        arrays.push(Array::texts("parameter_names", &[names.len()], &names));
        arrays.push(Array::floats("parameter_values", values));
    }
    arrays
}

fn of_network(network: &Network) -> Vec<Array> {
    let plan = network.plan();
    let list = |name: &str, texts: Vec<String>| Array::texts(name, &[texts.len()], &texts);
    let sharing = |by: By| match by {
        By::Shared => "shared",
        By::Phase(_) => "phase",
        By::Stage => "stage",
        By::Ply => "ply",
    };
    let mut arrays = vec![
        list("layers", network.layers()),
        list(
            "operations",
            plan.ops.iter().map(|&op| operation(plan, op)).collect(),
        ),
        list(
            "tensor_names",
            plan.tensors.iter().map(|spec| spec.name.clone()).collect(),
        ),
        list(
            "tensor_sharing",
            plan.tensors
                .iter()
                .map(|spec| sharing(spec.by).to_string())
                .collect(),
        ),
        Array::floats(
            "tensor_scales",
            plan.tensors.iter().map(|spec| spec.scale.into()),
        ),
    ];
    for (spec, numbers) in plan.tensors.iter().zip(network.tensors()) {
        let copies = (spec.by != By::Shared).then(|| plan.dimensions.copies(spec.by));
        let shape: Vec<usize> = copies
            .into_iter()
            .chain(spec.shape.iter().copied())
            .collect();
        arrays.push(Array::integers(
            &spec.name,
            &shape,
            spec.bits,
            numbers.iter(),
        ));
    }
    arrays
}

/// Its name, and then its tensors and integers.
pub(super) fn operation(plan: &Plan, op: Op) -> String {
    let name = |tensor: usize| &plan.tensors[tensor].name;
    let affine = |affine: Affine| {
        let Affine {
            weights,
            bias,
            shift,
            limit,
        } = affine;
        format!("{} {} {shift} {limit}", name(weights), name(bias))
    };
    match op {
        Op::Embed {
            embeddings,
            bias,
            shift,
            pooled,
        } => {
            format!(
                "{} {} {} {shift}",
                if pooled { "pool" } else { "embed" },
                name(embeddings),
                name(bias)
            )
        }
        Op::Districts {
            embeddings,
            threshold,
            shift,
        } => format!("districts {} {threshold} {shift}", name(embeddings)),
        Op::Clamp { low, high } => format!("clamp {low} {high}"),
        Op::Scale { factors } => format!("scale {}", name(factors)),
        Op::Product { offset } => format!("product {offset}"),
        Op::Dense(dense) => format!("dense {}", affine(dense)),
        Op::Dot { weights } => format!("tap {}", name(weights)),
        Op::Policy {
            context,
            embeddings,
            bias,
            local,
        } => {
            let local = local.map_or(String::new(), |local| {
                format!(" {} {}", name(local.embeddings), local.shift)
            });
            format!(
                "policy {} {} {}{local}",
                affine(context),
                name(embeddings),
                name(bias)
            )
        }
        Op::Score { bias, factor } => format!("score {} {factor}", name(bias)),
    }
}
