//! The page of `accuracy`.

use super::board::board;
use super::command::{Command, Referee, model_text, relative};
use super::links::{ANALYSE, page_address};
use super::verdicts::{Measure, Measured, of_accuracy};
use crate::accuracy::{Judged, Judgement, origin};
use crate::games::{AnyGame, AnyMove};
use crate::html::chart::Chart;
use crate::html::page::Page;
use crate::text::{calibration_gaps, count, decimal, percent};
use evalsmith_arena::Spec;
use evalsmith_engine::{Analysis, Game, Scale};
use evalsmith_models::{SHIPPED_PREFIX, default_model};
use evalsmith_trainer::{Case, Figures, Interval, compare, measure};
use std::path::Path;

const WORST: usize = 8;
/// The models that get a scatter plot each.
const MAX_PLOTS: usize = 8;

/// The unit of a measure, and its decimal places.
fn unit_of(game: &AnyGame, measure: Measure) -> (&'static str, usize) {
    if game.scale() == Scale::Odds && measure == Measure::Error {
        ("chance of winning", 3)
    } else {
        (game.about().unit, 2)
    }
}

fn error_of(figures: &Figures) -> Option<Interval> {
    (!figures.mae.is_nan()).then_some(Interval {
        mean: figures.mae,
        margin: figures.mae_margin,
    })
}

