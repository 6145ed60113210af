//! What earlier format versions wrote in another way, converted as it is read.

use super::npz::Arrays;
use evalsmith_engine::network::{Architecture, CLASSIC_SCALE, Dimensions, Numbers};
use evalsmith_engine::{Error, Network, SectionReader, Values, Weights};

/// The weights of a model or checkpoint of version 1 or 2, if they have the section `net`: a classic net, laid out
/// stage by stage.
pub(super) fn weights(sections: &[(String, Vec<u8>)]) -> Option<Result<Weights, Error>> {
    let (_, bytes) = sections.iter().find(|section| section.0 == "net")?;
    let network = classic_net(bytes).ok_or_else(|| Error::new("the net section is malformed"));
    Some(network.and_then(|network| Weights::around(Values::Net(network), sections)))
}

fn classic_net(bytes: &[u8]) -> Option<Network> {
    let mut reader = SectionReader(bytes);
    let width: usize = reader.number()?;
    let hidden = reader.number()?;
    let architecture = Architecture::classic(width, hidden, CLASSIC_SCALE).ok()?;
    let embeddings = reader.numbers(8)?;
    let dimensions = Dimensions::classic(embeddings.iter().len() / width, reader.number()?);
    let plan = architecture.plan(dimensions).ok()?;

    // Each stage has its copy of every later tensor. The last is one number, and not a list.
    let specs = &plan.tensors[1..];
    let mut lists = vec![Vec::new(); specs.len()];
    for _ in 0..dimensions.stages {
        for (spec, list) in specs.iter().zip(&mut lists) {
            if spec.shape.is_empty() {
                list.push(reader.number()?);
                continue;
            }
            let copy = reader.numbers(spec.bits)?;
            if copy.iter().len() != spec.size() {
                return None;
            }
            list.extend(copy.iter());
        }
    }
    if !reader.0.is_empty() {
        return None;
    }
    let mut tensors = vec![embeddings];
    for (spec, list) in specs.iter().zip(lists) {
        tensors.push(Numbers::collect(spec.bits, list.into_iter().map(Some))?);
    }
    Network::new(architecture, dimensions, tensors).ok()
}

/// The number of stages of an `.npz` of version 1 that lacks the array `stages`. A dimension of its weights tells it.
pub(super) fn npz_stages(arrays: &mut Arrays) -> Result<Option<usize>, Error> {
    for (name, place) in [("weights", 1), ("output_bias", 0)] {
        if arrays.has(name) && !arrays.has("stages") {
            return Ok(Some(arrays.numbers(name)?.length_from_end(place)));
        }
    }
    Ok(None)
}
