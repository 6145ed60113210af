//! The C code from features to a score. A net's is written out operation by operation.

use super::syntax::{array, define};
use evalsmith_engine::network::{ACTIVATION_BITS, Affine, By, Op, Plan, SCORE_SHIFT, WEIGHT_BITS};
use evalsmith_engine::{Network, Tables};

pub(super) struct Scorer {
    pub(super) constants: String,
    pub(super) code: String,
}

pub(super) fn of_tables(tables: &Tables) -> Scorer {
    Scorer {
        constants: define("STEPS", tables.steps),
        code: include_str!("tables.h").to_string(),
    }
}

pub(super) fn of_network(network: &Network) -> Scorer {
    let plan = network.plan();
    let mut writer = Writer {
        network,
        constants: String::new(),
        width: 0,
        embedded: 0,
    };
    let mut output = String::new();
    let mut widest = 0;
    for &op in &plan.ops {
        output.extend(
            writer
                .operation(op)
                .lines()
                .map(|line| format!("    {line}\n")),
        );
        writer.width = plan.width_after(op, writer.width);
        widest = widest.max(writer.width);
    }
    let mut start = 0;
    let mut add = String::new();
    let mut end_region = String::new();
    let mut first = 0;
    for tensor in plan.embeddings() {
        let spec = &plan.tensors[tensor];
        let width = spec.width();
        let row = format!("(long){} * EVALSMITH_ROWS + row", copy(plan, spec.by));
        add += &format!("    embedding = evalsmith_weights + {start} + ({row}) * {width};\n");
        add += &format!(
            "    for (int i = 0; i < {width}; i++) sums->sum[{first} + i] += embedding[i] * value;\n"
        );
        if plan.is_pooled(tensor) {
            let pool = "sums->pooled[i] += evalsmith_pool(sums->sum[i]), sums->sum[i] = 0";
            end_region += &format!(
                "    for (int i = {first}; i < {}; i++) {pool};\n",
                first + width
            );
        }
        start += plan.size_of(spec);
        first += width;
    }
    let code = include_str!("net.h").replace("@LAYERS@", &network.layers().join(", "));
    let constants = define("WIDTH", first) + &define("WIDEST", widest) + &writer.constants;
    let code = code.replace("@ADD@\n", &add).replace("@OUTPUT@\n", &output);
    let code = match end_region.as_str() {
        "" => code
            .replace("@POOLED@", "")
            .replace("@END_REGION@", "    (void)sums;"),
        loops => code
            .replace("@POOLED@", ", pooled[EVALSMITH_WIDTH]")
            .replace("@END_REGION@\n", loops),
    };
    Scorer { constants, code }
}

/// An expression for the number of a tensor's copy.
fn copy(plan: &Plan, by: By) -> String {
    match by {
        By::Shared => "0".to_string(),
        By::Phase(phases) => format!("(sums->stage * {phases} / {})", plan.dimensions.stages),
        By::Stage => "sums->stage".to_string(),
        By::Ply => format!(
            "evalsmith_clamp(sums->ply, 0, {})",
            plan.dimensions.plies - 1
        ),
    }
}

struct Writer<'a> {
    network: &'a Network,
    constants: String,
    /// The length of the vector so far.
    width: usize,
    /// How much of the accumulator has been read.
    embedded: usize,
}

impl Writer<'_> {
    /// Adds a tensor to the constants, and returns an expression for its copy that applies.
    fn tensor(&mut self, tensor: usize) -> String {
        let plan = self.network.plan();
        let spec = &plan.tensors[tensor];
        self.constants += &array(
            &format!("int{}_t", spec.bits),
            &spec.name,
            self.network.tensors()[tensor].iter(),
        );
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

    fn operation(&mut self, op: Op) -> String {
        let before = self.width;
        let after = self.network.plan().width_after(op, self.width);
        let each = |count: usize, statement: String| {
            format!("for (int i = 0; i < {count}; i++) {statement};")
        };
        match op {
            Op::Embed {
                bias,
                shift,
                pooled,
                ..
            } => {
                let sum = format!("sums->sum[{} + i]", self.embedded);
                let sum = if pooled {
                    format!(
                        "sums->pooled[{} + i] + evalsmith_pool({sum})",
                        self.embedded
                    )
                } else {
                    sum
                };
                self.embedded += after - before;
                each(
                    after - before,
                    format!(
                        "x[{before} + i] = evalsmith_embed({sum}, {}[i], {shift})",
                        self.tensor(bias)
                    ),
                )
            }
            Op::Clamp { low, high } => each(
                after,
                format!("x[i] = evalsmith_clamp(x[i], {low}, {high})"),
            ),
            Op::Scale { factors } => each(
                after,
                format!(
                    "x[i] = evalsmith_multiply(x[i], {}[i], {WEIGHT_BITS})",
                    self.tensor(factors)
                ),
            ),
            Op::Product { offset } => each(
                after,
                format!("x[i] = evalsmith_multiply(x[i], x[i + {offset}], {ACTIVATION_BITS})"),
            ),
            Op::Dense(Affine {
                weights,
                bias,
                shift,
                limit,
            }) => {
                let weights = self.tensor(weights);
                let bias = self.tensor(bias);
                format!(
                    "evalsmith_dense(x, {before}, {after}, {weights}, {bias}, {shift}, {limit});"
                )
            }
            Op::Dot { weights } => each(
                after,
                format!("total += (int64_t)x[i] * {}[i]", self.tensor(weights)),
            ),
            Op::Policy { .. } => "/* The policy head plays no part in the score. */".to_string(),
            Op::Score { bias, factor } => {
                format!(
                    "return (total * {factor} >> {SCORE_SHIFT}) + *{};",
                    self.tensor(bias)
                )
            }
        }
    }
}
