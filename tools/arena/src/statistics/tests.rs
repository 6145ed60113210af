use super::pentanomial::{Elo, expected_score};
use super::*;
use evalsmith_engine::Random;

/// The cases of fastchess's own tests of its pentanomial Elo, which it checks to 1%.
#[test]
fn elo_and_its_interval_are_those_of_fastchess() {
    for (counts, elo, error) in [
        ([34, 54, 63, 64, 75], 55.58, 27.65),
        ([332, 433, 498, 333, 334], -8.64, 10.33),
        ([7895, 8757, 5685, 568, 9999], -21.04, 2.95),
    ] {
        let ours = Pentanomial(counts).elo();
        assert!((ours.estimate - elo).abs() < 0.005, "{counts:?}: {ours:?}");
        assert!(
            ((ours.high - ours.low) / 2.0 / error - 1.0).abs() < 0.01,
            "{counts:?}: {ours:?}"
        );
    }
}

/// The cases of fastchess's own tests of its logistic pentanomial SPRT.
#[test]
fn the_llr_is_that_of_fastchess() {
    for (counts, hypotheses, llr) in [
        ([223, 9863, 21279, 10037, 246], "0.5,2.5", -3.07),
        ([871, 26175, 55983, 26678, 821], "0,2", -4.98),
    ] {
        let ours = hypotheses.parse::<Sprt>().unwrap().llr(Pentanomial(counts));
        assert!((ours - llr).abs() < 0.005, "{counts:?}: {ours}");
    }
    assert!((Sprt::bound() - 2.944).abs() < 0.001);
}

/// From Fishtest's `LLR_logistic`, at the sizes that our users play.
#[test]
fn the_llr_of_a_short_match_is_that_of_fishtest() {
    for (counts, hypotheses, llr) in [
        ([10, 3, 45, 5, 37], "0,20", 3.0013),
        ([120, 9, 260, 14, 97], "-10,50", -18.7355),
        ([4, 0, 9, 0, 12], "0,50", 1.4207),
        ([0, 0, 0, 0, 20], "0,20", 1.1183),
    ] {
        let ours = hypotheses.parse::<Sprt>().unwrap().llr(Pentanomial(counts));
        assert!((ours - llr).abs() < 0.002, "{counts:?}: {ours}");
    }
}

/// The normal approximation of fastchess and Fishtest gives these an interval of no width.
#[test]
fn a_few_equal_results_are_no_certainty() {
    let level = Pentanomial([0, 0, 3, 0, 0]).elo();
    assert!(level.low < -50.0, "{level:?}");
    assert!(level.high > 50.0, "{level:?}");
    assert!(Pentanomial([0, 0, 0, 0, 3]).elo().low < 50.0);
}

/// A pair's result, where the opening favours one colour and a tenth of the games are drawn.
fn simulate(elo: f64, random: &mut Random) -> usize {
    let edge = 0.4 * (random.unit() - 0.5);
    let mut game = |score: f64| match random.unit() {
        draw if draw < score - 0.05 => 2,
        draw => usize::from(draw < score + 0.05),
    };
    game(expected_score(elo) + edge) + game(expected_score(elo) - edge)
}

#[test]
fn every_tally_gives_finite_ordered_figures() {
    for code in 0..4usize.pow(5) {
        let pairs = Pentanomial(std::array::from_fn(|result| {
            [0, 1, 7, 1_000_000][code >> (2 * result) & 3]
        }));
        let Elo {
            low,
            estimate,
            high,
        } = pairs.elo();
        assert!(low.is_finite(), "{pairs:?}: {low} {estimate} {high}");
        assert!(high.is_finite(), "{pairs:?}: {low} {estimate} {high}");
        assert!(low < estimate, "{pairs:?}: {low} {estimate} {high}");
        assert!(estimate < high, "{pairs:?}: {low} {estimate} {high}");
        assert_eq!(estimate.partial_cmp(&0.0), pairs.score().partial_cmp(&0.5));
        for text in ["0,5", "-1000,1000", "999,1000"] {
            assert!(
                text.parse::<Sprt>().unwrap().llr(pairs).is_finite(),
                "{pairs:?} {text}"
            );
        }
    }
}

#[test]
fn three_points_in_four_is_191_elo() {
    assert!((Pentanomial([0, 0, 50, 0, 50]).elo().estimate - 190.85).abs() < 0.01);
}

#[test]
fn the_interval_holds_the_truth_95_times_in_100() {
    let mut random = Random::new(1, 0);
    let mut covers = |_: &i32| {
        let mut pairs = Pentanomial::default();
        (0..100).for_each(|_| pairs.0[simulate(80.0, &mut random)] += 1);
        (pairs.elo().low..pairs.elo().high).contains(&80.0)
    };
    let covered = (0..4000).filter(&mut covers).count();
    assert!((3740..3860).contains(&covered), "{covered}");
}

#[test]
fn the_test_errs_5_times_in_100_under_either_hypothesis() {
    let sprt: Sprt = "0,40".parse().unwrap();
    for (truth, wrong) in [(0.0, Verdict::H1), (40.0, Verdict::H0)] {
        let verdict = |run: u64| {
            let mut random = Random::new(truth as u64, run);
            let mut pairs = Pentanomial::default();
            let step = || {
                pairs.0[simulate(truth, &mut random)] += 1;
                Verdict::of(sprt.llr(pairs))
            };
            std::iter::repeat_with(step).find(|&verdict| verdict != Verdict::Undecided)
        };
        let errors = (0..2000).filter(|&run| verdict(run) == Some(wrong)).count();
        println!("{errors} wrong verdicts in 2000 at {truth} Elo");
        assert!((65..=125).contains(&errors), "{errors} at {truth} Elo");
    }
}
