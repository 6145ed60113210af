//! Models, `.npz` files, datasets, checkpoints, books and shards. A checksum would stop nearly every change, so an input is
//! a letter for the kind of file and its unpacked frames, and the envelope is made here. Other inputs are whole files.

use evalsmith_arena::MatchResult;
use evalsmith_data::Input;
use evalsmith_engine::amazons::Amazons;
use evalsmith_engine::ataxx::Ataxx;
use evalsmith_engine::gomoku::Gomoku;
use evalsmith_engine::nogo::NoGo;
use evalsmith_engine::reversi::Reversi;
use evalsmith_engine::{Game, Limits, SearchOptions, Searcher};
use evalsmith_models::{FileKind, FrameReader, FrameWriter, Model, open_book};
use evalsmith_trainer::{Recipe, Training, dataset_info, dataset_positions, merge, train};
use std::io::{Cursor, Read, Write};
use std::path::Path;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

const KINDS: [(u8, FileKind); 4] = [
    (b'm', FileKind::Model),
    (b'd', FileKind::Dataset),
    (b'c', FileKind::Checkpoint),
    (b'b', FileKind::Book),
];
const BETWEEN_FRAMES: &[u8; 4] = b"\xfe\n-\n";
const LAYERS_NPZ: &[u8] = include_bytes!("../../cli/tests/fixtures/2/layers.npz");

macro_rules! fixture {
    ($name:literal) => {
        &include_bytes!(concat!("../../cli/tests/fixtures/1/", $name))[..]
    };
}

fn seal(kind: FileKind, mut frames: &[u8]) -> std::io::Result<Vec<u8>> {
    let mut writer = FrameWriter::new(Vec::new(), kind)?;
    while let Some(length) = frames
        .windows(BETWEEN_FRAMES.len())
        .position(|window| window == BETWEEN_FRAMES)
    {
        writer.bytes(&frames[..length])?;
        frames = &frames[length + BETWEEN_FRAMES.len()..];
    }
    writer.finish()
}

fn plays<G: Game>(game: &G, model: &Model) -> bool {
    let options = SearchOptions {
        table_megabytes: 0,
        ..SearchOptions::default()
    };
    let Ok(mut searcher) = model
        .evaluator(game)
        .and_then(|evaluator| game.searcher(&evaluator, &options))
    else {
        return false;
    };
    let limits = Limits {
        depth: Some(4),
        ..Limits::time(std::time::Duration::from_millis(2))
    };
    (0..3).fold(game.start(), |position, _| {
        let best = searcher.search(&position, &limits).best;
        best.and_then(|best| game.play(&position, best))
            .expect("any model gives a legal move")
    });
    true
}

fn opens(kind: FileKind, path: &Path) -> bool {
    let recipe = || {
        Recipe::parse(
            Path::new("recipe"),
            &String::from_utf8_lossy(fixture!("recipe.toml")),
        )
    };
    match kind {
        FileKind::Model => Model::open(path).is_ok_and(|model| {
            plays(&Reversi, &model)
                | plays(&NoGo, &model)
                | plays(&Ataxx::default(), &model)
                | plays(&Gomoku::default(), &model)
                | plays(&Amazons::default(), &model)
        }),
        FileKind::Dataset => {
            let positions = recipe().and_then(|recipe| {
                dataset_positions(&Reversi, path, &recipe, &mut |_, _, _| Ok(()))
            });
            dataset_info(path).is_ok() & positions.is_ok()
        }
        FileKind::Checkpoint => recipe().is_ok_and(|recipe| {
            let games = vec![Input::built_in("games.txt", fixture!("games.txt"))];
            let mut training = Training::new(recipe, games, path.with_extension(""));
            training.resume = true;
            train(&Reversi, &training, &|_| {}).is_ok()
        }),
        FileKind::Book => open_book(&Reversi, path)
            .is_ok_and(|book| !book.moves(&Reversi, &Reversi.start()).is_empty()),
    }
}

/// The fixture's `.npz` with one array replaced: a byte that chooses which, and then its contents.
fn npz_with(bytes: &[u8]) -> Option<Vec<u8>> {
    let (&chosen, contents) = bytes.split_first()?;
    let mut fixture = ZipArchive::new(Cursor::new(LAYERS_NPZ)).ok()?;
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..fixture.len() {
        let is_chosen = index == usize::from(chosen) % fixture.len();
        let member = fixture.by_index(index).ok()?;
        if is_chosen {
            zip.start_file(member.name(), SimpleFileOptions::default())
                .ok()?;
            zip.write_all(contents).ok()?;
        } else {
            zip.raw_copy_file(member).ok()?;
        }
    }
    Some(zip.finish().ok()?.into_inner())
}

fn npz_seeds() -> Vec<Vec<u8>> {
    let mut fixture = ZipArchive::new(Cursor::new(LAYERS_NPZ)).expect("the fixture is sound");
    let count = fixture.len();
    let seed = |index: usize| {
        let mut seed = vec![b'n', index as u8];
        fixture
            .by_index(index)
            .expect("it is there")
            .read_to_end(&mut seed)
            .expect("it is sound");
        seed
    };
    (0..count).map(seed).collect()
}

pub fn run(bytes: &[u8]) -> bool {
    if let Some(npz) = bytes.strip_prefix(b"n").and_then(npz_with) {
        return Model::from_bytes("model.npz", &npz).is_ok_and(|model| plays(&Reversi, &model));
    }
    let kind = KINDS
        .iter()
        .find(|kind| bytes.first() == Some(&kind.0))
        .map(|kind| kind.1);
    let sealed = kind.map(|kind| seal(kind, &bytes[1..]).expect("it is in memory"));
    let (_folder, path) = crate::file("model.checkpoint", sealed.as_deref().unwrap_or(bytes));
    match FileKind::of(&path) {
        Some(kind) => opens(kind, &path),
        None => {
            MatchResult::of_archive(&path).is_ok()
                & merge(std::slice::from_ref(&path), &path.with_extension("txt")).is_ok()
        }
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let files = [
        fixture!("tables.esm"),
        fixture!("net.esm"),
        fixture!("gomoku.esm"),
        fixture!("amazons.esm"),
        fixture!("dataset.esd"),
        fixture!("resumed.esm.checkpoint"),
        fixture!("book.esb"),
        include_bytes!("../../cli/tests/fixtures/2/layers.esm"),
        include_bytes!("../../cli/tests/fixtures/3/net.esm"),
    ];
    let unseal = |file: &&[u8]| {
        let open = |&(letter, kind): &(u8, FileKind)| {
            Some((letter, FrameReader::new(*file, kind, "seed").ok()?))
        };
        let (letter, mut reader) = KINDS
            .iter()
            .find_map(open)
            .expect("a fixture is of some kind");
        let frames = std::iter::from_fn(|| reader.bytes().ok())
            .flat_map(|frame| [frame, BETWEEN_FRAMES.to_vec()]);
        [letter].into_iter().chain(frames.flatten()).collect()
    };
    let shard = b"# evalsmith games 1 reversi by=match; seed=1; shard=0/1\nf5 | note {\"black\":0,\"winner\":1}\n";
    files
        .iter()
        .map(unseal)
        .chain([files[0], files[6], shard].map(<[u8]>::to_vec))
        .chain(npz_seeds())
        .collect()
}
