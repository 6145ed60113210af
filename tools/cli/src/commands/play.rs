use crate::console::Console;
use crate::flags::{GameName, VariantArgs};
use anyhow::{Context, Result};
use evalsmith_engine::Game;
use evalsmith_models::Model;
use evalsmith_toolkit::play::{Site, serve};
use serde_json::json;
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;

const USUAL_PORT: u16 = 8064;

/// Play against a model in your browser
#[derive(clap::Args)]
#[command(
    after_help = "The page is served to this machine only, until Ctrl-C.\n\nExample:\n  evalsmith play reversi --model reversi.esm"
)]
pub struct Args {
    /// The game that the page opens with [default: the model's, or else reversi]
    #[arg(value_name = "GAME", ignore_case = true)]
    game: Option<GameName>,
    #[command(flatten)]
    variant: VariantArgs,
    /// A model to offer before the shipped ones; give several to offer them all
    #[arg(long = "model", value_name = "MODEL")]
    models: Vec<PathBuf>,
    /// The port; 0 takes any free one [default: 8064 if it is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
}

pub fn run(args: &Args, console: &Console) -> Result<()> {
    let models: Vec<Model> = args.models.iter().map(Model::open).collect::<Result<_, _>>()?;
    let first = match (args.game, models.first()) {
        (None, Some(model)) => args.variant.applied_to(&model.provenance.game),
        (game, _) => args.variant.choose(game.unwrap_or_default()),
    };
    let first = first?;
    models.first().map(|model| model.evaluator(&first)).transpose()?;
    let bind = |port: u16| {
        TcpListener::bind((Ipv4Addr::LOCALHOST, port)).with_context(|| format!("cannot listen on port {port}"))
    };
    let listener = args.port.map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind)?;
    let (site, port) = (Site::new(first.variant(), models)?, listener.local_addr()?.port());
    let address = format!("http://127.0.0.1:{port}/");
    console.result(
        json!({ "url": address, "port": port }),
        format!("Open {address} in your browser. Ctrl-C ends the server."),
    )?;
    serve(&listener, port, &site);
    Ok(())
}
