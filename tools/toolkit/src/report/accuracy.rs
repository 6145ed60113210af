//! The page of `accuracy`.

use super::board::board;
use super::links::{ANALYSE, page_address};
use crate::accuracy::{Judged, Judgement};
use crate::games::{AnyGame, AnyMove};
use crate::html::chart::Chart;
use crate::html::page::Page;
use crate::text::{calibration_gaps, count, decimal, percent, quoted};
use evalsmith_engine::{Analysis, Game, Scale};
use evalsmith_trainer::{Case, Figures, compare, measure};
use std::path::Path;

const WORST: usize = 8;
/// The models that get a scatter plot each.
const MAX_PLOTS: usize = 8;

pub fn accuracy(
    Judgement {
        game,
        cases,
        judged: subjects,
        reference,
        warnings,
    }: &Judgement,
) -> Page {
    let (unit, places) = if game.scale() == Scale::Odds {
        ("chance of winning", 3)
    } else {
        (game.about().unit, 2)
    };
    let figures: Vec<_> = subjects
        .iter()
        .map(|subject| measure(game, cases, &subject.answers))
        .collect();
    let mut page = Page::new(&format!("Accuracy in {}", game.variant()));
    let mut ranked: Vec<(&Judged, &Figures)> = subjects
        .iter()
        .zip(&figures)
        .filter(|own| !own.1.mae.is_nan())
        .collect();
    ranked.sort_by(|one, other| one.1.mae.total_cmp(&other.1.mae));
    let is_clear = |best: &Judged, next: &Judged| {
        compare(cases, &next.answers, &best.answers)
            .mae
            .is_some_and(|lead| lead.margin.is_some_and(|margin| lead.mean > margin))
    };
    page.verdict(&match ranked[..] {
        [] => format!(
            "{} plays a best move in {} of the positions.",
            subjects[0].name,
            percent(figures[0].best_move_rate)
        ),
        [(only, own)] => format!(
            "{} is off by {:.places$} on average, in {unit}.",
            only.name, own.mae
        ),
        [(best, own), (next, other), ..] if is_clear(best, next) => {
            format!(
                "{} is the most accurate: it is off by {:.places$}, and {} by {:.places$}.",
                best.name, own.mae, next.name, other.mae
            )
        }
        [(best, _), (next, _), ..] => format!(
            "These positions do not tell {} and {} apart.",
            best.name, next.name
        ),
    });
    let truths = cases
        .iter()
        .filter_map(|case| case.truth)
        .map(|truth| game.scale().expectation(truth.score) - game.scale().expectation(0.0));
    let blank = truths.map(|error| f64::from(error.abs())).sum::<f64>() / cases.len() as f64;
    page.text(&format!(
        "As a yardstick, calling every position level would be off by {blank:.places$}."
    ));
    page.text(&format!(
        "{} positions, judged by {reference}. Errors are in {unit}.",
        count(cases.len())
    ));
    warnings
        .iter()
        .for_each(|warning| _ = page.text(&format!("Warning: {warning}.")));
    let players = subjects
        .iter()
        .filter_map(|subject| subject.model.as_ref())
        .take(2);
    let players: Vec<String> = players
        .map(|model| quoted(Path::new(&format!("model={model}"))))
        .chain(["level=3", "level=5"].map(String::from))
        .collect();
    let command = format!(
        "evalsmith match {} --engine {} --engine {} --time 20 --games 200",
        game.arguments(),
        players[0],
        players[1]
    );
    page.next(
        "Accuracy is not yet strength. A match tells that:",
        &command,
    );
    let rows = subjects.iter().zip(&figures).map(|(subject, figures)| {
        let error = format!(
            "{} ± {}",
            decimal(Some(figures.mae), places),
            decimal(figures.mae_margin, places)
        );
        let rmse = decimal(Some(figures.rmse), places);
        let bias = decimal(Some(figures.bias), places);
        [
            subject.name.to_string(),
            error,
            rmse,
            bias,
            percent(figures.sign_agreement),
            percent(figures.best_move_rate.or(figures.move_agreement)),
        ]
    });
    page.table(
        &[
            "judged",
            "mean error (95%)",
            "root mean square",
            "bias",
            "right winner",
            "right move",
        ],
        rows,
    );
    page.text(
        "The mean error is the usual distance from the true score, and ± is how far chance may have moved it. The root \
         mean square counts large errors more. A bias above 0 means that the side to move is thought too well of. The \
         last two columns say how often the leading side, and a best move, were found.",
    );
    let (subjects, figures): (Vec<&Judged>, Vec<&Figures>) = subjects
        .iter()
        .zip(&figures)
        .filter(|own| !own.1.mae.is_nan())
        .unzip();
    if subjects.is_empty() {
        return page;
    }

    let label = format!("mean error ({unit})");
    let mut by_stage = Chart::new("moves played", &label);
    let mut by_depth = Chart::new("depth of search (0 is static)", &label);
    for (subject, figures) in subjects.iter().zip(&figures) {
        let ply = |(most, fewest): (usize, usize)| (game.max_ply() - (most + fewest) / 2) as f64;
        by_stage = by_stage.line(
            &subject.name,
            figures
                .by_stage
                .iter()
                .map(|stage| (ply(stage.empties), stage.mae)),
        );
        by_depth = by_depth.line(
            &subject.name,
            subject
                .by_depth
                .iter()
                .map(|&(depth, error)| (depth.into(), error)),
        );
    }
    page.section("Where the error is").gallery(
        "charts",
        [
            by_stage.draw("By stage of the game"),
            by_depth.draw("By depth, on a sample of the positions"),
        ],
    );

    let shown = |score: f32| f64::from(game.scale().expectation(score));
    let scatter = |subject: &Judged| {
        let points: Vec<_> = cases
            .iter()
            .zip(&subject.answers)
            .filter_map(|(case, answer)| Some((shown(case.truth?.score), shown(answer.score))))
            .collect();
        let (low, high) = points
            .iter()
            .fold((f64::MAX, f64::MIN), |(low, high), point| {
                (low.min(point.0), high.max(point.0))
            });
        let chart = Chart::new(&format!("true ({unit})"), &format!("predicted ({unit})"));
        chart
            .dots(points)
            .guide([(low, low), (high, high)])
            .draw(&format!(
                "{}. A perfect evaluation would lie on the line.",
                subject.name
            ))
    };
    page.section("Predicted against true").gallery(
        "charts",
        subjects.iter().copied().take(MAX_PLOTS).map(scatter),
    );

    let calibrated = subjects
        .iter()
        .zip(&figures)
        .filter_map(|own| Some((&own.0.name, own.1.calibration.as_ref()?)));
    for (index, (name, calibration)) in calibrated.take(MAX_PLOTS).enumerate() {
        let real = if calibration.by_results {
            "how often it was won"
        } else {
            "the reference's chance"
        };
        if index == 0 {
            page.section("Calibration").text(
                "A stated chance should come true that often: of the positions called 70%, seven in ten should be won. \
                 The positions are grouped by tenths of their stated chance, and a draw counts half.",
            );
        }
        let chart = Chart::new("stated chance", real).guide([(0.0, 0.0), (1.0, 1.0)]);
        let chart = chart.line(
            name,
            calibration
                .tenths
                .iter()
                .map(|tenth| (tenth.stated, tenth.real)),
        );
        page.gallery("charts", [chart.draw(&calibration_gaps(calibration))]);
    }

    let first = &subjects[0];
    let mut worst: Vec<_> = cases
        .iter()
        .zip(&first.answers)
        .filter_map(|(case, answer)| Some((case.error(answer)?.abs(), case, answer)))
        .collect();
    worst.sort_by(|one, other| other.0.total_cmp(&one.0));
    let model = first
        .model
        .as_ref()
        .map(|model| format!(" --model {}", quoted(Path::new(model))))
        .unwrap_or_default();
    let said = |score: f32| match game.scale() {
        Scale::Odds => format!("{:.0}%", 100.0 * shown(score)),
        _ => format!("{score:+.1} {}", game.about().unit),
    };
    let picture = |&(_, case, answer): &(f64, &Case<AnyGame>, &Analysis<AnyMove>)| {
        let mover = game.to_move(&case.position);
        let truth = case.truth.map_or(0.0, |truth| truth.score);
        let command = format!(
            "evalsmith eval {} \"{}\"{model} --explain",
            game.arguments(),
            game.board_text(&case.position)
        );
        board(game, &case.position)
            .captioned(&format!(
                "For {mover}, to move, it says {}, and the reference {}",
                said(answer.score),
                said(truth)
            ))
            .with_link(
                ANALYSE,
                &page_address(game, &case.position, "", 0, first.model.as_deref()),
            )
            .with_command(&command)
    };
    page.section("The worst positions")
        .next(
            &format!(
                "Where {} is furthest off. The links work while this runs:",
                first.name
            ),
            &format!("evalsmith play {}{model}", game.arguments()),
        )
        .gallery("boards", worst.iter().take(WORST).map(picture));
    page
}
