//! The long jobs. They are generic, and are compiled here because the crates above are not optimised.

use super::AnyGame;
use evalsmith_arena::{
    Entrant, Improvement, Match, MatchResult, Round, Step, Tournament, TournamentResult,
};
use evalsmith_engine::{Book, Error};
use evalsmith_models::{BookInfo, Model};
use evalsmith_trainer::{
    BookPlan, Labelling, OpeningPlan, Progress, Reporter, SelfPlay, Shard, Trained, Training,
    TrainingSet,
};

impl AnyGame {
    /// A fit unpacks positions in its inner loop, and so goes on in the game's own code.
    pub fn train(&self, training: &Training, report: Reporter) -> Result<Trained, Error> {
        dispatch!(self, game => evalsmith_trainer::train(game, training, report))
    }

    pub fn training_set(
        &self,
        training: &Training,
        report: Reporter,
    ) -> Result<TrainingSet, Error> {
        dispatch!(self, game => evalsmith_trainer::training_set(game, training, report))
    }

    pub fn selfplay(
        &self,
        model: &Model,
        plan: &SelfPlay<AnyGame>,
        report: Reporter,
    ) -> Result<u64, Error> {
        evalsmith_trainer::selfplay(self, model, plan, report)
    }

    /// Returns the numbers of games and of labels.
    pub fn label(
        &self,
        plan: &Labelling,
        oracle: &Entrant<AnyGame>,
        report: Reporter,
    ) -> Result<(u64, u64), Error> {
        let earlier = oracle.warnings();
        let counts = evalsmith_trainer::label(self, plan, &|| oracle.analyst(), report)?;
        // A program shows some of what it does not apply only once it has played.
        let warnings = oracle
            .warnings()
            .into_iter()
            .filter(|warning| !earlier.contains(warning));
        warnings.for_each(|warning| report(Progress::Warning(&warning)));
        Ok(counts)
    }

    /// Returns the number of positions.
    pub fn label_opening(
        &self,
        plan: &OpeningPlan,
        oracle: &Entrant<AnyGame>,
        report: Reporter,
    ) -> Result<u64, Error> {
        evalsmith_trainer::label_opening(self, plan, &|| oracle.analyst(), report)
    }

    pub fn build_book(
        &self,
        plan: &BookPlan,
        oracle: &Entrant<AnyGame>,
        report: Reporter,
    ) -> Result<(BookInfo, Book), Error> {
        evalsmith_trainer::build_book(self, plan, &|| oracle.analyst(), report)
    }

    pub fn play_match(
        &self,
        entrants: [&Entrant<AnyGame>; 2],
        plan: &Match<AnyGame>,
        report: Reporter,
    ) -> Result<MatchResult, Error> {
        evalsmith_arena::play_match(self, entrants, plan, report)
    }

    pub fn play_tournament(
        &self,
        entrants: &[Entrant<AnyGame>],
        plan: &Tournament<AnyGame>,
        report: Reporter,
    ) -> Result<TournamentResult, Error> {
        evalsmith_arena::play_tournament(self, entrants, plan, report)
    }

    pub fn improve(&self, plan: &Improvement, report: Reporter) -> Result<Vec<Round>, Error> {
        evalsmith_arena::improve(self, plan, report)
    }

    /// One task of a run on a cluster.
    pub fn improve_step(
        &self,
        plan: &Improvement,
        (round, step, shard): (u32, Step, Shard),
        report: Reporter,
    ) -> Result<(), Error> {
        plan.check_folder(self, step == Step::Fit, report)?;
        plan.take_step(self, round, step, shard, report)
    }
}
