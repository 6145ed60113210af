use crate::console::Console;
use anyhow::{Result, bail};
use evalsmith_engine::ErrorKind;
use evalsmith_models::{SHIPPED_PREFIX, shipped_recipes};
use evalsmith_trainer::Recipe;
use serde_json::json;

/// List the shipped recipes, or print one to edit
#[derive(clap::Args)]
#[command(after_help = "Example:\n  evalsmith recipe buro > mine.toml")]
pub struct Args {
    /// The recipe to print
    name: Option<String>,
    /// Print it with another value for a key, and with every default filled in; may be repeated
    #[arg(long, value_name = "KEY=VALUE", requires = "name")]
    set: Vec<String>,
}

pub fn run(args: &Args, console: &Console) -> Result<()> {
    let names: Vec<&str> = shipped_recipes().iter().map(|recipe| recipe.0).collect();
    let Some(name) = &args.name else {
        let line = |(name, text): &(&str, &str)| {
            format!(
                "{name:<16}{}",
                text.lines()
                    .next()
                    .unwrap_or_default()
                    .trim_start_matches("# ")
            )
        };
        return console.result(
            json!({ "recipes": names }),
            shipped_recipes()
                .iter()
                .map(line)
                .collect::<Vec<_>>()
                .join("\n"),
        );
    };
    // Only shipped recipes are printed, so a file of that name does not matter.
    let name = name.strip_prefix(SHIPPED_PREFIX).unwrap_or(name);
    match shipped_recipes().iter().find(|recipe| recipe.0 == name) {
        Some(_) if !args.set.is_empty() => {
            let mut recipe = Recipe::open(format!("{SHIPPED_PREFIX}{name}"))?;
            recipe
                .set(&args.set)
                .map_err(|error| error.context("--set").with_kind(ErrorKind::Usage))?;
            let text = recipe.to_toml();
            console.result(json!({ "name": name, "text": text }), text.trim_end())
        }
        Some((_, text)) => console.result(json!({ "name": name, "text": text }), text.trim_end()),
        None => bail!(
            "{name}: there is no such recipe; the shipped ones are {}",
            names.join(", ")
        ),
    }
}
