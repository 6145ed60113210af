//! The C code from features to a score and a policy. A net's is written out operation by operation.

use super::syntax::{array, define};
use evalsmith_engine::network::{
    ACTIVATION_BITS, Affine, By, Op, POLICY_SHIFT, Plan, SCORE_SHIFT, WEIGHT_BITS,
};
use evalsmith_engine::{Network, Tables};

pub(super) struct Scorer {
    pub(super) constants: String,
    pub(super) code: String,
    /// The length of the policy head's context, and the code of its logits.
    head: Option<(usize, String)>,
}

impl Scorer {
    /// Adds `evalsmith_logit`: by the policy head, or else by these weights for ordering.
    pub(super) fn add_policy(&mut self, ordering: Option<&Vec<i16>>) {
        let by_ordering = |weights| {
            (
                0,
                array("int16_t", "ordering", weights) + include_str!("ordering.h"),
            )
        };
        let policy = self.head.take().or_else(|| ordering.map(by_ordering));
        self.constants += &define("HAS_POLICY", u8::from(policy.is_some()));
        if let Some((_, code)) = &policy {
            self.code += &format!("\n{code}");
        }
        self.constants += &define("CONTEXT", policy.map_or(0, |(context, _)| context));
    }
}

pub(super) fn of_tables(tables: &Tables) -> Scorer {
    Scorer {
        constants: define("IS_NET", 0) + &define("STEPS", tables.steps),
        code: include_str!("tables.h").to_string(),
        head: None,
    }
}

pub(super) fn of_network(network: &Network) -> Scorer {
    let plan = network.plan();
    let mut writer = Writer {
        network,
        constants: String::new(),
        width: 0,
        embedded: 0,
        is_wide: false,
        head: None,
    };
    let mut output = String::new();
    let mut widest = 0;
    for &op in &plan.ops {
        for line in writer.operation(op) {
            output += &format!("    {line}\n");
        }
        writer.width = plan.width_after(op, writer.width);
        widest = widest.max(writer.width);
    }
    widest = widest.max(writer.head.as_ref().map_or(0, |head| head.0));

    let mut start = 0;
    let mut first = 0;
    let mut flush = String::new();
    let mut embedding = String::new();
    let mut pooled = Vec::new();
    for tensor in plan.embeddings() {
        let spec = &plan.tensors[tensor];
        let width = spec.width();
        let table = format!(
            "evalsmith_weights + {start} + (long){} * {}",
            copy(plan, spec.by),
            spec.size()
        );
        flush += &format!("    evalsmith_add_rows(sums, {first}, {table}, {width});\n");
        embedding +=
            &format!("    memcpy(out + {first}, {table} + (long)row * {width}, {width});\n");
        if plan.is_pooled(tensor) {
            pooled.push(format!("(i >= {first} && i < {})", first + width));
        }
        start += plan.size_of(spec);
        first += width;
    }
    let constants = [
        define("IS_NET", 1),
        define("WIDTH", first),
        define("WIDEST", widest),
        define("HAS_POOLING", u8::from(!pooled.is_empty())),
        writer.constants,
    ];
    let is_pooled = if pooled.is_empty() {
        "0".to_string()
    } else {
        pooled.join(" || ")
    };
    let code = include_str!("net.h")
        .replace("@LAYERS@", &network.layers().join(", "))
        .replace("@OUTPUT@\n", &output)
        .replace("@EMBEDDING@\n", &embedding)
        .replace("@IS_POOLED@", &is_pooled)
        .replace("@FLUSH@\n", &flush);
    Scorer {
        constants: constants.concat(),
        code: [include_str!("kernels.h"), &code].join("\n"),
        head: writer.head,
    }
}

fn kernel(name: &str, arguments: &str) -> String {
    format!("EVALSMITH_KERNEL(evalsmith_{name}, ({arguments}));")
}

/// An expression for the number of a tensor's copy.
fn copy(plan: &Plan, by: By) -> String {
    match by {
        By::Shared => "0".to_string(),
        By::Phase(phases) => format!("(stage * {phases} / {})", plan.dimensions.stages),
        By::Stage => "stage".to_string(),
        By::Ply => format!("evalsmith_clamp(ply, 0, {})", plan.dimensions.plies - 1),
    }
}

struct Writer<'a> {
    network: &'a Network,
    constants: String,
    /// The length of the vector so far.
    width: usize,
    /// How much of the accumulator has been read.
    embedded: usize,
    /// Whether the vector is in `wide`, as a classic net's hidden units are.
    is_wide: bool,
    /// The length of the policy head's context, and the code of its logits.
    head: Option<(usize, String)>,
}

