//! Reviews games, move by move.

use super::choice::{Chosen, choose};
use super::judge::Judge;
use super::result::{Blunder, BotzoneInput, Review, ReviewedGame, ReviewedMove};
use crate::games::AnyGame;
use evalsmith_arena::{Entrant, OracleChoice};
use evalsmith_data::{Input, ReadOptions};
use evalsmith_engine::botzone::Interaction;
use evalsmith_engine::{CancelToken, Color, Error, Game, Line, Scale};
use evalsmith_trainer::Context;
use evalsmith_trainer::{Progress, Reporter};
use rayon::prelude::*;

/// A lead of this share of the best margin is about one logit, while the game is unsolved.
const MARGIN_PER_LOGIT: f32 = 4.0 / 64.0;
const BETTER_LINE_PLIES: usize = 6;

/// What to review.
#[derive(Clone, Debug, Default)]
pub struct ReviewPlan {
    pub inputs: Vec<Input>,
    pub read: ReadOptions,
    /// Whose moves: a name, or a colour. By default everyone's.
    pub player: Option<String>,
    pub oracle: OracleChoice,
    /// The most games to review.
    pub games: Option<usize>,
    pub cancel: CancelToken,
}

/// The input of the turn on which move number `index` was made.
fn botzone_input(game: &AnyGame, line: &Line<AnyGame>, index: usize) -> Option<BotzoneInput> {
    let history = |interaction: Interaction| interaction.history(game, line, index);
    let every_other = |first: usize| {
        history(Interaction::Json)
            .into_iter()
            .skip(first)
            .step_by(2)
            .collect::<Vec<_>>()
            .join(",")
    };
    (*line.start() == game.start()).then(|| BotzoneInput {
        json: format!(
            r#"{{"requests":[{}],"responses":[{}]}}"#,
            every_other(0),
            every_other(1)
        ),
        simple: format!(
            "{}\n{}",
            index / 2 + 1,
            history(Interaction::Simple).join("\n")
        ),
    })
}

/// Who won, and how.
fn ending(game: &AnyGame, chosen: &Chosen) -> (Option<Option<Color>>, String) {
    let Chosen { record, note, .. } = chosen;
    let last_mover = game.to_move(record.line.end());
    let by_play = record.result(game).map(|score| {
        (score != 0).then_some(if score > 0 {
            Color::Black
        } else {
            Color::White
        })
    });
    let by_forfeit = record.forfeit.map(|_| Some(!last_mover));
    let winner = by_play
        .or(note.as_ref().map(|note| note.winner))
        .or(by_forfeit);
    let illegal = record
        .forfeit
        .map(|played| format!("played the illegal move {}", game.move_text(played)));
    let fault = note
        .as_ref()
        .and_then(|note| note.fault.clone())
        .or(illegal);
    let text = match (winner, fault, record.result(game)) {
        (None, ..) => "unfinished".to_string(),
        (Some(None), ..) => "a draw".to_string(),
        (Some(Some(winner)), Some(fault), _) => format!("{winner} won, since {} {fault}", !winner),
        (Some(Some(winner)), None, Some(score)) if game.scale() == Scale::Margin => {
            format!("{winner} won by {}", score.abs())
        }
        (Some(Some(winner)), ..) => format!("{winner} won"),
    };
    (winner, text)
}

/// The loser's move that cost the most of its chance, of those from which it never recovered.
fn decisive(game: &AnyGame, moves: &[ReviewedMove], loser: Color) -> Option<usize> {
    let chance = |score: f32| match game.scale() {
        Scale::Margin => {
            1.0 / (1.0 + (-score / (MARGIN_PER_LOGIT * game.max_score() as f32)).exp())
        }
        scale => scale.expectation(score),
    };
    let own: Vec<(usize, &ReviewedMove)> = moves
        .iter()
        .enumerate()
        .filter(|own| own.1.side == loser.name())
        .collect();
    // A side that is still ahead at its last move has lost by something else.
    own.last().filter(|last| last.1.score < 0.0)?;
    let is_final = |&place: &usize| {
        let was = own[place].1;
        was.loss > 0.0
            && own[place + 1..]
                .iter()
                .all(|later| later.1.best_score < was.best_score.max(0.0))
    };
    let cost = |place: &usize| chance(own[*place].1.best_score) - chance(own[*place].1.score);
    (0..own.len())
        .filter(is_final)
        .max_by(|one, other| cost(one).total_cmp(&cost(other)))
        .map(|place| own[place].0)
}

