//! Which net a recipe or a model file describes.

use super::classic;
use super::layers::{self, Layer};
use super::plan::{Dimensions, Plan};
use crate::Error;

/// More rows, stages or plies than any game has. Beyond them, sizes could overflow.
const MAX_ROWS: usize = 1 << 28;
const MAX_COPIES: usize = 1 << 12;

/// A list of layers, and how they are rounded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Architecture {
    /// The layers, from the embeddings to the value head.
    pub layers: Vec<Layer>,
    /// The integer that stands for 1 in an embedding.
    pub quantisation_scale: u32,
    /// Whether it has the classic integers.
    is_classic: bool,
}

impl Architecture {
    /// A net of any layers.
    pub fn new(layers: Vec<Layer>, quantisation_scale: u32) -> Architecture {
        Architecture {
            layers,
            quantisation_scale,
            is_classic: false,
        }
    }

    /// That of a recipe with `width` and `hidden`.
    pub fn classic(
        width: usize,
        hidden: usize,
        quantisation_scale: u32,
    ) -> Result<Architecture, Error> {
        let layers = classic::layers(width, hidden)?;
        Ok(Architecture {
            layers,
            quantisation_scale,
            is_classic: true,
        })
    }

    /// The classic net of these layers, unless they are not a classic net's.
    pub(crate) fn classic_of(layers: &[Layer]) -> Result<Architecture, Error> {
        let width = |index: usize| layers.get(index).map_or(0, Layer::width);
        let architecture = Architecture::classic(width(0), width(2), classic::CLASSIC_SCALE)?;
        if architecture.layers != layers {
            return Err(Error::new("the layers are not those of a classic net"));
        }
        Ok(architecture)
    }

    /// Whether it has the classic integers.
    pub fn is_classic(&self) -> bool {
        self.is_classic
    }

    /// Whether it has the layer `local`.
    pub fn is_local(&self) -> bool {
        self.layers.iter().any(Layer::is_local)
    }

    /// Checks that its layers suit features that have [places](crate::Features::has_places), or that have none.
    pub fn check_places(&self, has_places: bool) -> Result<(), Error> {
        if self.is_local() && !has_places {
            return Err(Error::new(
                "the layer `local` needs a region for each point, which only the term `lines` gives",
            ));
        }
        Ok(())
    }

    /// The operations and tensors. An error names the layer that does not fit.
    pub fn plan(&self, dimensions: Dimensions) -> Result<Plan, Error> {
        let Dimensions {
            rows,
            move_rows,
            stages,
            plies,
            max_score,
        } = dimensions;
        let is_count = |count: usize| (1..=MAX_COPIES).contains(&count);
        if !(1..=MAX_ROWS).contains(&rows)
            || move_rows > MAX_ROWS
            || !is_count(stages)
            || !is_count(plies)
            || max_score < 1
        {
            let sizes = format!(
                "{rows} rows, {move_rows} rows of moves, {stages} stages and {plies} plies"
            );
            return Err(Error::new(format!(
                "no net has {sizes}, with a best score of {max_score}"
            )));
        }
        if self.is_classic {
            layers::plan(&self.layers, 1, dimensions)
                .map(|plan| classic::adapt(plan, self.quantisation_scale))
        } else {
            layers::plan(&self.layers, self.quantisation_scale, dimensions)
        }
    }
}
