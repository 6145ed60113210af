use crate::console::Console;
use crate::flags::{BookArg, GameName, Named, VariantArgs};
use anyhow::{Context as _, Result};
use evalsmith_engine::Game;
use evalsmith_models::{BookInfo, Model};
use evalsmith_toolkit::play::{Site, USUAL_PORT, serve, write_page};
use evalsmith_trainer::Context;
use serde_json::json;
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};

/// Play and analyse in your browser, or write the page as files to publish
#[derive(clap::Args)]
#[command(
    after_help = "The page is served to this machine only, until Ctrl-C.\n\nExamples:\n  evalsmith play reversi --model reversi.esm\n  \
        evalsmith play gomoku --model gomoku.esm --out site"
)]
pub struct Args {
    /// The game that the page opens with [default: the book's or the model's, or else reversi]
    #[arg(value_name = "GAME", ignore_case = true)]
    game: Option<GameName>,
    #[command(flatten)]
    variant: VariantArgs,
    /// A model to offer before the shipped ones; give several to offer them all
    #[arg(long = "model", value_name = "MODEL")]
    models: Vec<PathBuf>,
    #[command(flatten)]
    book: BookArg,
    /// The port; 0 takes any free one [default: 8064 if it is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Write the page into this folder, with the engine in WebAssembly, so that it needs no evalsmith
    #[arg(long, value_name = "DIR", conflicts_with = "port")]
    out: Option<PathBuf>,
}

fn publish(site: Site, folder: &Path, console: &Console, context: &Context) -> Result<()> {
    let bytes = write_page(site, folder, context)?;
    let text = format!(
        "Wrote the page to {}: {:.1} MB. Any web host can serve that folder, such as GitHub Pages.\n\
         To try it, run `python3 -m http.server --bind 127.0.0.1` in it, and open http://127.0.0.1:8000/.",
        folder.display(),
        bytes as f64 / 1e6
    );
    console.result(
        json!({ "out": folder.to_string_lossy(), "bytes": bytes }),
        text,
    )
}

pub fn run(args: &Args, console: &Console, context: &Context) -> Result<()> {
    let models: Vec<Model> = args
        .models
        .iter()
        .map(Model::open)
        .collect::<Result<_, _>>()?;
    let book_info = args.book.path().map(BookInfo::open).transpose()?;
    let of_book = book_info.as_ref().map(|book| &book.0.game);
    let stored = of_book.or(models.first().map(|model| &model.provenance.game));
    let first = match (args.game, stored) {
        (None, Some(variant)) => args.variant.applied_to(variant),
        (game, _) => args.variant.choose(
            game.unwrap_or_default(),
            &Named {
                models: Vec::from_iter(args.models.first().cloned()),
                ..Named::default()
            },
        ),
    };
    let first = first?;
    models
        .first()
        .map(|model| model.evaluator(&first))
        .transpose()?;
    let is_any_game = args.game.is_none() && stored.is_none();
    let mut site = Site::new(first.variant(), models)?;
    site.book = args.book.open(&first)?;
    if let Some(folder) = &args.out {
        if !is_any_game {
            site.keep_own_games();
        }
        return publish(site, folder, console, context);
    }
    let bind = |port: u16| {
        TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .with_context(|| format!("cannot listen on port {port}"))
    };
    let listener = args
        .port
        .map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind)?;
    let port = listener.local_addr()?.port();
    let address = format!("http://127.0.0.1:{port}/");
    console.result(
        json!({ "url": address, "port": port }),
        format!("Open {address} in your browser. Ctrl-C ends the server."),
    )?;
    serve(&listener, port, &site);
    Ok(())
}
