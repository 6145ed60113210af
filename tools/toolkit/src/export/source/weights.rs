//! The bulk of a model as one list: the weights of tables, or a net's embeddings.

use evalsmith_engine::{Network, Tables};

pub(crate) struct Bulk {
    pub(crate) numbers: Vec<i16>,
    /// The bytes of each.
    pub(crate) width: usize,
    /// A number is like the one so many places before it.
    pub(crate) stride: usize,
}

impl Bulk {
    /// `order` has the model's row for each of the code's.
    pub(crate) fn of_tables(tables: &Tables, order: &[usize]) -> Bulk {
        let numbers = tables
            .stages
            .iter()
            .flat_map(|stage| order.iter().map(|&row| stage[row]))
            .collect();
        Bulk {
            numbers,
            width: 2,
            stride: order.len(),
        }
    }

    pub(crate) fn of_network(network: &Network, order: &[usize]) -> Bulk {
        let plan = network.plan();
        let mut numbers = Vec::new();
        for tensor in plan.embeddings() {
            let spec = &plan.tensors[tensor];
            let embeddings = &network.tensors()[tensor];
            let width = spec.width();
            for start in (0..plan.size_of(spec)).step_by(spec.size()) {
                let places = order
                    .iter()
                    .flat_map(|&row| start + row * width..start + (row + 1) * width);
                numbers.extend(places.map(|place| embeddings.get(place) as i16));
            }
        }
        Bulk {
            stride: numbers.len(),
            numbers,
            width: 1,
        }
    }

    /// Each number less the one `stride` before it.
    pub(super) fn changes(&self) -> impl Iterator<Item = i32> {
        let earlier = std::iter::repeat_n(&0, self.stride).chain(&self.numbers);
        self.numbers
            .iter()
            .zip(earlier)
            .map(|(&number, &before)| i32::from(number) - i32::from(before))
    }
}
