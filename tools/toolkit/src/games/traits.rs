//! `AnyGame` as a game like any other: every method is handed to the game in play.

use super::dispatch::Member;
use super::{AnyEvaluator, AnyGame, AnyMove, AnyPosition};
use evalsmith_arena::{Facts, GtpDialect, Playable};
use evalsmith_data::{Archived, Event, Input, ReadOptions, Summary};
use evalsmith_engine::botzone::BotzoneGame;
use evalsmith_engine::{
    Analysis, Color, Decision, Error, Evaluator, Extracted, Features, Game, Limits, Line,
    Parameter, Scale, SearchAbilities, SearchOptions, Searcher, Shape, Weights,
};
use evalsmith_trainer::{Reporter, Trained, Training, TrainingSet};

/// Methods whose arguments and result are the same types in every game.
macro_rules! forward {
    ($(fn $name:ident($($argument:ident: $kind:ty),*) -> $result:ty;)*) => {$(
        fn $name(&self, $($argument: $kind),*) -> $result {
            dispatch!(self, game => game.$name($($argument),*))
        }
    )*};
}

/// Methods that take a position and give the same type in every game.
macro_rules! forward_position {
    ($(fn $name:ident -> $result:ty;)*) => {$(
        fn $name(&self, position: &AnyPosition) -> $result {
            dispatch!(self, game => game.$name(game.own_position(position)))
        }
    )*};
}

fn any_moves<G: Member>(game: &G, moves: Vec<G::Move>) -> Vec<AnyMove> {
    moves
        .into_iter()
        .map(|played| game.any_move(played))
        .collect()
}

impl AnyGame {
    /// [`training_set`](evalsmith_trainer::training_set), in the game's own code.
    pub fn training_set(
        &self,
        training: &Training,
        report: Reporter,
    ) -> Result<TrainingSet, Error> {
        dispatch!(self, game => evalsmith_trainer::training_set(game, training, report))
    }

    /// [`perft`](evalsmith_engine::perft), in the game's own code.
    pub fn perft(&self, position: &AnyPosition, depth: u32) -> u64 {
        dispatch!(self, game => evalsmith_engine::perft(game, game.own_position(position), depth))
    }
}

impl Game for AnyGame {
    type Position = AnyPosition;
    type Move = AnyMove;
    type Features = AnyFeatures;
    type Evaluator = AnyEvaluator;
    type Searcher = AnySearcher;

    forward! {
        fn name() -> &'static str;
        fn variant() -> String;
        fn takes_models_of(variant: &str) -> bool;
        fn size() -> usize;
        fn max_ply() -> usize;
        fn max_score() -> i32;
        fn perft_counts_short_games() -> bool;
        fn scale() -> Scale;
        fn symmetries() -> usize;
        fn packed_len() -> usize;
        fn parameters() -> &'static [Parameter];
        fn search_abilities() -> SearchAbilities;
    }

    forward_position! {
        fn to_move -> Color;
        fn ply -> usize;
        fn plies_left -> usize;
        fn count_moves -> usize;
        fn result -> Option<i32>;
        fn hash -> u64;
        fn key -> u64;
        fn board_text -> String;
    }

    fn start(&self) -> AnyPosition {
        dispatch!(self, game => game.any_position(game.start()))
    }

    fn legal_moves(&self, position: &AnyPosition) -> Vec<AnyMove> {
        dispatch!(self, game => any_moves(game, game.legal_moves(game.own_position(position))))
    }

    fn search_moves(&self, position: &AnyPosition, out: &mut Vec<AnyMove>) {
        dispatch!(self, game => {
            let mut moves = Vec::new();
            game.search_moves(game.own_position(position), &mut moves);
            out.extend(any_moves(game, moves));
        })
    }

    fn opening_moves(&self, position: &AnyPosition) -> Vec<AnyMove> {
        dispatch!(self, game => any_moves(game, game.opening_moves(game.own_position(position))))
    }

    fn play(&self, position: &AnyPosition, played: AnyMove) -> Option<AnyPosition> {
        dispatch!(self, game => Some(game.any_position(game.play(game.own_position(position), game.own_move(played))?)))
    }

    fn after_history<I: Iterator<Item = (AnyPosition, AnyMove)>>(
        &self,
        position: AnyPosition,
        steps: I,
    ) -> AnyPosition {
        dispatch!(self, game => {
            let steps = steps.map(|(before, played)| (*game.own_position(&before), game.own_move(played)));
            game.any_position(game.after_history(*game.own_position(&position), steps))
        })
    }

    fn pass(&self) -> Option<AnyMove> {
        dispatch!(self, game => Some(game.any_move(game.pass()?)))
    }

    fn transform(&self, position: &AnyPosition, symmetry: usize) -> AnyPosition {
        dispatch!(self, game => game.any_position(game.transform(game.own_position(position), symmetry)))
    }

    fn transform_move(&self, played: AnyMove, symmetry: usize) -> AnyMove {
        dispatch!(self, game => game.any_move(game.transform_move(game.own_move(played), symmetry)))
    }

