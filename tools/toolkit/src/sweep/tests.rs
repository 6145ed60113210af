use super::result::widening;
use super::verdict::{Evidence, Next, Verdict};
use super::{Gap, Row};

/// A row with settings such as `data=0.5 width=32`, and an Elo that is known to 40.
fn row(name: &str, error: f64, elo: Option<f64>) -> Row {
    let pairs = name.split(' ').filter_map(|own| own.split_once('='));
    let mut row = Row {
        name: name.to_string(),
        settings: pairs
            .map(|(key, value)| (key.into(), value.into()))
            .collect(),
        error: Some(error),
        elo,
        elo_low: elo.map(|elo| elo - 40.0),
        elo_high: elo.map(|elo| elo + 40.0),
        ..Row::default()
    };
    row.share = row
        .settings
        .get("data")
        .map_or(1.0, |own| own.parse().unwrap());
    row
}

/// Differences of errors are known to 0.1.
fn verdict(mut rows: Vec<Row>) -> Verdict {
    rows[0].elo_low = rows[0].elo;
    rows[0].elo_high = rows[0].elo;
    let gap = |one: usize, other: usize| {
        let mean = rows[one].error? - rows[other].error?;
        Some(Gap { mean, margin: 0.1 })
    };
    let evidence = Evidence {
        rows: &rows,
        gap: &gap,
        terms: "at equal time",
        places: 2,
    };
    evidence.verdict()
}

#[test]
fn differences_within_their_intervals_are_none() {
    for elos in [
        [Some(0.0), Some(39.0)],
        [Some(0.0), Some(0.0)],
        [None, None],
    ] {
        let found = verdict(vec![row("a", 4.0, elos[0]), row("b", 3.95, elos[1])]);
        assert_eq!((found.best, found.next), (None, Next::PlayOn));
        assert!(
            found.text.contains("cannot be told apart"),
            "{}",
            found.text
        );
    }
}

#[test]
fn games_count_for_more_than_errors() {
    let found = verdict(vec![row("a", 4.0, Some(0.0)), row("b", 3.0, Some(-41.0))]);
    assert_eq!(found.text, "Use a: it is the strongest at equal time.");
    assert_eq!((found.best, found.next), (Some(0), Next::Use(0)));
}

#[test]
fn errors_choose_among_those_that_the_games_leave() {
    let found = verdict(vec![
        row("a", 3.0, Some(0.0)),
        row("b", 4.0, Some(100.0)),
        row("c", 3.5, Some(60.0)),
        row("d", 3.55, Some(70.0)),
    ]);
    assert_eq!((found.best, found.next), (Some(2), Next::PlayOn));
    assert_eq!(
        found.text,
        "c is the best guess. It is more accurate than b, but the games do not show that it is stronger at equal \
         time. It cannot be told from d. The games at equal time rule out a."
    );
}

#[test]
fn more_games_are_advised_only_if_the_learning_curve_still_falls() {
    let text = |errors: [f64; 3]| {
        let names = ["data=1", "data=0.25", "data=0.5"];
        let rows = names.iter().zip(errors);
        verdict(rows.map(|(name, error)| row(name, error, None)).collect()).text
    };
    let falling = text([4.0, 5.0, 4.3]);
    assert!(
        falling.contains("50% to 100% of the games lowers the error by 0.30"),
        "{falling}"
    );
    let flat = text([4.0, 5.0, 4.05]);
    assert!(
        flat.contains("nothing shows that more games would help"),
        "{flat}"
    );
}

#[test]
fn the_gain_of_more_games_stands_beside_that_of_the_other_setting() {
    let found = verdict(vec![
        row("data=0.5 width=32", 4.6, None),
        row("data=0.5 width=64", 4.5, None),
        row("data=1 width=32", 4.2, None),
        row("data=1 width=64", 4.0, None),
    ]);
    let end = "lowers the error by 0.50, so more games will help. \
               With 100%, width=64 in place of width=32 lowers it by 0.20.";
    assert!(found.text.ends_with(end), "{}", found.text);
}

#[test]
fn intervals_widen_as_bonferronis_quantiles_do() {
    for (rows, quantile) in [(2, 1.960), (3, 2.394), (4, 2.638), (10, 3.261)] {
        assert!(
            (1.96 * widening(rows) / quantile - 1.0).abs() < 0.01,
            "{rows}"
        );
    }
}
