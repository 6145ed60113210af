//! The kinds of layer. To add one, give it a line in `KINDS` and a function that says what it is made of.

use super::kernel::{GROUP, LANES};
use super::plan::{
    ACTIVATION_BITS, Affine, By, Dimensions, Initial, Local, MAX_UNITS, MAX_WIDTH, Op,
    POLICY_SHIFT, Plan, TensorSpec, WEIGHT_BITS,
};
use crate::Error;
use std::fmt;

/// 1 in the vector.
const ONE: i32 = 1 << ACTIVATION_BITS;
const WEIGHT_SCALE: f32 = (1 << WEIGHT_BITS) as f32;
/// Scores and logits are in 128ths.
const OUTPUT_SCALE: f32 = 128.0;
const MAX_LAYERS: usize = 32;
/// The longest embedding of one layer.
pub(super) const MAX_EMBEDDING: usize = 256;
/// That of `local`, which has to leave room in a policy head's context.
const MAX_LOCAL: usize = MAX_UNITS - GROUP;
/// A sum over all points is large, so `local` divides it by this.
const LOCAL_DIVISOR: u32 = 8;
/// The finest quantisation scale of a net with the layer `local`.
pub const FINEST_LOCAL_SCALE: u32 = ONE as u32 / LOCAL_DIVISOR;
/// What a district's sum must have to count. Embeddings learn their own size, so this need not be fitted.
const DISTRICT_THRESHOLD: u32 = 2;

struct Kind {
    name: &'static str,
    /// If it takes a width: what that is a multiple of, and the largest.
    widths: Option<(usize, usize)>,
    /// If it has weights: how they are shared unless the recipe says otherwise.
    by: Option<By>,
    define: fn(&mut Builder, &Layer) -> Result<(), Error>,
}

const KINDS: [Kind; 13] = [
    Kind {
        name: "embeddings",
        widths: Some((GROUP, MAX_EMBEDDING)),
        by: Some(By::Shared),
        define: embeddings,
    },
    Kind {
        name: "pooled",
        widths: Some((GROUP, MAX_EMBEDDING)),
        by: Some(By::Shared),
        define: embeddings,
    },
    Kind {
        name: "local",
        widths: Some((GROUP, MAX_LOCAL)),
        by: Some(By::Shared),
        define: local,
    },
    Kind {
        name: "districts",
        widths: None,
        by: None,
        define: districts,
    },
    Kind {
        name: "multiplier",
        widths: None,
        by: Some(By::Ply),
        define: multiplier,
    },
    Kind {
        name: "relu",
        widths: None,
        by: None,
        define: relu,
    },
    Kind {
        name: "clipped",
        widths: None,
        by: None,
        define: clipped,
    },
    Kind {
        name: "squared",
        widths: None,
        by: None,
        define: squared,
    },
    Kind {
        name: "paired",
        widths: None,
        by: None,
        define: paired,
    },
    Kind {
        name: "dense",
        widths: Some((LANES, MAX_UNITS)),
        by: Some(By::Stage),
        define: dense,
    },
    Kind {
        name: "skip",
        widths: None,
        by: Some(By::Stage),
        define: skip,
    },
    Kind {
        name: "policy",
        widths: Some((LANES, MAX_UNITS)),
        by: Some(By::Stage),
        define: policy,
    },
    Kind {
        name: "value",
        widths: None,
        by: Some(By::Stage),
        define: value,
    },
];

/// Appends the sum of the features' embeddings, and a bias for each stage. `pooled` has a ReLU in each region first.
fn embeddings(net: &mut Builder, layer: &Layer) -> Result<(), Error> {
    summed(net, layer, 1)
}

/// As `pooled`, where each point is a region. A policy head that follows also sees the point of each move.
fn local(net: &mut Builder, layer: &Layer) -> Result<(), Error> {
    if net.local.is_some() {
        return Err(Error::new("a net has at most one such layer"));
    }
    if net.quantisation_scale > FINEST_LOCAL_SCALE {
        return Err(Error::new(format!(
            "it takes a quantisation scale of at most {FINEST_LOCAL_SCALE}"
        )));
    }
    net.local = Some(net.plan.tensors.len());
    summed(net, layer, LOCAL_DIVISOR)
}

