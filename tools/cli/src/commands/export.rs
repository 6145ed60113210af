use crate::console::{Console, usage};
use crate::flags::{GameName, Named, VariantArgs};
use anyhow::Result;
use clap::{ValueEnum, value_parser};
use evalsmith_arena::Encoding;
use evalsmith_arena::{Reading, RecipeChoice};
use evalsmith_data::{Archived, Input};
use evalsmith_engine::Game;
use evalsmith_models::{Model, is_book, open_book};
use evalsmith_toolkit::export::positions::Positions;
use evalsmith_toolkit::export::{self, write_weights};
use evalsmith_toolkit::games::AnyGame;
use evalsmith_toolkit::text::{count, quoted};
use evalsmith_trainer::Context;
use evalsmith_trainer::{Files, dataset_info};
use serde_json::json;
use std::path::PathBuf;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// An eval.dat for Edax, from a model of the edax recipe; or its book.dat, from a book
    Edax,
    /// A header for C99 and C++11, with the weights and an evaluator
    C,
    /// A JavaScript module, likewise
    Js,
    /// A Rust module on std alone, with the weights and the engine
    Rust,
    /// Arrays for NumPy: a model's weights, or positions and labels
    Npz,
    /// Positions and labels, to add features to for `fit`; or the positions and moves of a book
    Csv,
}

/// Write a model's weights, or labelled positions, for another program
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  evalsmith export reversi-tables --format c --out evalsmith.h\n  \
    evalsmith export reversi --format csv --out positions.csv\n  \
    evalsmith export amazons games.txt --format csv --out positions.csv",
    mut_arg("size", |arg| arg.help("The size of the board [default: the model's]")),
    mut_arg("rule", |arg| arg.help("What wins in gomoku [default: the model's]"))
)]
pub struct Args {
    /// A model file or a shipped model's name, or a book; for positions, a dataset or a game
    #[arg(value_name = "MODEL|DATASET|GAME")]
    source: PathBuf,
    /// After a game: the archives to take positions from [default: the built-in games]
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// What to write
    #[arg(long)]
    format: Format,
    /// Where to write it
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// For c and rust: put the weights in a file in data/ beside the source, even if they would fit in it
    #[arg(long)]
    weights_file: bool,
    /// For c: add this opening book
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// For positions: the recipe whose stages and labels to use [default: the game's tables]
    #[arg(long, value_name = "RECIPE")]
    recipe: Option<PathBuf>,
    /// For positions: write only so many, drawn from all of the inputs [default: all, or with --moves 300,000 rows]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    positions: Option<u32>,
    /// For csv: a row for each candidate move, from which `fit` learns a move order
    #[arg(long)]
    moves: bool,
    #[command(flatten)]
    text: Encoding,
    #[command(flatten)]
    variant: VariantArgs,
}

pub fn run(args: &Args, console: &Console, context: &Context) -> Result<()> {
    if args.weights_file && !matches!(args.format, Format::C | Format::Rust) {
        return Err(usage("--weights-file is for --format c and rust"));
    }
    if args.book.is_some() && args.format != Format::C {
        return Err(usage("--book is for --format c"));
    }
    if args.moves && args.format != Format::Csv {
        return Err(usage("--moves is for --format csv"));
    }
    let files = Files::default()
        .uses([&args.source])
        .uses(&args.recipe)
        .uses(&args.book);
    files.writes([&args.out]).check()?;
    if is_book(&args.source) && args.inputs.is_empty() {
        let format = args
            .format
            .to_possible_value()
            .expect("no format is hidden");
        return super::export_book::run(
            &args.source,
            format.get_name(),
            &args.out,
            console,
            context,
        );
    }
    let name = args
        .source
        .to_str()
        .and_then(|name| GameName::from_str(name, true).ok())
        .filter(|_| !args.source.is_file());
    let has_inputs = !args.inputs.is_empty();
    // Some models are called as their games, so for an .npz a game's name alone means the model.
    match (args.format, name) {
        (Format::Csv, Some(name)) => of_archives(
            &args.variant.choose(name, &Named::default())?,
            args,
            console,
            context,
        ),
        (Format::Npz, Some(name)) if has_inputs || args.positions.is_some() => of_archives(
            &args.variant.choose(name, &Named::default())?,
            args,
            console,
            context,
        ),
        _ if has_inputs => Err(usage(
            "inputs follow a game, as in `export reversi games.txt --format csv`",
        )),
        (Format::Csv | Format::Npz, None) => match dataset_info(&args.source) {
            Ok(info) => positions(
                &AnyGame::named(&info.game)?,
                &[Input::new(&args.source)],
                args,
                console,
                context,
            ),
            Err(_) if args.format == Format::Npz => weights(args, console, context),
            Err(error) => Err(anyhow::anyhow!(
                "{error}; for an archive, give its game first: `export GAME FILE`"
            )),
        },
        _ => weights(args, console, context),
    }
}

