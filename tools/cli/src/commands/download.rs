use crate::console::{Console, usage};
use anyhow::Result;
use evalsmith_data::{Archive, catalogue};
use evalsmith_toolkit::download::{DEFAULT_TIMEOUT, Fetcher, cache};
use evalsmith_toolkit::text::quoted;
use evalsmith_trainer::Progress;
use serde_json::{Value, json};
use std::path::PathBuf;

/// List the public archives, or fetch some by name
#[derive(clap::Args)]
#[command(
    after_help = "Files go into the folder in EVALSMITH_CACHE, or else the user's cache. Other commands take an archive's \
    name as an input, and fetch it if need be. The usual proxy variables and the system's certificates apply.\n\nExample:\n  evalsmith download logistello wthor\n  \
    evalsmith train reversi logistello wthor"
)]
pub struct Args {
    /// The archives to fetch
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// Keep them in this folder, each in a folder of its name [default: the cache]
    #[arg(long, value_name = "DIR")]
    dir: Option<PathBuf>,
    /// Fetch each file by its own name from under this address [default: EVALSMITH_MIRROR, or else from its maker]
    #[arg(long, value_name = "URL")]
    mirror: Option<String>,
    /// Try again after so many milliseconds of silence
    #[arg(long, value_name = "MS", default_value_t = DEFAULT_TIMEOUT, value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
}

pub fn run(args: &Args, console: &Console) -> Result<()> {
    let catalogue = catalogue();
    let root = args.dir.clone().map_or_else(cache, Ok)?;
    if args.names.is_empty() {
        let entry = |archive: &Archive| {
            let Archive {
                name,
                game,
                about,
                size,
                maker,
                terms,
                ..
            } = archive;
            format!(
                "{name} ({game}): {about}\n  size: {size}\n  made by: {maker}\n  terms: {terms}"
            )
        };
        let as_json = |archive: &Archive| {
            let Archive {
                name,
                game,
                about,
                size,
                maker,
                terms,
                ..
            } = archive;
            let addresses: Vec<&String> = archive.files.iter().map(|file| &file.address).collect();
            json!({ "name": name, "game": game, "about": about, "size": size, "maker": maker, "terms": terms, "addresses": addresses })
        };
        let text = format!(
            "{}\n\nthey are kept in {}",
            catalogue.iter().map(entry).collect::<Vec<_>>().join("\n"),
            quoted(&root)
        );
        return console.result(
            json!({ "archives": Value::from_iter(catalogue.iter().map(as_json)) }),
            text,
        );
    }
    let known = catalogue
        .iter()
        .map(|archive| archive.name)
        .collect::<Vec<_>>()
        .join(", ");
    let find = |name: &String| {
        let found = catalogue
            .iter()
            .find(|archive| archive.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| usage(format!("there is no archive {name:?}; there are {known}")))
    };
    let archives: Vec<&Archive> = args.names.iter().map(find).collect::<Result<_>>()?;
    let report = &|progress: Progress| console.progress(progress);
    let fetcher = Fetcher::new(args.mirror.clone(), args.timeout, report);
    let folders: Vec<PathBuf> = archives
        .iter()
        .map(|archive| fetcher.fetch(archive, &root))
        .collect::<Result<_, _>>()?;
    let line = |(archive, folder): (&&Archive, &PathBuf)| {
        format!("{} is in {}", archive.name, quoted(folder))
    };
    let paths: Vec<_> = folders
        .iter()
        .map(|folder| folder.to_string_lossy())
        .collect();
    console.result(
        json!({ "paths": paths }),
        archives
            .iter()
            .zip(&folders)
            .map(line)
            .collect::<Vec<_>>()
            .join("\n"),
    )
}