/// Appends how much of `local` is gathered in one part of the board.
fn districts(net: &mut Builder, _: &Layer) -> Result<(), Error> {
    let Some(embeddings) = net.local.filter(|_| net.plan.districts().is_none()) else {
        return Err(Error::new("it comes once, after `local`"));
    };
    net.check_room(net.plan.tensors[embeddings].width())?;
    net.push(Op::Districts {
        embeddings,
        threshold: (DISTRICT_THRESHOLD * net.quantisation_scale) as i32,
        shift: ACTIVATION_BITS - (LOCAL_DIVISOR * net.quantisation_scale).ilog2(),
    })
}

fn summed(net: &mut Builder, layer: &Layer, divisor: u32) -> Result<(), Error> {
    let Dimensions { rows, stages, .. } = net.plan.dimensions;
    if net.plan.districts().is_some() {
        return Err(Error::new("it must come before `districts`"));
    }
    match layer.by {
        By::Phase(phases) if phases > stages => {
            return Err(Error::new(format!(
                "there are more phases than stages, of which the recipe has {stages}"
            )));
        }
        By::Stage | By::Ply => return Err(Error::new("embeddings are `shared`, or `in N phases`")),
        By::Shared | By::Phase(_) => {}
    }
    net.check_room(layer.width)?;
    let scale = net.quantisation_scale;
    let embeddings = net.tensor(
        "weights",
        layer.by,
        &[rows, layer.width],
        8,
        scale as f32,
        Initial::Sparse,
    );
    let bias = net.tensor(
        "bias",
        By::Stage,
        &[layer.width],
        16,
        (divisor * scale) as f32,
        Initial::Constant(0.1),
    );
    net.push(Op::Embed {
        embeddings,
        bias,
        shift: ACTIVATION_BITS - (divisor * scale).ilog2(),
        pooled: layer.name() != "embeddings",
    })
}

/// Multiplies each number by a weight of its own.
fn multiplier(net: &mut Builder, layer: &Layer) -> Result<(), Error> {
    let factors = net.tensor(
        "weights",
        layer.by,
        &[net.width],
        16,
        WEIGHT_SCALE,
        Initial::Constant(1.0),
    );
    net.push(Op::Scale { factors })
}

fn relu(net: &mut Builder, _: &Layer) -> Result<(), Error> {
    net.push(Op::Clamp {
        low: 0,
        high: i32::MAX,
    })
}

/// Clipped ReLU: from 0 to 1.
fn clipped(net: &mut Builder, _: &Layer) -> Result<(), Error> {
    // A unit that starts at either end would learn nothing.
    net.start_last_bias_at(0.5);
    net.push(Op::Clamp { low: 0, high: ONE })
}

/// Squared clipped ReLU, or SCReLU.
fn squared(net: &mut Builder, layer: &Layer) -> Result<(), Error> {
    clipped(net, layer)?;
    net.push(Op::Product { offset: 0 })
}

/// Pairwise multiplication: the clipped first half times the clipped second half.
fn paired(net: &mut Builder, layer: &Layer) -> Result<(), Error> {
    if !net.width.is_multiple_of(2 * LANES) {
        return Err(Error::new(format!(
            "its input is {} wide, and must be a multiple of {}",
            net.width,
            2 * LANES
        )));
    }
    clipped(net, layer)?;
    net.push(Op::Product {
        offset: net.width / 2,
    })
}

fn dense(net: &mut Builder, layer: &Layer) -> Result<(), Error> {
    let affine = net.affine(layer);
    net.push(Op::Dense(affine))
}

/// Adds a weighted sum of the vector to the output, past the layers that follow.
fn skip(net: &mut Builder, layer: &Layer) -> Result<(), Error> {
    // Half the units speak for the mover and half against.
    let initial = Initial::Alternating(1.0 / (net.width as f32).sqrt());
    let weights = net.tensor("weights", layer.by, &[net.width], 16, WEIGHT_SCALE, initial);
    net.push(Op::Dot { weights })
}

/// The policy head. The position gives a context, and a move's logit is its dot product with the move's embeddings.
fn policy(net: &mut Builder, layer: &Layer) -> Result<(), Error> {
    let rows = net.plan.dimensions.move_rows;
    if rows == 0 {
        return Err(Error::new(
            "this game has no features of moves, which a policy head needs",
        ));
    }
    if net.plan.has_policy() {
        return Err(Error::new("a net has at most one policy head"));
    }
    let units = layer.width + net.local.map_or(0, |local| net.plan.tensors[local].width());
    if units > MAX_UNITS {
        return Err(Error::new(format!(
            "with `local`, it is more than {MAX_UNITS} wide"
        )));
    }
    let context = net.affine(&Layer {
        width: units,
        ..*layer
    });
    let local = net.local.map(|embeddings| Local {
        embeddings,
        shift: POLICY_SHIFT + net.quantisation_scale.ilog2() - WEIGHT_BITS,
    });
    let embeddings = net.tensor(
        "moves",
        By::Shared,
        &[rows, layer.width],
        16,
        WEIGHT_SCALE,
        Initial::Sparse,
    );
    let bias = net.tensor(
        "move_bias",
        By::Shared,
        &[rows],
        16,
        OUTPUT_SCALE,
        Initial::Sparse,
    );
    net.push(Op::Policy {
        context,
        embeddings,
        bias,
        local,
    })
}

