//! Times each kernel on each instruction set of this machine: `cargo bench --package evalsmith-engine`.

use evalsmith_engine::amazons::{self, Amazons};
use evalsmith_engine::reversi::{self, Reversi};
use evalsmith_engine::*;
use std::hint::black_box;
use std::process::Command;
use std::time::Instant;

/// Prints the least time of several runs, for each of the things that `work` counts.
fn time(what: &str, mut work: impl FnMut() -> u64) {
    let mut once = |_| {
        let started = Instant::now();
        let count = work();
        started.elapsed().as_secs_f64() * 1e9 / count as f64
    };
    println!(
        "  {what:<32}{:>8.1} ns",
        (0..7).map(&mut once).fold(f64::MAX, f64::min)
    );
}

fn random_positions<G: Game>(game: &G) -> Vec<G::Position> {
    let mut random = Random::new(1, 0);
    let mut next =
        |position: &G::Position| game.play(position, *random.pick(&game.legal_moves(position))?);
    let play = |_| {
        std::iter::successors(Some(game.start()), &mut next)
            .take(50)
            .collect::<Vec<_>>()
    };
    (0..100).flat_map(play).collect()
}

fn evaluations<G: Game>(what: &str, game: &G, weights: &Weights) -> Result<(), Error> {
    let evaluator = game.evaluator(weights)?;
    let positions = random_positions(game);
    time(what, || {
        black_box(
            positions
                .iter()
                .map(|position| evaluator.evaluate(position))
                .sum::<f32>(),
        );
        positions.len() as u64
    });
    Ok(())
}

/// With as many features as the shipped net, but few rows, so that the time is not that of the memory.
fn random_net() -> Result<Weights, Error> {
    let patterns = [
        "a1 b1 c1", "a1 b1 b2", "b1 c1 d1", "b2 c2 d2", "b1 c2 d3", "c1 c2 c3", "d1 d2 d3",
        "c3 d3 e3",
    ];
    let shape = Shape::new(&patterns, &["parity", "mobility"], 1);
    let mut random = Random::new(2, 0);
    let architecture = network::Architecture::classic(64, 32, 32)?;
    let dimensions = network::Dimensions::classic(Reversi.features(&shape)?.rows(), 1);
    let plan = architecture.plan(dimensions)?;
    let tensors = plan.tensors.iter().filter_map(|spec| {
        let numbers = (0..plan.size_of(spec)).map(|_| Some(random.below(9) as i32 - 4));
        network::Numbers::collect(spec.bits, numbers)
    });
    let network = Network::new(architecture, dimensions, tensors.collect())?;
    Ok(Weights::new(shape, Values::Net(network)))
}

fn measure() -> Result<(), Error> {
    println!("{}", instruction_set()?);
    let mut searcher = Reversi.searcher(
        &Reversi.evaluator(&reversi::hand_weights())?,
        &SearchOptions::default(),
    )?;
    let mut endgames = random_positions(&Reversi);
    endgames.retain(|position| Reversi.ply(position) == 48);
    time("Reversi, a node of the solver", || {
        searcher.forget();
        endgames
            .iter()
            .map(|position| searcher.search(position, &Limits::default()).nodes)
            .sum()
    });
    evaluations("Reversi, a value of a net", &Reversi, &random_net()?)?;
    evaluations(
        "Amazons 8x8, a value",
        &Amazons::new(8)?,
        &amazons::hand_weights(),
    )?;
    evaluations(
        "Amazons 10x10, a value",
        &Amazons::new(10)?,
        &amazons::hand_weights(),
    )
}

/// The instruction set is chosen once, so each gets a process of its own.
fn main() -> Result<(), Box<dyn std::error::Error>> {
    if std::env::var_os("EVALSMITH_CPU").is_some() {
        return Ok(measure()?);
    }
    for cpu in ["portable", "avx2", "avx512", "neon"] {
        let output = Command::new(std::env::current_exe()?)
            .env("EVALSMITH_CPU", cpu)
            .output()?;
        if output.stdout.is_empty() {
            println!("{cpu}: not on this machine");
        }
        print!("{}", String::from_utf8(output.stdout)?);
    }
    Ok(())
}
