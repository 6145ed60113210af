//! Which game a file is for: by what it says, or else by which game's rules its first records obey.

use super::candidate::{Candidate, read_lines};
use super::gameless::without_games;
use super::stream::is_manual;
use crate::containers::{Origin, original_name};
use crate::formats::{Claim, Context, Grammar, SgfGame};
use crate::records::Wanted;
use crate::replay::Rules;
use crate::text::{Lines, TextLine};
use evalsmith_engine::Error;

/// The records that are tried.
const SAMPLE: usize = 20;
/// Where few moves are legal, a line of this many is no accident.
const TELLING_MOVES: usize = 8;

/// How the first records of a file fared under one game's rules.
#[derive(Clone, Copy, Default)]
struct Trial {
    records: usize,
    /// Those that are sound, or are damaged after a start that few other games have.
    likely: usize,
    /// Those that another game would hardly have: played to the end, or long where few moves are legal.
    telling: usize,
}

impl Trial {
    fn is_convincing(&self) -> bool {
        2 * self.telling > self.records
    }

    fn is_plausible(&self) -> bool {
        2 * self.likely > self.records || (self.telling > 0 && 4 * self.likely >= self.records)
    }
}

/// One file's first lines, and the games that it may be for.
pub(super) struct Sniffer<'a> {
    known: &'a [Candidate],
    path: String,
    is_manual: bool,
    sgf_games: Vec<(&'a Rules, SgfGame)>,
    /// The game that the user named.
    named: Option<&'a Candidate>,
    is_forced: bool,
}

impl<'a> Sniffer<'a> {
    pub(super) fn new(
        known: &'a [Candidate],
        named: Option<&'a Candidate>,
        origin: &Origin,
        is_forced: bool,
    ) -> Sniffer<'a> {
        let sgf_games = named
            .into_iter()
            .chain(known)
            .filter_map(|game| Some((&game.rules, game.sgf?)))
            .collect();
        // A kept copy, such as `game.psq.1`, has the format of its original.
        let path = original_name(&origin.full_path).unwrap_or(&origin.full_path);
        Sniffer {
            known,
            path: path.to_lowercase(),
            is_manual: is_manual(origin),
            sgf_games,
            named,
            is_forced,
        }
    }

    pub(super) fn context<'b>(&'b self, game: &'b Candidate) -> Context<'b> {
        let is_named = self.named.is_some_and(|named| std::ptr::eq(named, game));
        Context {
            rules: &game.rules,
            path: &self.path,
            is_named,
            is_forced: self.is_forced,
            sgf_games: &self.sgf_games,
        }
    }

    pub(super) fn recognise<'b>(
        &self,
        game: &'b Candidate,
        head: &[TextLine],
    ) -> Option<&'b Grammar> {
        game.recognise(&self.context(game), head, self.is_manual)
    }

    /// What the file says that it is, in a format of the named game or of any other.
    pub(super) fn claim(&self, head: &[TextLine]) -> Option<Claim> {
        let others = self.known.iter().filter(|game| {
            self.named
                .is_none_or(|named| named.rules.name != game.rules.name)
        });
        let claim_for = |game: &Candidate| {
            game.grammars
                .iter()
                .find_map(|grammar| (grammar.claim)(&self.context(game), head))
        };
        self.named
            .into_iter()
            .chain(others)
            .filter(|_| !self.is_manual)
            .find_map(claim_for)
    }

    fn trial(&self, game: &Candidate, grammar: &Grammar, head: &[TextLine]) -> Trial {
        let mut trial = Trial::default();
        let has_few_moves = game.rules.has_few_moves();
        // The only errors are the end of the sample and a header of another game.
        let _ = read_lines(
            &self.context(game),
            grammar,
            "",
            &mut Lines::of(head),
            &mut |_, parsed| {
                trial.records += 1;
                match parsed {
                    Ok(entry) => {
                        let is_long = has_few_moves && entry.line.last() >= TELLING_MOVES;
                        trial.likely += 1;
                        trial.telling += usize::from(is_long || entry.line.result().is_some());
                    }
                    Err(skip) => trial.likely += usize::from(has_few_moves && skip.began_legally),
                }
                if trial.records < SAMPLE {
                    Ok(())
                } else {
                    Err(Error::cancelled())
                }
            },
        );
        trial
    }

    /// The game among `games` that fits best. Of equals it is the first.
    fn guess(
        &self,
        games: impl Iterator<Item = &'a Candidate>,
        head: &[TextLine],
    ) -> Option<(&'a Candidate, Trial)> {
        let mut best: Option<(&Candidate, Trial)> = None;
        for game in games {
            let Some(grammar) = self.recognise(game, head) else {
                continue;
            };
            let trial = self.trial(game, grammar, head);
            if trial.is_plausible() && best.is_none_or(|(_, best)| trial.telling > best.telling) {
                best = Some((game, trial));
            }
            if trial.is_convincing() {
                break;
            }
        }
        best
    }

    /// The other game that a file which names none is for, if its moves show that, and whether they leave no doubt.
    pub(super) fn other_game(
        &self,
        own: &Candidate,
        grammar: Option<&Grammar>,
        head: &[TextLine],
    ) -> Option<(Claim, bool)> {
        let trial = grammar
            .map(|grammar| self.trial(own, grammar, head))
            .unwrap_or_default();
        if trial.is_convincing() {
            return None;
        }
        let variant = own.rules.variant();
        let is_other = |game: &&Candidate| {
            if trial.likely > 0 {
                game.rules.name != own.rules.name
            } else {
                game.rules.variant() != variant
            }
        };
        let (other, its_trial) = self.guess(self.known.iter().filter(is_other), head)?;
        // A game of one kind may now and then end as one of another would.
        let is_certain = its_trial.telling > 2 * trial.telling;
        let claim = Claim::whole(other.rules.variant().parse().ok()?);
        (is_certain || trial.likely == 0).then_some((claim, is_certain))
    }

    /// The variant to read the file as, if it is for a game that is wanted. `start` is its first bytes.
    pub(super) fn variant(
        &self,
        wanted: &Wanted,
        start: &[u8],
        head: &[TextLine],
    ) -> Option<String> {
        if without_games(start, head).is_some() {
            return None;
        }
        let is_wanted = |game: &&Candidate| {
            wanted
                .game
                .as_ref()
                .is_none_or(|name| name == game.rules.name)
        };
        let claim_of = |game: &Candidate| {
            let size = (game.rules.variant() != game.rules.name).then_some(game.rules.size);
            Claim::new(game.rules.name, size, None)
        };
        let claim = match self.known.iter().find(|game| game.binary(start).is_some()) {
            Some(game) => claim_of(game),
            None => self.claim(head).or_else(|| {
                Some(claim_of(
                    self.guess(self.known.iter().filter(is_wanted), head)?.0,
                ))
            })?,
        };
        let usual = self
            .known
            .iter()
            .find(|game| game.rules.variant() == claim.game);
        claim
            .variant(wanted, usual.map(|game| game.rules.size))
            .map(|variant| variant.to_string())
    }
}

/// The known game that the user has named.
pub(super) fn named<'a>(known: &'a [Candidate], wanted: &Wanted) -> Option<&'a Candidate> {
    known
        .iter()
        .find(|game| wanted.game.as_deref() == Some(game.rules.name))
}