/// The value head: a weighted sum of the vector, and the skips.
fn value(net: &mut Builder, layer: &Layer) -> Result<(), Error> {
    skip(net, layer)?;
    let dimensions = net.plan.dimensions;
    let bias = net.tensor(
        "bias",
        layer.by,
        &[],
        32,
        dimensions.score_unit() * OUTPUT_SCALE,
        Initial::Constant(0.0),
    );
    // The total has 21 bits after the point, and 1 stands for 32 * max_score in 128ths: hence a shift of 16.
    net.push(Op::Score {
        bias,
        factor: dimensions.max_score,
    })
}

/// A layer as a recipe spells it: its kind, any width, and any of `shared`, `by stage`, `by ply` and `in N phases`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layer {
    /// Its place in `KINDS`.
    kind: usize,
    width: usize,
    by: By,
}

impl Layer {
    /// Reads a list of layers. An error names the layer.
    pub fn parse_all<T: AsRef<str>>(texts: &[T]) -> Result<Vec<Layer>, Error> {
        let parse = |(index, text): (usize, &T)| {
            Layer::parse(text.as_ref()).map_err(|error| error.context(place(index, text.as_ref())))
        };
        texts.iter().enumerate().map(parse).collect()
    }

    fn parse(text: &str) -> Result<Layer, Error> {
        let mut words = text.split_whitespace();
        let name = words.next().unwrap_or_default();
        let Some(index) = KINDS.iter().position(|kind| kind.name == name) else {
            let names: Vec<&str> = KINDS.iter().map(|kind| kind.name).collect();
            return Err(Error::new(format!(
                "there is no such kind of layer; there are {}",
                names.join(", ")
            )));
        };
        let kind = &KINDS[index];
        let mut width = 0;
        if let Some((multiple, largest)) = kind.widths {
            width = words.next().and_then(|word| word.parse().ok()).unwrap_or(0);
            if width == 0 || width % multiple != 0 || width > largest {
                return Err(Error::new(format!(
                    "{name} takes a width that is a multiple of {multiple}, up to {largest}"
                )));
            }
        }
        let rest: Vec<&str> = words.collect();
        let is_embeddings = kind.by == Some(By::Shared);
        let by = match (kind.by, &rest[..]) {
            (by, &[]) => Some(by.unwrap_or(By::Shared)),
            (None, _) => return Err(Error::new(format!("{name} takes nothing after its name"))),
            (_, &["shared"]) => Some(By::Shared),
            (_, &["by", "stage"]) => Some(By::Stage),
            (_, &["by", "ply"]) => Some(By::Ply),
            (_, &["in", count, "phases" | "phase"]) if is_embeddings => match count.parse() {
                Ok(0) | Err(_) => None,
                Ok(1) => Some(By::Shared),
                Ok(phases) => Some(By::Phase(phases)),
            },
            _ => None,
        };
        let ways = if is_embeddings {
            "`shared` or `in N phases`"
        } else {
            "`shared`, `by stage` or `by ply`"
        };
        let by = by.ok_or_else(|| {
            Error::new(format!(
                "found {:?} where {} may stand",
                rest.join(" "),
                ways
            ))
        })?;
        Ok(Layer {
            kind: index,
            width,
            by,
        })
    }

    pub(super) fn width(&self) -> usize {
        self.width
    }

    /// Whether it needs features in which [each point is a region](crate::Features::has_places).
    pub fn is_local(&self) -> bool {
        self.name() == "local"
    }

    fn name(&self) -> &'static str {
        KINDS[self.kind].name
    }
}

impl fmt::Display for Layer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())?;
        if self.width > 0 {
            write!(f, " {}", self.width)?;
        }
        match self.by {
            _ if KINDS[self.kind].by.is_none() => Ok(()),
            By::Shared => f.write_str(" shared"),
            By::Phase(phases) => write!(f, " in {phases} phases"),
            By::Stage => f.write_str(" by stage"),
            By::Ply => f.write_str(" by ply"),
        }
    }
}

