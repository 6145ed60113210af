//! Finds the random opening of games that do not state one. A result says little about a position that random moves followed.
//!
//! The *skill* of a move is the share of the other moves that a judge ranks below it, less the share that it ranks above.
//! Random moves have none on average. A random opening is a run of such plies from the start, after which skill sets in.

use evalsmith_data::Record;
use evalsmith_engine::{Evaluator, Game, Random};
use evalsmith_models::{Model, default_model};
use std::cell::OnceCell;
use std::collections::HashMap;
use std::ops::Range;

/// Records that are held back and judged together. One input may have several kinds of games in turn.
const WINDOW: usize = 4096;
/// The most games of a window that are judged.
const SAMPLE: usize = 1024;
/// The games that show whether a window is like the one before it.
const CHECKED: usize = 64;
/// Fewer games or moves than this tell nothing.
const FEWEST: usize = 20;
/// The other moves that each move is compared with.
const ALTERNATIVES: usize = 6;
/// Plies that are taken together to tell the level of play.
const STRETCH: usize = 6;
/// Random moves may show this much skill, as when they are drawn from the middle of the board.
const CHANCE: f64 = 0.1;
/// Skill that differs by less than this is level.
const LEVEL: f64 = 0.02;
/// If the first skilled ply has this share of the later skill, all games have the same length of opening.
const FULL_STEP: f64 = 0.85;
/// Skill that sets in within so many plies does so at once.
const SUDDEN: usize = 2;
/// The least rise that ends an opening at once.
const SUDDEN_RISE: f64 = 0.2;
/// The same where openings differ in length. It is higher, since a weak player may also look better as a game goes on.
const GRADUAL_RISE: f64 = 0.4;

/// The skill of some moves.
#[derive(Clone, Copy, Debug, Default)]
struct Skill {
    moves: f64,
    sum: f64,
    squares: f64,
}

impl Skill {
    fn add(&mut self, skill: f64) {
        self.moves += 1.0;
        self.sum += skill;
        self.squares += skill * skill;
    }

    fn mean(self) -> f64 {
        self.sum / self.moves.max(1.0)
    }

    fn standard_error(self) -> f64 {
        let moves = self.moves.max(1.0);
        ((self.squares / moves - self.mean().powi(2)).max(0.0) / moves).sqrt()
    }

    /// Whether its mean is above `other`'s by more than `margin` and so many standard errors.
    fn exceeds(self, other: Skill, margin: f64, errors: f64) -> bool {
        let error = self.standard_error().hypot(other.standard_error());
        self.mean() - other.mean() > margin + errors * error
    }
}

/// The skill at each ply, as far as it has been measured.
#[derive(Default)]
struct Profile(Vec<Skill>);

impl Profile {
    fn over(&self, plies: Range<usize>) -> Skill {
        let skills = self.0.iter().take(plies.end).skip(plies.start);
        skills.fold(Skill::default(), |total, skill| Skill {
            moves: total.moves + skill.moves,
            sum: total.sum + skill.sum,
            squares: total.squares + skill.squares,
        })
    }

    /// The length of the random opening, which is 0 if there is none, or `None` if it takes more plies to tell.
    fn opening(&self) -> Option<usize> {
        let none = Skill::default();
        let plies = self.0.len();
        let is_chosen = |skill: Skill, errors: f64| {
            skill.exceeds(none, CHANCE, errors) || none.exceeds(skill, CHANCE, errors)
        };
        // Where random openings were sifted for level ones, one side's moves look good and the other's bad.
        let onset = (0..plies.saturating_sub(1)).find(|&ply| {
            self.0[ply].moves >= FEWEST as f64
                && is_chosen(self.0[ply], 2.5)
                && is_chosen(self.over(ply..ply + 2), 2.5)
        })?;
        let random = self.over(0..onset);
        let judged = self.0[..onset].iter().filter(|skill| skill.moves > 0.0);
        // Moves that are worse than chance are not random either, only bad.
        if judged.count() < 2 || is_chosen(random, 1.0) || self.0[onset].mean() < 0.0 {
            return Some(0);
        }
        let is_rising = |ply: usize| {
            let later = self.over(ply + 2..ply + 2 + STRETCH);
            let is_full_step = ply == onset && self.0[ply].mean() >= FULL_STEP * later.mean();
            let is_behind = later.exceeds(self.0[ply], LEVEL, 2.5)
                || later.exceeds(self.over(ply..ply + 2), LEVEL, 1.0);
            is_behind && !is_full_step
        };
        let end = (onset..plies.saturating_sub(STRETCH + 1)).find(|&ply| !is_rising(ply))?;
        let skilled = self.over(end..end + STRETCH);
        let is_sudden =
            end - onset <= SUDDEN && skilled.exceeds(self.over(onset - 2..onset), SUDDEN_RISE, 2.0);
        let is_opening = is_sudden || skilled.exceeds(random, GRADUAL_RISE, 2.0);
        Some(if is_opening { end } else { 0 })
    }
}