fn of_archives(game: &AnyGame, args: &Args, console: &Console, context: &Context) -> Result<()> {
    let reading = Reading {
        text: args.text.clone(),
        ..Reading::default()
    };
    let mut inputs = reading.inputs(&args.inputs, context)?;
    if args.inputs.is_empty() {
        inputs.extend(game.starter());
    }
    if inputs.is_empty() {
        return Err(usage(format!(
            "there are no built-in games of {}; give an archive",
            game.variant()
        )));
    }

    positions(game, &inputs, args, console, context)
}

fn positions(
    game: &AnyGame,
    inputs: &[Input],
    args: &Args,
    console: &Console,
    context: &Context,
) -> Result<()> {
    let _claim = context.claim(Files::default().reads(inputs).writes([&args.out]))?;
    let choice = RecipeChoice {
        recipe: args.recipe.clone(),
        ..RecipeChoice::default()
    };
    let recipe = &choice.open(game)?.0;
    let positions = Positions {
        game,
        inputs,
        recipe,
        report: context.report,
        sample: args.positions.map(|count| count as usize),
    };
    if args.moves {
        let written = positions.write_moves(&args.out)?;
        let text = format!(
            "wrote {} ({} moves of {} positions)",
            quoted(&args.out),
            count(written.rows),
            count(written.positions)
        );
        return console.result(json!(written), text);
    }
    let rows = if args.format == Format::Csv {
        positions.write_csv(&args.out)
    } else {
        positions.write_npz(&args.out)
    }?;
    console.result(
        json!({ "positions": rows }),
        format!("wrote {} ({} positions)", quoted(&args.out), count(rows)),
    )
}

fn weights(args: &Args, console: &Console, context: &Context) -> Result<()> {
    if args.recipe.is_some() || args.positions.is_some() {
        return Err(usage(
            "--recipe and --positions are for positions, as with --format csv",
        ));
    }
    let model = Model::open(&args.source)?;
    let game = &args.variant.applied_to(&model.provenance.game)?;
    let book = args
        .book
        .as_ref()
        .map(|path| open_book(game, path))
        .transpose()?;
    let format = match args.format {
        Format::Edax => export::Format::Edax,
        Format::C => export::Format::C {
            weights_file: args.weights_file,
            book,
        },
        Format::Js => export::Format::Js,
        Format::Rust => export::Format::Rust {
            weights_file: args.weights_file,
        },
        Format::Npz | Format::Csv => export::Format::Npz,
    };
    let written = write_weights(game, &model, format, &args.out, context)?;
    let mut text = format!(
        "wrote {} ({} bytes)",
        quoted(&args.out),
        count(written.bytes)
    );
    if let Some(path) = &written.weights_file {
        let path = quoted(path.as_ref());
        text += &match args.format {
            Format::Rust => format!("\nIt is built with the weights in {path}."),
            _ => format!(
                "\nIt loads its weights from {path}. For Botzone, upload that under Manage Storage."
            ),
        };
    }
    console.result(json!(written), text)
}