    fn pack(&self, position: &AnyPosition, out: &mut Vec<u8>) {
        dispatch!(self, game => game.pack(game.own_position(position), out))
    }

    fn unpack(&self, bytes: &[u8]) -> Option<AnyPosition> {
        dispatch!(self, game => Some(game.any_position(game.unpack(bytes)?)))
    }

    fn move_code(&self, played: AnyMove) -> u32 {
        dispatch!(self, game => game.move_code(game.own_move(played)))
    }

    fn move_from_code(&self, code: u32) -> Option<AnyMove> {
        dispatch!(self, game => Some(game.any_move(game.move_from_code(code)?)))
    }

    fn move_text(&self, played: AnyMove) -> String {
        dispatch!(self, game => game.move_text(game.own_move(played)))
    }

    fn moves_text(&self, moves: &[AnyMove]) -> String {
        dispatch!(self, game => game.moves_text(&Vec::from_iter(moves.iter().map(|&played| game.own_move(played)))))
    }

    fn parse_moves(&self, text: &str) -> Result<Vec<AnyMove>, Error> {
        dispatch!(self, game => Ok(any_moves(game, game.parse_moves(text)?)))
    }

    fn parse_board(&self, text: &str) -> Option<Result<AnyPosition, Error>> {
        dispatch!(self, game => Some(game.parse_board(text)?.map(|position| game.any_position(position))))
    }

    fn parse_position(&self, text: &str) -> Result<AnyPosition, Error> {
        dispatch!(self, game => Ok(game.any_position(game.parse_position(text)?)))
    }

    fn objection(&self, position: &AnyPosition, played: AnyMove) -> String {
        dispatch!(self, game => game.objection(game.own_position(position), game.own_move(played)))
    }

    fn features(&self, shape: &Shape) -> Result<AnyFeatures, Error> {
        dispatch!(self, game => Ok(AnyFeatures(Box::new(Own(*game, game.features(shape)?)))))
    }

    fn evaluator(&self, weights: &Weights) -> Result<AnyEvaluator, Error> {
        dispatch!(self, game => Ok(game.any_evaluator(game.evaluator(weights)?)))
    }

    fn searcher(
        &self,
        evaluator: &AnyEvaluator,
        options: &SearchOptions,
    ) -> Result<AnySearcher, Error> {
        dispatch!(self, game => {
            Ok(AnySearcher(Box::new(Own(*game, game.searcher(game.own_evaluator(evaluator), options)?))))
        })
    }
}

impl BotzoneGame for AnyGame {
    forward! {
        fn coordinate_names() -> &'static [&'static str];
        fn is_on_botzone() -> bool;
    }

    fn coordinates(&self, played: AnyMove) -> Vec<i32> {
        dispatch!(self, game => game.coordinates(game.own_move(played)))
    }

    fn coordinates_in(&self, position: &AnyPosition, played: AnyMove) -> Vec<i32> {
        dispatch!(self, game => game.coordinates_in(game.own_position(position), game.own_move(played)))
    }

    fn move_in(&self, position: &AnyPosition, coordinates: &[i32]) -> Result<AnyMove, Error> {
        dispatch!(self, game => Ok(game.any_move(game.move_in(game.own_position(position), coordinates)?)))
    }

    fn move_at(&self, coordinates: &[i32]) -> Option<AnyMove> {
        dispatch!(self, game => Some(game.any_move(game.move_at(coordinates)?)))
    }
}

impl Playable for AnyGame {
    forward! {
        fn facts() -> Facts;
        fn gtp_dialect() -> Option<GtpDialect>;
    }

    fn fen(&self, position: &AnyPosition) -> String {
        dispatch!(self, game => Playable::fen(game, game.own_position(position)))
    }

    fn gomocup_variant(&self, size: usize, rule: u32) -> Result<AnyGame, Error> {
        dispatch!(self, game => Ok(game.gomocup_variant(size, rule)?.any()))
    }

    fn train(&self, training: &Training, report: Reporter) -> Result<Trained, Error> {
        dispatch!(self, game => game.train(training, report))
    }
}

impl Archived for AnyGame {
    forward! {
        fn starter() -> Option<Input>;
        fn accuracy_set() -> Option<Input>;
        fn opening_set() -> Option<Input>;
    }

    fn read_input(
        &self,
        input: &Input,
        options: &ReadOptions,
        sink: &mut dyn FnMut(Event<AnyGame>) -> Result<(), Error>,
    ) -> Result<Summary, Error> {
        dispatch!(self, game => game.read_input(input, options, &mut |event| {
            sink(event.map(|record| record.map(|line| any_line(game, &line), |played| game.any_move(played))))
        }))
    }
}

fn any_line<G: Member>(game: &G, line: &Line<G>) -> Line<AnyGame> {
    line.map(
        |position| game.any_position(position),
        |played| game.any_move(played),
    )
}