fn place(index: usize, text: &str) -> String {
    format!("layer {} ({:?})", index + 1, text)
}

/// The operations and tensors of these layers. `quantisation_scale` is that of the embeddings.
pub(super) fn plan(
    layers: &[Layer],
    quantisation_scale: u32,
    dimensions: Dimensions,
) -> Result<Plan, Error> {
    if layers.is_empty() || layers.len() > MAX_LAYERS {
        return Err(Error::new(format!(
            "there are {} layers; a net has 2 to {}",
            layers.len(),
            MAX_LAYERS
        )));
    }
    if !quantisation_scale.is_power_of_two() || quantisation_scale > ONE as u32 {
        let cause = format!(
            "the quantisation scale is {quantisation_scale}; with layers it must be a power of two"
        );
        return Err(Error::new(format!("{cause} up to {ONE}")));
    }
    let plan = Plan {
        ops: Vec::new(),
        tensors: Vec::new(),
        dimensions,
    };
    let mut net = Builder {
        plan,
        quantisation_scale,
        width: 0,
        local: None,
        prefix: String::new(),
    };
    for (index, layer) in layers.iter().enumerate() {
        net.prefix = format!("{}{}", layer.name(), index + 1);
        let is_last = index + 1 == layers.len();
        let defined = match layer.name() {
            name if index == 0 && !["embeddings", "pooled", "local"].contains(&name) => Err(
                Error::new("a net begins with `embeddings`, `pooled` or `local`"),
            ),
            name if is_last != (name == "value") => {
                Err(Error::new("a net ends with `value`, and has only one"))
            }
            _ => (KINDS[layer.kind].define)(&mut net, layer),
        };
        defined.map_err(|error| error.context(place(index, &layer.to_string())))?;
    }
    Ok(net.plan)
}

/// A plan in the making.
struct Builder {
    plan: Plan,
    quantisation_scale: u32,
    /// The length of the vector so far.
    width: usize,
    /// The embeddings of the layer `local`.
    local: Option<usize>,
    /// The start of the names of this layer's tensors.
    prefix: String,
}

impl Builder {
    fn tensor(
        &mut self,
        part: &str,
        by: By,
        shape: &[usize],
        bits: u32,
        scale: f32,
        initial: Initial,
    ) -> usize {
        let name = format!("{}_{}", self.prefix, part);
        self.plan.tensors.push(TensorSpec {
            name,
            by,
            shape: shape.to_vec(),
            bits,
            scale,
            initial,
        });
        self.plan.tensors.len() - 1
    }

    /// Checks that the accumulator and the vector can both grow by so much.
    fn check_room(&self, width: usize) -> Result<(), Error> {
        let widths = self
            .plan
            .embeddings()
            .map(|tensor| self.plan.tensors[tensor].width());
        if widths.sum::<usize>().max(self.width) + width > MAX_WIDTH {
            return Err(Error::new(format!(
                "with the layers before it, it is more than {MAX_WIDTH} wide"
            )));
        }
        Ok(())
    }

    fn affine(&mut self, layer: &Layer) -> Affine {
        // LeCun's uniform start, which keeps the variance from layer to layer.
        let initial = Initial::Uniform((3.0 / self.width as f32).sqrt());
        let weights = self.tensor(
            "weights",
            layer.by,
            &[self.width, layer.width],
            16,
            WEIGHT_SCALE,
            initial,
        );
        let bias = self.tensor(
            "bias",
            layer.by,
            &[layer.width],
            32,
            WEIGHT_SCALE * ONE as f32,
            Initial::Constant(0.2),
        );
        Affine {
            weights,
            bias,
            shift: WEIGHT_BITS,
            limit: i16::MAX.into(),
        }
    }

    fn start_last_bias_at(&mut self, start: f32) {
        let bias = |op: &Op| match *op {
            Op::Embed { bias, .. } | Op::Dense(Affine { bias, .. }) => Some(bias),
            _ => None,
        };
        if let Some(bias) = self.plan.ops.iter().rev().find_map(bias) {
            self.plan.tensors[bias].initial = Initial::Constant(start);
        }
    }

    fn push(&mut self, op: Op) -> Result<(), Error> {
        self.width = self.plan.width_after(op, self.width);
        self.plan.ops.push(op);
        Ok(())
    }
}