/// The players that have a figure, from the best down. A bot has no scores, so with one they go by their moves.
fn ranking<'a>(
    judgement: &'a Judgement,
    figures: &[Figures],
) -> (Measure, Vec<(&'a Judged, Interval)>) {
    let has_bot = figures.iter().any(|own| own.mae.is_nan());
    let measure = if has_bot {
        Measure::Loss
    } else {
        Measure::Error
    };
    let measured = |(player, own): (&'a Judged, &Figures)| match measure {
        Measure::Error => Some((player, error_of(own)?)),
        Measure::Loss => Some((player, judgement.loss(player)?)),
    };
    let mut ranked = Vec::from_iter(judgement.judged.iter().zip(figures).filter_map(measured));
    ranked.sort_by(|one, other| one.1.mean.total_cmp(&other.1.mean));
    (measure, ranked)
}

/// A match of the two best players. One that was judged alone meets the shipped model, or else the hand-set one.
fn match_command(game: &AnyGame, ranked: &[&Judged]) -> Command {
    let mut players = Vec::from_iter(ranked.iter().take(2).map(|player| player.spec.clone()));
    if let [only] = ranked {
        let own = only
            .model
            .as_deref()
            .map(|model| model.trim_start_matches(SHIPPED_PREFIX));
        let shipped = default_model(game).filter(|&name| Some(name) != own);
        let name = shipped.map_or(format!("{}-hand", game.name()), str::to_string);
        let mut opponent = Spec::default();
        opponent.model = Some(format!("{SHIPPED_PREFIX}{name}"));
        players.push(opponent);
    }
    let command = Command::with_players("match", Referee::Game(game), &players);
    if players.iter().any(|spec| spec.command.is_some()) {
        // A program may keep to its own time, which is often a second a move.
        command.flag("--games", 40)
    } else {
        command.flag("--time", 20).flag("--games", 200)
    }
}

fn add_verdict(page: &mut Page, judgement: &Judgement, figures: &[Figures]) {
    let Judgement {
        game,
        cases,
        judged,
        reference,
        warnings,
    } = judgement;
    let (measure, ranked) = ranking(judgement, figures);
    let (unit, places) = unit_of(game, measure);
    let measured = ranked.iter().map(|&(player, figure)| {
        let gaps = compare(cases, &player.answers, &ranked[0].0.answers);
        Measured {
            name: &player.name,
            figure,
            behind_best: if measure == Measure::Error {
                gaps.mae
            } else {
                gaps.discs_lost
            },
        }
    });
    page.verdict(&of_accuracy(
        &Vec::from_iter(measured),
        measure,
        unit,
        places,
    ));
    let truths = cases
        .iter()
        .filter_map(|case| case.truth)
        .map(|truth| game.scale().expectation(truth.score) - game.scale().expectation(0.0));
    let blank = truths.map(|error| f64::from(error.abs())).sum::<f64>() / cases.len() as f64;
    page.text(&match measure {
        Measure::Error => format!(
            "As a yardstick, calling every position level would be off by {blank:.places$}."
        ),
        Measure::Loss => "As a yardstick, the reference's own moves lose 0.".to_string(),
    });
    page.text(&format!(
        "{} positions, judged by {reference}.",
        count(cases.len())
    ));
    for warning in warnings {
        page.text(&format!("Warning: {warning}."));
    }
    let mut players = Vec::from_iter(ranked.iter().map(|own| own.0));
    let is_unranked = |player: &&Judged| ranked.iter().all(|own| own.0.name != player.name);
    players.extend(judged.iter().filter(is_unranked));
    page.next(
        "Accuracy is not yet strength. A match tells that:",
        &match_command(game, &players).to_string(),
    );
}

fn add_table(page: &mut Page, judgement: &Judgement, figures: &[Figures]) {
    let game = &judgement.game;
    let (unit, places) = unit_of(game, Measure::Error);
    let with_margin = |figure: Interval, places| {
        format!(
            "{} ± {}",
            decimal(Some(figure.mean), places),
            decimal(figure.margin, places)
        )
    };
    let row = |(player, own): (&Judged, &Figures)| {
        let error = error_of(own);
        let whose = player
            .model
            .as_deref()
            .map(|model| format!(" ({})", origin(model)));
        [
            Some(format!("{}{}", player.name, whose.unwrap_or_default())),
            error.map(|error| with_margin(error, places)),
            error.map(|_| decimal(Some(own.rmse), places)),
            error.map(|_| decimal(Some(own.bias), places)),
            own.sign_agreement.map(|share| percent(Some(share))),
            own.best_move_rate
                .or(own.move_agreement)
                .map(|share| percent(Some(share))),
            judgement.loss(player).map(|loss| with_margin(loss, 2)),
        ]
    };
    let rows = Vec::from_iter(judgement.judged.iter().zip(figures).map(row));
    let lost = format!("{} lost a move (95%)", game.about().unit);
    let header = [
        "judged",
        "mean error (95%)",
        "root mean square",
        "bias",
        "right winner",
        "right move",
        &lost,
    ];
    let is_filled = |&column: &usize| rows.iter().any(|row| row[column].is_some());
    let columns = Vec::from_iter((0..header.len()).filter(is_filled));
    let cells = |row: &[Option<String>; 7]| {
        Vec::from_iter(
            columns
                .iter()
                .map(|&column| row[column].clone().unwrap_or("-".into())),
        )
    };
    page.table(
        &Vec::from_iter(columns.iter().map(|&column| header[column])),
        rows.iter().map(cells),
    );
    page.text("± is how far chance may have moved a figure. The right move is a best one, by the reference.");
    if figures.iter().any(|own| !own.mae.is_nan()) {
        page.text(&format!(
            "The mean error is the usual distance from the true score, in {unit}. The root mean square counts large \
             errors more. A bias above 0 means that the side to move is thought too well of."
        ));
    }
}

pub fn accuracy(judgement: &Judgement) -> Page {
    let Judgement {
        game,
        cases,
        judged: subjects,
        ..
    } = judgement;
    let (unit, _) = unit_of(game, Measure::Error);
    let figures = Vec::from_iter(
        subjects
            .iter()
            .map(|subject| measure(game, cases, &subject.answers)),
    );
    let mut page = Page::new(&format!("Accuracy in {}", game.variant()));
    add_verdict(&mut page, judgement, &figures);
    add_table(&mut page, judgement, &figures);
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
    let model = first.model.as_deref().map(model_text);
    let with_model =
        |verb: &str| Command::new(verb, game, &first.model).optional("--model", model.as_ref());
    let linked_model = model
        .as_deref()
        .filter(|model| relative(Path::new(model)).is_some());
    let said = |score: f32| match game.scale() {
        Scale::Odds => format!("{:.0}%", 100.0 * shown(score)),
        _ => format!("{score:+.1} {}", game.about().unit),
    };
    let picture = |&(_, case, answer): &(f64, &Case<AnyGame>, &Analysis<AnyMove>)| {
        let mover = game.to_move(&case.position);
        let truth = case.truth.map_or(0.0, |truth| truth.score);
        let command = with_model("eval")
            .word(game.board_text(&case.position))
            .word("--explain");
        let picture = board(game, &case.position)
            .captioned(&format!(
                "For {mover}, to move, it says {}, and the reference {}",
                said(answer.score),
                said(truth)
            ))
            .with_link(
                ANALYSE,
                &page_address(game, &case.position, "", 0, linked_model),
            );
        match model {
            Some(_) => picture.with_command(&command.to_string()),
            None => picture,
        }
    };
    page.section("The worst positions")
        .next(
            &format!(
                "Where {} is furthest off. The links work while this runs:",
                first.name
            ),
            &with_model("play").to_string(),
        )
        .gallery("boards", worst.iter().take(WORST).map(picture));
    page
}