fn review_game(
    game: &AnyGame,
    oracle: &Entrant<AnyGame>,
    chosen: &Chosen,
) -> Result<ReviewedGame, Error> {
    let mut judge = Judge::new(game, oracle)?;
    let line = &chosen.record.line;
    // The opening of a match was not the players' choice.
    let first_ply = if chosen.note.is_some() {
        chosen.record.trusted_from
    } else {
        0
    };
    let mut moves = Vec::new();
    let mut bests = Vec::new();
    let mut number = game.ply(line.start());
    for (index, (position, &played)) in line.positions().iter().zip(line.moves()).enumerate() {
        let side = game.to_move(position);
        number += usize::from(Some(played) != game.pass());
        if Some(played) == game.pass()
            || game.ply(position) < first_ply
            || !chosen.sides.contains(&side)
        {
            continue;
        }
        let [(best, best_score), (_, score)] = judge.compare(position, played)?;
        let chance_lost = (game.scale() == Scale::Odds)
            .then(|| Scale::Odds.expectation(best_score) - Scale::Odds.expectation(score));
        let loss = best_score - score;
        let is_blunder = evalsmith_page::is_blunder(game, best_score, score);
        bests.push(best);
        let [played, best] = [played, best].map(|own| game.move_text(own));
        moves.push(ReviewedMove {
            ply: number,
            side: side.name(),
            played,
            best,
            score,
            best_score,
            loss,
            chance_lost,
            is_blunder,
            blunder: None,
            index,
        });
    }
    let (winner, ending) = ending(game, chosen);
    let losers = [Color::Black, Color::White]
        .into_iter()
        .filter(|&side| winner.is_none_or(|winner| winner == Some(!side)));
    let decisive = losers
        .filter_map(|loser| decisive(game, &moves, loser))
        .max();
    for (place, own) in moves
        .iter_mut()
        .enumerate()
        .filter(|(place, own)| own.is_blunder || Some(*place) == decisive)
    {
        let position = &line.positions()[own.index];
        own.blunder = Some(Blunder {
            line: judge
                .line(position, bests[place], BETTER_LINE_PLIES)?
                .into_iter()
                .map(|played| game.move_text(played))
                .collect(),
            position: game.board_text(position),
            botzone: botzone_input(game, line, own.index),
        });
    }
    let [black, white] = chosen.record.players.clone();
    Ok(ReviewedGame {
        number: chosen.number,
        black,
        white,
        winner: winner.map(|winner| winner.map_or("draw", Color::name)),
        ending,
        decisive_ply: decisive.map(|place| moves[place].ply),
        moves,
        line: line.clone(),
    })
}

/// Reviews the games of `plan`, on the threads of the current pool.
pub fn review(game: &AnyGame, plan: &ReviewPlan, report: Reporter) -> Result<Review, Error> {
    let oracle = plan.oracle.open(
        game,
        &Context {
            cancel: plan.cancel.clone(),
            ..Context::new(report)
        },
    )?;
    oracle.analyst()?;
    let chosen = choose(game, plan, report)?;
    report(Progress::Task("reviewing", Some(chosen.len() as u64)));
    let one = |chosen: &Chosen| {
        let reviewed = review_game(game, &oracle, chosen)?;
        report(Progress::Steps(1));
        Ok(reviewed)
    };
    let games = chosen
        .par_iter()
        .with_max_len(1)
        .map(one)
        .collect::<Result<_, Error>>()?;
    Ok(Review::of(games, oracle.description(), oracle.warnings()))
}
