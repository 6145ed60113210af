//! The counts of archives, of whichever games they hold.

use super::{Args, fields};
use crate::console::Console;
use crate::flags::GameName;
use anyhow::Result;
use evalsmith_data::{Archived, Input, Record, survey};
use evalsmith_engine::{Game, Scale, mix};
use evalsmith_models::FileKind;
use evalsmith_toolkit::games::AnyGame;
use evalsmith_toolkit::text::{count, span};
use evalsmith_toolkit::with_game;
use evalsmith_trainer::{Progress, dataset_info, read_records};
use serde::Serialize;
use serde_json::json;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;

#[derive(Default, Serialize)]
struct Counts {
    variants: BTreeSet<String>,
    formats: BTreeSet<&'static str>,
    games: u64,
    distinct: u64,
    /// Without merging symmetric games.
    distinct_as_written: u64,
    rejected: u64,
    skipped: BTreeMap<&'static str, u64>,
    bad_files: u64,
    unfinished: u64,
    /// Games that end on an illegal move, which `moves` counts.
    forfeits: u64,
    moves: u64,
    games_with_pass: u64,
    scored_positions: u64,
    black_wins: u64,
    white_wins: u64,
    draws: u64,
    mean_score: Option<f64>,
    trusted_from: Option<(usize, usize)>,
    /// The number of finished games that have a margin, and its sum.
    #[serde(skip)]
    margins: (u64, i64),
    #[serde(skip)]
    keys: HashSet<u64>,
    #[serde(skip)]
    hashes: HashSet<u64>,
}

impl Counts {
    fn add<G: Game>(&mut self, game: &G, record: &Record<G>) {
        let placements = record.line.placements(game).len();
        let forfeit = record.forfeit.filter(|&played| Some(played) != game.pass());
        self.games += 1;
        self.distinct += u64::from(self.keys.insert(record.line.key(game)));
        let hash = record.line.positions().iter().map(|position| game.hash(position)).fold(0, mix);
        self.distinct_as_written += u64::from(self.hashes.insert(hash));
        self.moves += placements as u64 + u64::from(forfeit.is_some());
        self.forfeits += u64::from(record.forfeit.is_some());
        self.games_with_pass += u64::from(placements < record.line.moves().len());
        self.scored_positions += record.labels.iter().flatten().count() as u64;
        let result = record.result(game);
        match result {
            None => self.unfinished += 1,
            Some(0) => self.draws += 1,
            Some(1..) => self.black_wins += 1,
            Some(_) => self.white_wins += 1,
        }
        if let Some(margin) = result.filter(|_| game.scale() == Scale::Margin) {
            self.margins = (self.margins.0 + 1, self.margins.1 + i64::from(margin));
            self.mean_score = Some(self.margins.1 as f64 / self.margins.0 as f64);
        }
    }

    fn read<G: Archived>(
        &mut self,
        game: &G,
        inputs: &[Input],
        args: &Args,
        report: &(dyn Fn(Progress) + Sync),
    ) -> Result<()> {
        let reports = read_records(game, inputs, &args.read.options(), report, &mut |record| {
            self.add(game, &record);
            Ok(())
        })?;
        self.variants.insert(game.variant());
        for input in reports {
            self.formats.extend(input.formats);
            (self.rejected, self.bad_files) = (self.rejected + input.rejected, self.bad_files + input.bad_files);
            input.skipped.into_iter().for_each(|(cause, count)| *self.skipped.entry(cause).or_default() += count);
            let spans = self.trusted_from.into_iter().chain(input.trusted_from);
            self.trusted_from = spans.reduce(|one, other| (one.0.min(other.0), one.1.max(other.1)));
        }
        Ok(())
    }
}

/// The variants to read an input as, and whether it may prove to have no games of the last.
fn variants(input: &Input) -> Result<(Vec<String>, bool)> {
    if let Some(path) = input.file().filter(|path| FileKind::of(path).is_some()) {
        return Ok((vec![dataset_info(path)?.game], false));
    }
    // A pipe can be read only once.
    let is_pipe = input.path == Path::new("-") || (input.file().is_none() && !input.path.is_dir());
    let (mut variants, has_others) = if is_pipe { (Vec::new(), true) } else { survey(input)? };
    if variants.len() > 1 {
        variants.retain(|variant| AnyGame::of_variant(variant).is_ok());
    }
    let may_lack_reversi = has_others && !variants.is_empty() && !variants.iter().any(|variant| variant == "reversi");
    variants.extend((variants.is_empty() || may_lack_reversi).then(|| "reversi".to_string()));
    Ok((variants, may_lack_reversi))
}

pub fn run(args: &Args, console: &Console) -> Result<()> {
    let inputs = args.read.inputs(&args.inputs, None, console)?;
    let (mut counts, report) = (Counts::default(), &|progress: Progress| console.progress(progress));
    let mut by_variant: BTreeMap<String, Vec<Input>> = BTreeMap::new();
    let is_chosen = args.game.is_some() || args.variant.size.is_some() || args.variant.rule.is_some();
    for input in inputs.iter().filter(|_| !is_chosen) {
        let (mut variants, may_lack_last) = variants(input)?;
        if may_lack_last
            && Counts::default()
                .read(&evalsmith_engine::reversi::Reversi, std::slice::from_ref(input), args, &|_| {})
                .is_err()
        {
            variants.pop();
        }
        variants.into_iter().for_each(|variant| by_variant.entry(variant).or_default().push(input.clone()));
    }
    if is_chosen {
        let chosen = args.variant.choose(args.game.unwrap_or(GameName::Gomoku));
        with_game!(chosen, game => counts.read(game, &inputs, args, report))?;
    }
    for (variant, inputs) in by_variant {
        let game = AnyGame::of_variant(&variant).map_err(|error| error.context(inputs[0].path.display().to_string()));
        with_game!(game, game => counts.read(game, &inputs, args, report))?;
    }

    let mut result = json!(counts);
    result["type"] = json!("archives");
    let some = |number: u64| if number > 0 { count(number) } else { String::new() };
    let causes: String =
        counts.skipped.iter().map(|(cause, number)| format!("\n  {:<16}{cause}", count(*number))).collect();
    let text = fields(&[
        ("game", Vec::from_iter(counts.variants).join(", ")),
        ("format", Vec::from_iter(counts.formats).join(", ")),
        ("games", count(counts.games)),
        (
            "distinct",
            format!("{} up to symmetry, {} as written", count(counts.distinct), count(counts.distinct_as_written)),
        ),
        ("rejected", count(counts.rejected) + &causes),
        ("bad files", some(counts.bad_files)),
        ("unfinished", count(counts.unfinished)),
        ("  on a foul", some(counts.forfeits)),
        ("moves", count(counts.moves)),
        ("games with a pass", some(counts.games_with_pass)),
        ("scored positions", count(counts.scored_positions)),
        ("Black wins", count(counts.black_wins)),
        ("White wins", count(counts.white_wins)),
        ("draws", count(counts.draws)),
        ("mean score", counts.mean_score.map(|mean| format!("{mean:.2} (Black's, in discs)")).unwrap_or_default()),
        ("trusted from move", counts.trusted_from.map_or("-".to_string(), span)),
    ]);
    console.result(result, text)
}
