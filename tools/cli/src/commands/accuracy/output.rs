//! The figures of `accuracy` as text.

use evalsmith_engine::{Game, Scale};
use evalsmith_toolkit::accuracy::{Accuracy, ModelAccuracy};
use evalsmith_toolkit::games::AnyGame;
use evalsmith_toolkit::text::{calibration_gaps, count, decimal, percent, span, table};
use evalsmith_trainer::{Calibration, Figures, Interval, PathFigures, Tenth};

/// Beyond this difference in scale, the error says more about the scales than about the evaluation.
const SCALE_GAP: f64 = 0.15;

pub fn text(game: &AnyGame, accuracy: &Accuracy) -> String {
    let Accuracy {
        first,
        reference,
        models,
        ..
    } = accuracy;
    let (unit, places) = if game.scale() == Scale::Odds {
        ("the chance of winning", 3)
    } else {
        (game.about().unit, 2)
    };
    let heading = format!(
        "{} positions; errors in {unit}, with 95% intervals\nreference: {reference}",
        count(first.positions)
    );
    let mut parts = vec![heading, overall(game, models, places)];
    if models.iter().any(|one| !one.figures.mae.is_nan()) {
        parts.push(by_stage(models, places));
    }
    parts.extend(
        models
            .iter()
            .filter_map(|one| Some(calibration(&one.name, one.figures.calibration.as_ref()?))),
    );
    if models.len() > 1 {
        parts.push(differences(models, places));
    }
    for one in models.iter().filter(|one| one.judged_by_own_search) {
        parts.push(format!(
            "note: {} is judged by its own search, which flatters it",
            one.name
        ));
    }
    for ModelAccuracy { name, figures, .. } in models {
        if let Some((scale, error)) = figures
            .scale
            .zip(figures.scaled_mae)
            .filter(|fit| (fit.0 - 1.0).abs() > SCALE_GAP)
        {
            parts.push(format!(
                "note: {name} has another scale than the reference; times {scale:.2}, its mae is {error:.2}"
            ));
        }
    }
    parts.join("\n\n")
}

/// A table without the columns that no row has a figure for.
fn filled_table(header: &[&str], rows: Vec<Vec<Option<String>>>) -> String {
    let columns: Vec<usize> = (0..header.len())
        .filter(|&column| rows.iter().any(|row| row[column].is_some()))
        .collect();
    let cells = |row: &Vec<Option<String>>| {
        columns
            .iter()
            .map(|&column| row[column].clone().unwrap_or("-".into()))
            .collect::<Vec<_>>()
    };
    table(
        &columns
            .iter()
            .map(|&column| header[column])
            .collect::<Vec<_>>(),
        rows.iter().map(cells),
    )
}

fn overall(game: &AnyGame, models: &[ModelAccuracy], places: usize) -> String {
    let lost = format!("{} lost", game.about().unit);
    let header = [
        "judged",
        "log loss",
        "mae",
        "rmse",
        "bias",
        "right sign",
        "same move",
        "best move",
        &lost,
    ];
    let row = |ModelAccuracy {
                   description,
                   figures,
                   discs_lost_margin,
                   ..
               }: &ModelAccuracy| {
        let number = |number| decimal(Some(number), places);
        let share = |share| percent(Some(share));
        let has_scores = !figures.mae.is_nan();
        vec![
            Some(description.clone()),
            figures.log_loss.map(number),
            has_scores.then(|| {
                format!(
                    "{} +/- {}",
                    number(figures.mae),
                    decimal(figures.mae_margin, places)
                )
            }),
            has_scores.then(|| number(figures.rmse)),
            has_scores.then(|| format!("{:+.places$}", figures.bias)),
            figures.sign_agreement.map(share),
            figures.move_agreement.map(share),
            figures.best_move_rate.map(share),
            figures.discs_lost.map(|lost| {
                format!(
                    "{} +/- {}",
                    number(lost),
                    decimal(*discs_lost_margin, places)
                )
            }),
        ]
    };
    filled_table(&header, models.iter().map(row).collect())
}

fn by_stage(models: &[ModelAccuracy], places: usize) -> String {
    let first = &models[0].figures;
    let header: Vec<&str> = ["empties", "positions", "reference"]
        .into_iter()
        .chain(models.iter().map(|one| one.name.as_str()))
        .collect();
    let row = |start: [String; 3], error: &dyn Fn(&Figures) -> Option<f64>| -> Vec<String> {
        start
            .into_iter()
            .chain(
                models
                    .iter()
                    .map(|one| decimal(error(&one.figures), places)),
            )
            .collect()
    };
    let stages = first.by_stage.iter().enumerate().map(|(index, stage)| {
        let reference = match stage.exact {
            0 => "search".to_string(),
            exact if exact == stage.positions => "exact".to_string(),
            exact => format!("{}% exact", 100 * exact / stage.positions),
        };
        row(
            [span(stage.empties), count(stage.positions), reference],
            &|figures| Some(figures.by_stage[index].mae),
        )
    });
    let path = |name: &str, part: fn(&Figures) -> Option<PathFigures>| {
        Some(row(
            [
                name.to_string(),
                count(part(first)?.positions),
                String::new(),
            ],
            &|figures| Some(part(figures)?.mae),
        ))
    };
    let paths = [
        path("on the path", |figures| figures.on_path),
        path("off the path", |figures| figures.off_path),
    ];
    table(&header, stages.chain(paths.into_iter().flatten()))
}

fn calibration(name: &str, calibration: &Calibration) -> String {
    let row = |tenth: &Tenth| {
        [
            percent(Some(tenth.stated)),
            percent(Some(tenth.real)),
            count(tenth.positions),
        ]
    };
    let header = [
        &*format!("{name} states"),
        if calibration.by_results {
            "was won"
        } else {
            "the reference"
        },
        "positions",
    ];
    format!(
        "{}\n{}",
        table(&header, calibration.tenths.iter().map(row)),
        calibration_gaps(calibration)
    )
}

fn differences(models: &[ModelAccuracy], places: usize) -> String {
    let cell = |interval: Interval| {
        let verdict = match interval.margin {
            Some(margin) if interval.mean > margin => "worse",
            Some(margin) if interval.mean < -margin => "better",
            _ => "unclear",
        };
        format!(
            "{:+.places$} +/- {} ({verdict})",
            interval.mean,
            decimal(interval.margin, places)
        )
    };
    let row = |one: &ModelAccuracy| {
        let less = one.less_first.as_ref()?;
        Some(vec![
            Some(one.name.clone()),
            less.log_loss.map(cell),
            less.mae.map(cell),
            less.discs_lost.map(cell),
        ])
    };
    let header = [
        &format!("paired, less {}", models[0].name),
        "log loss",
        "mae",
        "discs lost",
    ];
    filled_table(&header, models.iter().filter_map(row).collect())
}