/// What ranks the moves of a position.
enum Judge<'a, G: Game> {
    Model(&'a G::Evaluator),
    /// For a game with no shipped model: by its code, how often a move is played for each time that chance would play it.
    Popularity(HashMap<u32, f32>),
}

impl<G: Game> Judge<'_, G> {
    fn by_popularity(game: &G, records: &[&Record<G>]) -> Self {
        let mut counts: HashMap<u32, (f32, f32)> = HashMap::new();
        for line in records.iter().map(|record| &record.line) {
            for (position, &played) in line.positions().iter().zip(line.moves()) {
                let moves = game.opening_moves(position);
                for &other in &moves {
                    let (seen, expected) =
                        counts.entry(game.move_code(other)).or_insert((1.0, 1.0));
                    *seen += f32::from(other == played);
                    *expected += 1.0 / moves.len() as f32;
                }
            }
        }
        let ratios = counts
            .into_iter()
            .map(|(code, (seen, expected))| (code, seen / expected));
        Judge::Popularity(ratios.collect())
    }

    fn value(&self, game: &G, position: &G::Position, played: G::Move) -> Option<f32> {
        match self {
            Judge::Model(model) => Some(-model.evaluate(&game.play(position, played)?)),
            Judge::Popularity(ratios) => ratios.get(&game.move_code(played)).copied(),
        }
    }

    /// The skill of a record's move at this ply, unless it has none or there was no real choice.
    fn skill(&self, game: &G, record: &Record<G>, ply: usize, random: &mut Random) -> Option<f64> {
        let mut steps = record.line.positions().iter().zip(record.line.moves());
        let (position, &played) = steps.find(|&(position, &played)| {
            game.ply(position) == ply && Some(played) != game.pass()
        })?;
        let mut others = game.opening_moves(position);
        let Some(place) = others.iter().position(|&other| other == played) else {
            // No player would consider it, such as a stone far from all others.
            return Some(0.0);
        };
        others.swap_remove(place);
        let own = self.value(game, position, played)?;
        let mut ranks = Skill::default();
        for _ in 0..ALTERNATIVES.min(others.len()) {
            let other = others.swap_remove(random.below(others.len()));
            if let Some(value) = self.value(game, position, other) {
                ranks.add(f64::from(own > value) - f64::from(own < value));
            }
        }
        (ranks.squares > 0.0).then(|| ranks.mean())
    }

    fn skill_at(&self, game: &G, records: &[&Record<G>], ply: usize) -> Skill {
        let mut random = Random::new(0, ply as u64);
        let mut total = Skill::default();
        for record in records {
            if let Some(skill) = self.skill(game, record, ply, &mut random) {
                total.add(skill);
            }
        }
        total
    }
}

/// Takes an input's records in order, and hands them on with their random opening marked as untrusted.
pub(super) struct OpeningFinder<'a, G: Game> {
    game: &'a G,
    /// It is opened only if some games need it.
    model: OnceCell<Option<G::Evaluator>>,
    waiting: Vec<Record<G>>,
    /// The last window's opening, and the profile that showed it.
    last: Option<(usize, Profile)>,
    /// The longest opening that has been found.
    pub(super) longest: usize,
}

impl<'a, G: Game> OpeningFinder<'a, G> {
    pub(super) fn new(game: &'a G) -> Self {
        OpeningFinder {
            game,
            model: OnceCell::new(),
            waiting: Vec::new(),
            last: None,
            longest: 0,
        }
    }

    /// Whether a record is a game that says nothing of its opening, and has a result that might be trusted wrongly.
    fn is_in_doubt(game: &G, record: &Record<G>) -> bool {
        record.trusted_from == 0
            && record.line.moves().len() > STRETCH
            && (!record.labels.is_empty() || record.result(game).is_some())
    }

    /// Takes a record, and gives `sink` those that are ready.
    pub(super) fn push<E>(
        &mut self,
        record: Record<G>,
        sink: &mut dyn FnMut(Record<G>) -> Result<(), E>,
    ) -> Result<(), E> {
        if self.waiting.is_empty() && !Self::is_in_doubt(self.game, &record) {
            return sink(record);
        }
        self.waiting.push(record);
        if self.waiting.len() < WINDOW {
            return Ok(());
        }
        self.flush(sink)
    }

    /// Gives `sink` all the records that wait.
    pub(super) fn flush<E>(
        &mut self,
        sink: &mut dyn FnMut(Record<G>) -> Result<(), E>,
    ) -> Result<(), E> {
        self.judge_window();
        let opening = self.last.as_ref().map_or(0, |last| last.0);
        self.longest = self.longest.max(opening);
        for mut record in self.waiting.drain(..) {
            if Self::is_in_doubt(self.game, &record) {
                record.trusted_from = opening;
            }
            sink(record)?;
        }
        Ok(())
    }