impl Writer<'_> {
    /// Adds a tensor to the constants, and returns an expression for its copy that applies.
    fn tensor(&mut self, tensor: usize) -> String {
        self.rearranged(tensor, |place| place)
    }

    /// The same, where `source` gives each number's place in the model.
    fn rearranged(&mut self, tensor: usize, source: impl Fn(usize) -> usize) -> String {
        let plan = self.network.plan();
        let spec = &plan.tensors[tensor];
        let numbers = &self.network.tensors()[tensor];
        let numbers = (0..plan.size_of(spec)).map(|place| numbers.get(source(place)));
        self.constants += &array(&format!("int{}_t", spec.bits), &spec.name, numbers);
        match spec.by {
            By::Shared => format!("evalsmith_{}", spec.name),
            by => format!(
                "(evalsmith_{} + {} * {})",
                spec.name,
                copy(plan, by),
                spec.size()
            ),
        }
    }

    /// The number of units, and the statement that puts their sums into `wide`.
    fn affine(&mut self, affine: Affine) -> (usize, String) {
        let units = self.network.plan().tensors[affine.bias].width();
        let by_pairs = |place: usize| {
            let first_of_pair = place / (2 * units) * 2 * units;
            first_of_pair + place % 2 * units + place / 2 % units
        };
        let weights = self.rearranged(affine.weights, by_pairs);
        let bias = self.tensor(affine.bias);
        let inputs = self.width;
        (
            units,
            kernel(
                "dense",
                &format!("wide, x, {inputs}, {units}, {weights}, {bias}"),
            ),
        )
    }

    fn operation(&mut self, op: Op) -> Vec<String> {
        let before = self.width;
        let after = self.network.plan().width_after(op, self.width);
        let each = |statement: String| format!("for (int i = 0; i < {after}; i++) {statement};");
        let statement = match op {
            Op::Embed { bias, shift, .. } => {
                let bias = self.tensor(bias);
                let first = self.embedded;
                let length = after - before;
                self.embedded += length;
                kernel(
                    "embed",
                    &format!("x + {before}, accumulator + {first}, {bias}, {length}, {shift}"),
                )
            }
            Op::Districts {
                embeddings,
                threshold,
                shift,
            } => {
                let length = after - before;
                let first = self.embedded;
                self.constants += &define("DISTRICT_LANES", length);
                self.constants += &define(
                    "FIRST_DISTRICT_LANE",
                    self.network.plan().first_lane(embeddings),
                );
                self.constants += &define("DISTRICT_THRESHOLD", threshold);
                self.constants +=
                    &format!("static const int16_t evalsmith_no_bias[{length}] = {{0}};\n");
                kernel(
                    "embed",
                    &format!(
                        "x + {before}, accumulator + {first}, evalsmith_no_bias, {length}, {shift}"
                    ),
                )
            }
            Op::Clamp { low, high } if self.is_wide => {
                each(format!("wide[i] = evalsmith_clamp(wide[i], {low}, {high})"))
            }
            Op::Clamp { low, high } => {
                let high = high.min(i16::MAX.into());
                kernel("limit", &format!("x, {after}, {low}, {high}"))
            }
            Op::Scale { factors } => {
                let factors = self.tensor(factors);
                kernel("multiply", &format!("x, {factors}, {after}, {WEIGHT_BITS}"))
            }
            Op::Product { offset } => kernel(
                "multiply",
                &format!("x, x + {offset}, {after}, {ACTIVATION_BITS}"),
            ),
            Op::Dense(affine) => {
                let (_, sums) = self.affine(affine);
                let shift = affine.shift;
                self.is_wide = affine.limit > i16::MAX.into();
                let shifted = if self.is_wide {
                    each(format!("wide[i] >>= {shift}"))
                } else {
                    kernel("narrow", &format!("x, wide, {after}, 0, {shift}"))
                };
                return vec![sums, shifted];
            }
            Op::Dot { weights } if self.is_wide => each(format!(
                "total += (int64_t)wide[i] * {}[i]",
                self.tensor(weights)
            )),
            Op::Dot { weights } => {
                let weights = self.tensor(weights);
                format!(
                    "total += {}",
                    kernel("dot", &format!("x, {weights}, {after}"))
                )
            }
            Op::Policy {
                context,
                embeddings,
                bias,
                local,
            } => {
                let (units, sums) = self.affine(context);
                let plan = self.network.plan();
                if let Some(local) = local {
                    self.constants +=
                        &define("POINT_LANES", plan.tensors[local.embeddings].width());
                    self.constants +=
                        &define("FIRST_POINT_LANE", plan.first_lane(local.embeddings));
                    self.constants += &define("POINT_SHIFT", local.shift);
                }
                let logit = include_str!("head.h")
                    .replace("@EMBEDDINGS@", &self.tensor(embeddings))
                    .replace("@BIAS@", &self.tensor(bias))
                    .replace("@WIDTH@", &plan.tensors[embeddings].width().to_string())
                    .replace("@SHIFT@", &POLICY_SHIFT.to_string());
                self.head = Some((units, logit));
                let narrowed = kernel(
                    "narrow",
                    &format!("context, wide, {units}, 0, {}", context.shift),
                );
                return vec![
                    "if (context) {".to_string(),
                    format!("    {sums}"),
                    format!("    {narrowed}"),
                    "    return 0;".to_string(),
                    "}".to_string(),
                ];
            }
            Op::Score { bias, factor } => format!(
                "return (total * {factor} >> {SCORE_SHIFT}) + *{};",
                self.tensor(bias)
            ),
        };
        vec![statement]
    }
}
