use super::*;
use evalsmith_arena::{MatchResult, Rated, Verdict};
use evalsmith_trainer::Interval;

fn played([wins, draws, losses]: [u64; 3], [elo_low, elo, elo_high]: [f64; 3]) -> MatchResult {
    MatchResult {
        engines: ["new", "old"].map(String::from),
        games: wins + draws + losses,
        wins,
        draws,
        losses,
        elo,
        elo_low,
        elo_high,
        ..MatchResult::default()
    }
}

#[test]
fn a_match_names_a_winner_only_if_its_interval_does() {
    let unknown = "These games do not show which of new and old is stronger.";
    for (counts, elo, text) in [
        ([50, 0, 50], [-68.0, 0.0, 68.0], unknown),
        ([2, 0, 0], [-234.0, 338.0, 759.0], unknown),
        ([0, 0, 0], [-500.0, 0.0, 500.0], unknown),
        (
            [30, 0, 70],
            [-220.0, -147.0, -74.0],
            "old is stronger than new, by about 147 Elo.",
        ),
        (
            [20, 0, 0],
            [166.0, 759.0, 1161.0],
            "new is stronger than old, by at least 166 Elo.",
        ),
        (
            [0, 0, 20],
            [-1161.0, -759.0, -166.0],
            "old is stronger than new, by at least 166 Elo.",
        ),
    ] {
        let finding = of_match(&played(counts, elo));
        assert_eq!(finding.text, text);
        assert_eq!(finding.is_decided, text != unknown, "{text}");
    }
}

#[test]
fn an_sprt_decides_its_match_whatever_the_interval_holds() {
    for (verdict, elo, text, is_decided) in [
        (
            Verdict::H0,
            [-30.0, -8.0, 14.0],
            "new fails the SPRT: its lead over old is nearer 0 Elo than 20.",
            true,
        ),
        (
            Verdict::H1,
            [-1.0, 25.0, 51.0],
            "new passes the SPRT: its lead over old is nearer 20 Elo than 0.",
            true,
        ),
        (
            Verdict::Undecided,
            [1.0, 12.0, 23.0],
            "The SPRT of 0 against 20 Elo needs more games.",
            false,
        ),
    ] {
        let finding = of_match(&MatchResult {
            sprt: Some("0,20".parse().unwrap()),
            verdict: Some(verdict),
            ..played([400, 200, 400], elo)
        });
        assert!(finding.text.contains(text), "{finding:?}");
        assert_eq!(finding.is_decided, is_decided, "{finding:?}");
    }
}

#[test]
fn tuned_values_are_stronger_only_if_the_last_match_shows_it() {
    for (counts, elo, text) in [
        ([6, 0, 4], [-130.0, 70.0, 270.0], "does not show"),
        ([5, 0, 5], [-200.0, 0.0, 200.0], "does not show"),
        (
            [70, 0, 30],
            [74.0, 147.0, 220.0],
            "are stronger than the first ones, by about 147",
        ),
        (
            [0, 0, 20],
            [-1161.0, -759.0, -166.0],
            "are weaker than the first ones, by at least 166",
        ),
    ] {
        let verdict = of_tuning(&played(counts, elo));
        assert!(verdict.contains(text), "{verdict}");
    }
}

/// Players from the strongest down, of whom one leads another clearly by over 100 Elo.
fn rated(players: &[(&str, f64)]) -> Vec<Rated> {
    let player = |&(name, elo): &(&str, f64)| Rated {
        name: name.to_string(),
        description: name.to_string(),
        level: name
            .strip_prefix("level ")
            .map(|level| level.parse().unwrap()),
        elo,
        elo_low: elo - 70.0,
        elo_high: elo + 70.0,
        elo_without_forfeits: None,
        leads_next: None,
        leads: players.iter().map(|other| elo - other.1 > 100.0).collect(),
        games: 20,
        score: 0.5,
        faults: 0,
        milliseconds_a_move: None,
        slowest_milliseconds: None,
        peak_megabytes: None,
        against: Vec::new(),
    };
    players.iter().map(player).collect()
}

#[test]
fn a_tournament_claims_only_the_leads_that_it_shows() {
    let cases: [(&[_], &str, bool); 7] = [
        (
            &[("a", 150.0), ("b", 0.0)],
            "a is the strongest, 150 Elo above b.",
            true,
        ),
        (
            &[("a", 0.0), ("b", 0.0)],
            "a and b tie for the lead.",
            false,
        ),
        (
            &[("a", 40.0), ("b", 0.0)],
            "a has the best rating, but these games do not show that it is stronger than b.",
            false,
        ),
        (
            &[("a", 0.0), ("level 4", 0.0)],
            "a is not shown to differ from level 4. a and level 4 tie for the lead of all.",
            false,
        ),
        (
            &[("level 5", 400.0), ("a", 200.0), ("level 3", 0.0)],
            "a is above level 3 and below level 5. level 5 is the strongest of all, 200 Elo above a.",
            true,
        ),
        (
            &[("level 3", 0.0), ("a", -150.0), ("level 5", -160.0)],
            "a is below level 3 and not shown to differ from level 5. level 3 is the strongest of all, 150 Elo above a.",
            true,
        ),
        (
            &[("a", 400.0), ("b", 200.0), ("level 1", 0.0)],
            "a is the strongest of your players, 200 Elo above b. a is above level 1. b is above level 1. \
             a is the strongest of all, 200 Elo above b.",
            true,
        ),
    ];
    for (players, text, is_decided) in cases {
        let finding = of_tournament(&rated(players));
        assert_eq!(finding.text, text);
        assert_eq!(finding.is_decided, is_decided, "{text}");
    }
}

#[test]
fn a_sweep_of_a_tournament_has_no_size() {
    let mut players = rated(&[("a", 700.0), ("b", 0.0)]);
    players[0].score = 1.0;
    assert_eq!(
        of_tournament(&players).text,
        "a is the strongest, ahead of b."
    );
}

#[test]
fn accuracy_names_both_players_with_their_intervals() {
    let player = |name, mean: f64, gap_margin| Measured {
        name,
        figure: Interval {
            mean,
            margin: Some(0.5),
        },
        behind_best: Some(Interval {
            mean: mean - 2.0,
            margin: gap_margin,
        }),
    };
    let verdict = |mean, gap_margin| {
        let ranked = [player("a", 2.0, Some(0.0)), player("b", mean, gap_margin)];
        of_accuracy(&ranked, Measure::Loss, "discs", 1)
    };
    assert_eq!(
        verdict(3.0, Some(0.4)),
        "a chooses the best moves: it loses 2.0 ± 0.5 a move, and b 3.0 ± 0.5, in discs."
    );
    for (mean, gap_margin) in [(2.0, Some(0.0)), (3.0, Some(1.2)), (9.0, None)] {
        let text = verdict(mean, gap_margin);
        assert!(
            text.starts_with("These positions do not tell a and b apart"),
            "{text}"
        );
    }
}