    fn judge_window(&mut self) {
        let game = self.game;
        let is_in_doubt = |record: &&Record<G>| Self::is_in_doubt(game, record);
        let mut games: Vec<&Record<G>> = self.waiting.iter().filter(is_in_doubt).collect();
        if games.len() < FEWEST {
            return;
        }
        Random::new(0, 0).shuffle(&mut games);
        let open = || Model::open(default_model(game)?).ok()?.evaluator(game).ok();
        let judge = match self.model.get_or_init(open) {
            Some(model) => Judge::Model(model),
            None => {
                // A judge would find skill in the very moves that it has learned from.
                let teachers = games.split_off(games.len() / 2);
                Judge::by_popularity(game, &teachers)
            }
        };
        let skill_at =
            |count: usize, ply| judge.skill_at(game, &games[..count.min(games.len())], ply);
        if let Some((opening, last)) = &self.last {
            let is_alike = |plies: Range<usize>| {
                let now = Profile(plies.clone().map(|ply| skill_at(CHECKED, ply)).collect());
                let now = now.over(0..plies.len());
                let before = last.over(plies);
                !now.exceeds(before, 0.05, 3.0) && !before.exceeds(now, 0.05, 3.0)
            };
            if is_alike(opening.saturating_sub(STRETCH)..*opening)
                && is_alike(*opening..opening + STRETCH)
            {
                return;
            }
        }
        let mut profile = Profile::default();
        while profile.0.len() < game.max_ply()
            && (profile.0.len() < STRETCH || profile.opening().is_none())
        {
            profile.0.push(skill_at(SAMPLE, profile.0.len()));
        }
        self.last = Some((profile.opening().unwrap_or(0), profile));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use evalsmith_engine::Line;
    use evalsmith_engine::reversi::Reversi;

    /// The opening of a thousand games with these skills in percent, the last of which goes on to the end.
    fn opening(percents: &[i32]) -> Option<usize> {
        let skill = |ply: usize| {
            let mean = f64::from(percents[ply.min(percents.len() - 1)]) / 100.0;
            Skill {
                moves: 1000.0,
                sum: 1000.0 * mean,
                squares: 1000.0 * (mean * mean + 0.3),
            }
        };
        Profile((0..60).map(skill).collect()).opening()
    }

    #[test]
    fn an_opening_ends_where_the_last_game_stops_being_random() {
        assert_eq!(opening(&[0, 2, -3, 1, 50]), Some(4));
        assert_eq!(opening(&[0, 2, -3, 1, 20, 40, 60, 80]), Some(7));
        assert_eq!(opening(&[-13, 15, -24, 10, -13, 18, -28, 5, 95]), Some(8));
    }

    #[test]
    fn good_bad_slowly_improving_and_wholly_random_play_have_no_opening() {
        assert_eq!(opening(&[0, 60, 70]), Some(0));
        assert_eq!(opening(&[0, 0, -75, 80]), Some(0));
        assert_eq!(opening(&[0, 0, 5, 8, 12, 16, 20, 24, 30]), Some(0));
        assert_eq!(opening(&[0]), None);
    }

    /// A game of `random_moves` random moves, and then always the one with the lowest code.
    fn game(number: u64, random_moves: usize) -> Record<Reversi> {
        let mut random = Random::new(1, number);
        let mut line = Line::new(Reversi.start());
        loop {
            let mut moves = Reversi.legal_moves(line.end());
            moves.sort_by_key(|&played| Reversi.move_code(played));
            if Reversi.ply(line.end()) >= random_moves {
                moves.truncate(1);
            }
            if !random
                .pick(&moves)
                .is_some_and(|&played| line.push(&Reversi, played))
            {
                return Record::new(line);
            }
        }
    }

    #[test]
    fn a_game_with_no_model_is_judged_by_its_own_moves_and_each_window_by_itself() {
        let mut finder = OpeningFinder::new(&Reversi);
        finder.model = OnceCell::from(None);
        let mut trusted = Vec::new();
        let mut sink = |record: Record<Reversi>| {
            trusted.push(record.trusted_from);
            Ok::<(), ()>(())
        };
        for number in 0..WINDOW + 1000 {
            let random_moves = if number < WINDOW { 10 } else { 24 };
            finder
                .push(game(number as u64, random_moves), &mut sink)
                .unwrap();
        }
        finder.flush(&mut sink).unwrap();
        assert_eq!(trusted.len(), WINDOW + 1000);
        assert!((10..=12).contains(&trusted[0]), "{}", trusted[0]);
        assert!((24..=26).contains(&trusted[WINDOW]), "{}", trusted[WINDOW]);
    }
}
