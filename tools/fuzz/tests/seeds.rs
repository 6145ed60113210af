//! The fuzz targets, without the fuzzer.

use evalsmith_fuzz::TARGETS;

/// A seed that is refused would leave the fuzzer at the first check.
#[test]
fn every_seed_is_accepted_and_survives_seeded_damage() {
    let mut random = evalsmith_engine::Random::new(1, 0);
    for target in TARGETS {
        for (number, seed) in (target.seeds)().into_iter().enumerate() {
            assert!((target.run)(&seed), "seed {number} of {}", target.name);
            for _ in 0..30 {
                let mut damaged = seed.clone();
                damaged[random.below(seed.len())] = seed[random.below(seed.len())];
                (target.run)(&damaged);
            }
        }
    }
}
