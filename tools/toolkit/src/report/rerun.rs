//! What to run after a match or a tournament, built from its own settings.

use super::command::{Command, Referee, unused_name};
use crate::games::AnyGame;
use crate::html::page::Page;
use evalsmith_arena::{Contest, Match, Spec};
use evalsmith_trainer::Shard;
use std::path::Path;

/// The most that a tournament takes for `--games`.
const MOST_GAMES: u64 = 1_000_000;

/// What a result calls for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Need {
    /// The rest of an interrupted run.
    Resume,
    MoreGames,
    /// Most games repeat others, so more from the same openings would show nothing.
    MoreOpenings,
    /// It has its answer.
    Review,
}

impl Need {
    pub(super) fn of(
        is_interrupted: bool,
        is_decided: bool,
        games: u64,
        distinct_games: u64,
    ) -> Need {
        match () {
            () if is_interrupted => Need::Resume,
            () if is_decided => Need::Review,
            () if 2 * distinct_games <= games => Need::MoreOpenings,
            () => Need::MoreGames,
        }
    }
}

/// A sentence, and the command that it leads to.
pub struct Step {
    pub text: &'static str,
    pub command: Command,
}

impl Step {
    pub(super) fn add_to(&self, page: &mut Page) {
        page.next(self.text, &self.command.to_string());
    }
}

fn review(game: &AnyGame, games: &Path) -> Command {
    Command::new("review", game, [])
        .file(games)
        .flag("--games", 40)
        .path("--report", Some(&unused_name("review", "html")))
}

/// The settings of a match or a tournament.
pub struct Rerun<'a> {
    referee: Referee<'a>,
    verb: &'static str,
    /// With the players, and whatever else stays the same.
    command: Command,
    contest: &'a Contest,
    games: u64,
    shard: Shard,
}

impl<'a> Rerun<'a> {
    fn new(
        verb: &'static str,
        referee: Referee<'a>,
        players: &[Spec],
        contest: &'a Contest,
        games: u32,
    ) -> Rerun<'a> {
        Rerun {
            referee,
            verb,
            command: Command::with_players(verb, referee, players).limits(&contest.limits),
            contest,
            games: games.into(),
            shard: Shard::WHOLE,
        }
    }

    pub fn of_match(referee: Referee<'a>, settings: &'a Match) -> Rerun<'a> {
        let mut rerun = Rerun::new(
            "match",
            referee,
            &settings.engines,
            &settings.contest,
            settings.games,
        );
        let bounds = settings.sprt.map(|sprt| sprt.hypotheses());
        rerun.command = rerun
            .command
            .optional("--sprt", bounds.map(|[low, high]| format!("{low},{high}")));
        rerun
    }

    pub fn of_tournament(
        referee: Referee<'a>,
        players: &[Spec],
        contest: &'a Contest,
        games: u32,
    ) -> Rerun<'a> {
        Rerun::new("tournament", referee, players, contest, games)
    }

    /// The same with a flag that takes no value.
    pub fn with_switch(mut self, name: &str, is_on: bool) -> Rerun<'a> {
        self.command = self.command.switch(name, is_on);
        self
    }

    pub fn in_shard(self, shard: Shard) -> Rerun<'a> {
        Rerun { shard, ..self }
    }

    fn playing_with_seed(&self, games: u64, out: Option<&Path>, seed: u64) -> Command {
        let shard = (self.shard != Shard::WHOLE).then_some(self.shard);
        let command = self.command.clone().seed(seed).flag("--games", games);
        command.path("--out", out).optional("--shard", shard)
    }

    fn playing(&self, games: u64, out: Option<&Path>) -> Command {
        self.playing_with_seed(games, out, self.contest.seed)
    }

    /// The commands to run in turn. `played` is the most games that two players have had, which may be more than
    /// this run asked for.
    pub fn steps(&self, need: Need, played: u64) -> Vec<Step> {
        let openings = &self.contest.openings;
        let saved = self.contest.out.as_deref();
        let extension = match self.referee {
            Referee::Game(_) => "txt",
            Referee::Judge(_) => "jsonl",
        };
        let unused = unused_name(&format!("{}-games", self.verb), extension);
        let games = self.games.max(played);
        let more = (4 * games).min(MOST_GAMES).max(games);
        let step = |text, command| Step { text, command };
        let afresh = self.playing(self.games, Some(&unused)).openings(openings);
        match (need, self.referee, saved) {
            (Need::Resume, ..) => vec![step(
                "Play the rest:",
                self.playing(self.games, saved)
                    .openings(openings)
                    .word("--resume"),
            )],
            (Need::MoreOpenings, Referee::Judge(_), _) => vec![step(
                "Most of these games repeat others. Have a bot choose at random among moves that are about as good, and play again:",
                afresh,
            )],
            (Need::MoreOpenings, ..) if openings.openings.is_some() => vec![step(
                "Most of these games repeat others. Play from the built-in openings, which all differ:",
                self.playing(games, Some(&unused)),
            )],
            (Need::MoreGames | Need::MoreOpenings, ..) => vec![step(
                "Four times the games would halve an interval:",
                self.playing(more, saved.or(Some(&unused)))
                    .openings(openings)
                    .switch("--resume", saved.is_some()),
            )],
            // A review needs the rules.
            (Need::Review, Referee::Judge(_), _) => vec![step(
                "For more games to learn from, or to check the result, play others and save their logs:",
                self.playing_with_seed(
                    self.games,
                    Some(&unused),
                    self.contest.seed.wrapping_add(1),
                )
                .openings(openings),
            )],
            (Need::Review, Referee::Game(game), Some(saved)) => {
                vec![step("See where the games were lost:", review(game, saved))]
            }
            (Need::Review, Referee::Game(game), None) => vec![
                step(
                    "To see where the games were lost, play them again and save them:",
                    afresh,
                ),
                step("Then review them:", review(game, &unused)),
            ],
        }
    }
}
