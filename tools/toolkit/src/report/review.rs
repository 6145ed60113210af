//! The page of `review`.

use super::board::board;
use super::links::{ANALYSE, page_address};
use crate::games::AnyGame;
use crate::html::chart::Chart;
use crate::html::page::Page;
use crate::review::{Review, ReviewedGame, ReviewedMove};
use crate::text::count;
use evalsmith_engine::{Color, Game, Scale};
use serde_json::json;

/// The games that are shown move by move. Those that were thrown away come first.
const MOST_GAMES: usize = 40;

fn add_game(page: &mut Page, game: &AnyGame, reviewed: &ReviewedGame) {
    page.subsection(&reviewed.title());
    if let Some(decisive) = reviewed.decisive_move() {
        page.advice(&format!("Thrown away: {}.", decisive.sentence(game)));
    }
    let line = &reviewed.line;
    let at = |index: usize| reviewed.moves.iter().find(|own| own.index == index);
    let placements_before = |index: usize| {
        let moves = line.moves()[..index].iter();
        moves.filter(|&&played| Some(played) != game.pass()).count()
    };
    let step = |(index, position)| {
        let text = match (at(index), line.moves().get(index)) {
            (Some(own), _) => format!("Next, {}.", own.sentence(game)),
            (None, Some(&played)) => format!(
                "Next, {} plays {}.",
                game.to_move(position),
                game.move_text(played)
            ),
            (None, None) => format!("The end: {}.", reviewed.ending),
        };
        let input = at(index).and_then(|own| own.blunder.as_ref()?.botzone.as_ref());
        json!({
            "cells": game.board_text(position),
            "text": text,
            "at": placements_before(index),
            "blunder": at(index).is_some_and(|own| own.blunder.is_some()),
            "input": input.map(|input| &input.json),
        })
    };
    let steps = json!(
        line.positions()
            .iter()
            .enumerate()
            .map(step)
            .collect::<Vec<_>>()
    );
    let first = reviewed.decisive_move().map_or(0, |own| own.index);
    let for_black = |own: &ReviewedMove| {
        let score = if own.side == Color::Black.name() {
            own.score
        } else {
            -own.score
        };
        (own.ply as f64, f64::from(game.scale().expectation(score)))
    };
    let label = if game.scale() == Scale::Odds {
        "Black's chance".to_string()
    } else {
        format!("Black's lead ({})", game.about().unit)
    };
    let blunders = reviewed
        .moves
        .iter()
        .filter(|own| own.is_blunder)
        .map(for_black);
    let chart = Chart::new("move", &label)
        .line("", reviewed.moves.iter().map(for_black))
        .marks(blunders);
    let stepper = board(game, &line.positions()[first]).stepping(&steps, first);
    let address = page_address(
        game,
        line.start(),
        &game.moves_text(&line.placements(game)),
        placements_before(first),
        None,
    );
    page.gallery(
        "charts",
        [
            stepper.with_link(ANALYSE, &address),
            chart.draw("The score after each move. Rings mark the blunders."),
        ],
    );
}

pub fn review(game: &AnyGame, review: &Review) -> Page {
    let noun = if review.games.len() == 1 {
        "game"
    } else {
        "games"
    };
    let mut page = Page::new(&format!(
        "Review of {} {} {noun}",
        count(review.games.len()),
        game.about().title
    ));
    page.verdict(&review.verdict(game));
    let blunder = if game.scale() == Scale::Odds {
        "10 points of the chance of winning"
    } else {
        "6 discs"
    };
    page.text(&format!(
        "A move's loss is how much better the best move would have been, as judged by {}. A blunder loses {blunder} or more. \
         Give a blunder's input to your bot in a debugger to see why it chose so.",
        review.oracle
    ));
    page.next(
        "Try other moves in any of these games. Its link works while this runs:",
        &format!("evalsmith play {}", game.arguments()),
    );
    for warning in &review.warnings {
        page.advice(warning);
    }
    let (header, rows) = review.stage_table(game);
    page.table(&header.each_ref().map(String::as_str), rows);
    page.text(&review.worst_stage());
    page.text(
        "A ply is one side's move. A game is thrown away by the costliest move from which its loser never recovered.",
    );
    let mut games: Vec<&ReviewedGame> = review.games.iter().collect();
    games.sort_by_key(|reviewed| reviewed.decisive_ply.is_none());
    page.section("The games").script(include_str!("review.js"));
    if games.len() > MOST_GAMES {
        page.text(&format!(
            "These are the first {MOST_GAMES}, with those that were thrown away first. --json has all."
        ));
    }
    games
        .iter()
        .take(MOST_GAMES)
        .for_each(|reviewed| add_game(&mut page, game, reviewed));
    page
}