impl Evaluator<AnyGame> for AnyEvaluator {
    fn evaluate(&self, position: &AnyPosition) -> f32 {
        evalsmith_data::with_games!(match_game, AnyEvaluator, self, (game, own) => own.evaluate(game.own_position(position)))
    }

    fn evaluate_moves(
        &self,
        _: &AnyGame,
        position: &AnyPosition,
        moves: &[AnyMove],
    ) -> Vec<Option<f32>> {
        evalsmith_data::with_games!(match_game, AnyEvaluator, self, (game, own) => {
            let moves: Vec<_> = moves.iter().map(|&played| game.own_move(played)).collect();
            own.evaluate_moves(game, game.own_position(position), &moves)
        })
    }

    fn search_parameters(&self) -> &[(String, f64)] {
        evalsmith_data::with_games!(match_game, AnyEvaluator, self, (_game, own) => own.search_parameters())
    }

    fn policy(&self, position: &AnyPosition) -> Vec<(AnyMove, f32)> {
        evalsmith_data::with_games!(match_game, AnyEvaluator, self, (game, own) => {
            let policy = own.policy(game.own_position(position));
            policy.into_iter().map(|(played, share)| (game.any_move(played), share)).collect()
        })
    }
}

/// A game's own features or searcher, taking the positions of `AnyGame`.
struct Own<G, T>(G, T);

impl<G: Member> Features<AnyGame> for Own<G, G::Features> {
    fn rows(&self) -> usize {
        self.1.rows()
    }

    fn stage(&self, ply: usize) -> usize {
        self.1.stage(ply)
    }

    fn extract(&self, positions: &[AnyPosition], out: &mut Extracted) {
        self.1.extract(
            &Vec::from_iter(
                positions
                    .iter()
                    .map(|position| *self.0.own_position(position)),
            ),
            out,
        );
    }

    fn describe(&self, row: usize) -> String {
        self.1.describe(row)
    }

    fn has_places(&self) -> bool {
        self.1.has_places()
    }

    fn move_rows(&self) -> usize {
        self.1.move_rows()
    }

    fn choices(&self, position: &AnyPosition) -> Vec<(AnyMove, [u32; 3])> {
        let choices = self.1.choices(self.0.own_position(position));
        choices
            .into_iter()
            .map(|(played, rows)| (self.0.any_move(played), rows))
            .collect()
    }

    fn decisions(&self, position: &AnyPosition, played: AnyMove) -> Vec<Decision> {
        self.1
            .decisions(self.0.own_position(position), self.0.own_move(played))
    }
}

pub struct AnyFeatures(Box<dyn Features<AnyGame>>);

impl Features<AnyGame> for AnyFeatures {
    fn rows(&self) -> usize {
        self.0.rows()
    }

    fn stage(&self, ply: usize) -> usize {
        self.0.stage(ply)
    }

    fn extract(&self, positions: &[AnyPosition], out: &mut Extracted) {
        self.0.extract(positions, out);
    }

    fn describe(&self, row: usize) -> String {
        self.0.describe(row)
    }

    fn has_places(&self) -> bool {
        self.0.has_places()
    }

    fn move_rows(&self) -> usize {
        self.0.move_rows()
    }

    fn choices(&self, position: &AnyPosition) -> Vec<(AnyMove, [u32; 3])> {
        self.0.choices(position)
    }

    fn decisions(&self, position: &AnyPosition, played: AnyMove) -> Vec<Decision> {
        self.0.decisions(position, played)
    }
}

impl<G: Member> Searcher<AnyGame> for Own<G, G::Searcher> {
    fn search(&mut self, position: &AnyPosition, limits: &Limits) -> Analysis<AnyMove> {
        let Own(game, searcher) = self;
        searcher
            .search(game.own_position(position), limits)
            .map_moves(|played| game.any_move(played))
    }

    fn search_with_progress(
        &mut self,
        position: &AnyPosition,
        limits: &Limits,
        progress: &mut dyn FnMut(&Analysis<AnyMove>),
    ) -> Analysis<AnyMove> {
        let Own(game, searcher) = self;
        let any = |analysis: &Analysis<G::Move>| analysis.map_moves(|played| game.any_move(played));
        any(
            &searcher.search_with_progress(game.own_position(position), limits, &mut |report| {
                progress(&any(report))
            }),
        )
    }

    fn forget(&mut self) {
        self.1.forget();
    }
}

pub struct AnySearcher(Box<dyn Searcher<AnyGame>>);

impl Searcher<AnyGame> for AnySearcher {
    fn search(&mut self, position: &AnyPosition, limits: &Limits) -> Analysis<AnyMove> {
        self.0.search(position, limits)
    }

    fn search_with_progress(
        &mut self,
        position: &AnyPosition,
        limits: &Limits,
        progress: &mut dyn FnMut(&Analysis<AnyMove>),
    ) -> Analysis<AnyMove> {
        self.0.search_with_progress(position, limits, progress)
    }

    fn forget(&mut self) {
        self.0.forget();
    }
}
