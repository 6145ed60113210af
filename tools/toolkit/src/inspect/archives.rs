//! The counts of archives, of whichever games they hold.

use crate::games::AnyGame;
use evalsmith_data::{Archived, Input, ReadOptions, Record, Sorting, Wanted, survey};
use evalsmith_engine::{Error, Game, Scale, mix};
use evalsmith_models::FileKind;
use evalsmith_trainer::{InputReport, Reporter, dataset_info, read_input};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet, HashSet};

#[derive(Default, Serialize)]
pub struct ArchiveCounts {
    pub variants: BTreeSet<String>,
    pub formats: BTreeSet<&'static str>,
    pub games: u64,
    pub distinct: u64,
    /// Without merging symmetric games.
    pub distinct_as_written: u64,
    pub rejected: u64,
    pub skipped: BTreeMap<&'static str, u64>,
    pub bad_files: u64,
    /// Files that were passed over.
    pub other_files: u64,
    pub unfinished: u64,
    /// Games that end on an illegal move, which `moves` counts.
    pub forfeits: u64,
    pub moves: u64,
    pub games_with_pass: u64,
    pub scored_positions: u64,
    pub black_wins: u64,
    pub white_wins: u64,
    pub draws: u64,
    /// Black's, in the finished games that have a margin.
    pub mean_score: Option<f64>,
    pub trusted_from: Option<(usize, usize)>,
}

#[derive(Default)]
struct Counter {
    counts: ArchiveCounts,
    games_with_margin: u64,
    summed_margins: i64,
    keys: HashSet<u64>,
    hashes: HashSet<u64>,
}

impl Counter {
    fn add<G: Game>(&mut self, game: &G, record: &Record<G>) {
        let counts = &mut self.counts;
        let passes = record
            .line
            .moves()
            .iter()
            .filter(|&&played| Some(played) == game.pass())
            .count();
        let forfeit = record.forfeit.filter(|&played| Some(played) != game.pass());
        let hash = record
            .line
            .positions()
            .iter()
            .map(|position| game.hash(position))
            .fold(0, mix);
        counts.games += 1;
        counts.distinct += u64::from(self.keys.insert(record.line.key(game)));
        counts.distinct_as_written += u64::from(self.hashes.insert(hash));
        counts.moves += (record.line.moves().len() - passes) as u64 + u64::from(forfeit.is_some());
        counts.forfeits += u64::from(record.forfeit.is_some());
        counts.games_with_pass += u64::from(passes > 0);
        counts.scored_positions += record.labels.iter().flatten().count() as u64;
        let result = record.result(game);
        match result {
            None => counts.unfinished += 1,
            Some(0) => counts.draws += 1,
            Some(1..) => counts.black_wins += 1,
            Some(_) => counts.white_wins += 1,
        }
        if let Some(margin) = result.filter(|_| game.scale() == Scale::Margin) {
            self.games_with_margin += 1;
            self.summed_margins += i64::from(margin);
            counts.mean_score = Some(self.summed_margins as f64 / self.games_with_margin as f64);
        }
    }

    fn read<G: Archived>(
        &mut self,
        game: &G,
        input: &Input,
        options: &ReadOptions,
        report: Reporter,
    ) -> Result<InputReport, Error> {
        read_input(game, input, options, report, &mut |record| {
            self.add(game, &record);
            Ok(())
        })
    }

    fn add_report(&mut self, variant: String, found: InputReport) {
        let counts = &mut self.counts;
        counts.variants.extend((found.games > 0).then_some(variant));
        counts.formats.extend(found.formats);
        counts.rejected += found.rejected;
        counts.bad_files += found.bad_files;
        counts.other_files += found.other_files;
        found
            .skipped
            .into_iter()
            .for_each(|(cause, count)| *counts.skipped.entry(cause).or_default() += count);
        let spans = counts.trusted_from.into_iter().chain(found.trusted_from);
        counts.trusted_from = spans.reduce(|one, other| (one.0.min(other.0), one.1.max(other.1)));
    }
}

/// The game to assume where the files do not say. A size or a rule alone means the first game that has a choice of them.
fn assumed_game(wanted: &Wanted) -> Result<AnyGame, Error> {
    let has_choice = wanted.size.is_some() || wanted.rule.is_some();
    let first = AnyGame::list()
        .find(|about| !has_choice || about.sizes.is_some())
        .map(|about| about.name);
    AnyGame::new(
        wanted.game.as_deref().or(first).unwrap_or_default(),
        wanted.size,
        wanted.rule.as_deref(),
    )
}

/// The games that an input's files are for, as far as they are wanted and supported.
fn games_in(input: &Input, wanted: &Wanted) -> Result<Vec<AnyGame>, Error> {
    let variants = match input.file() {
        Some(path) if FileKind::of(path).is_some() => vec![dataset_info(path)?.game],
        // A pipe can be read only once.
        None if !input.path.is_dir() && !input.is_built_in() => Vec::new(),
        _ => survey(input, wanted)?,
    };
    let is_wanted = |game: &AnyGame| wanted.game.as_ref().is_none_or(|name| name == game.name());
    Ok(variants
        .iter()
        .filter_map(|variant| AnyGame::named(variant).ok())
        .filter(is_wanted)
        .collect())
}

/// Each game that the inputs hold, with an input that gives its records. What `wanted` leaves open, each file decides.
pub fn by_game(inputs: &[Input], wanted: &Wanted) -> Result<Vec<(AnyGame, Input)>, Error> {
    let assumed = assumed_game(wanted)?;
    let is_named = wanted.game.is_some() || wanted.size.is_some() || wanted.rule.is_some();
    let rule = wanted.rule.as_deref().map(str::to_lowercase);
    let wanted = Wanted {
        game: is_named.then(|| assumed.name().to_string()),
        size: wanted.size,
        rule,
    };
    let mut sorted = Vec::new();
    for input in inputs {
        let mut games = games_in(input, &wanted)?;
        games.extend(games.is_empty().then_some(assumed));
        let mut input = input.clone();
        let variants = games.iter().map(AnyGame::variant).collect();
        input.sorting = (games.len() > 1).then(|| Sorting {
            wanted: wanted.clone(),
            variants,
        });
        sorted.extend(games.into_iter().map(|game| (game, input.clone())));
    }
    Ok(sorted)
}

/// Counts all the games of the inputs.
pub fn count_archives(
    inputs: &[Input],
    wanted: &Wanted,
    options: &ReadOptions,
    report: Reporter,
) -> Result<ArchiveCounts, Error> {
    let mut counter = Counter::default();
    for (any, input) in by_game(inputs, wanted)? {
        let found = dispatch!(&any, game => counter.read(game, &input, options, report))?;
        counter.add_report(any.variant(), found);
    }
    if counter.counts.games == 0 {
        return Err(Error::new("the inputs hold no games"));
    }
    Ok(counter.counts)
}
