//! The manual's commands, run as they stand.

use crate::sandbox::*;
use std::path::Path;

fn commands(page: &str) -> impl Iterator<Item = &str> {
    let lines = page
        .split("```sh\n")
        .skip(1)
        .flat_map(|block| block.split("```").next().unwrap().lines());
    lines.map(|line| line.split(" #").next().unwrap().trim())
}

/// Runs the `sh` blocks of a page in an empty folder, less the lines for installing, the network, a cluster or a browser.
#[cfg(unix)]
fn follow(page: &str) -> Sandbox {
    let page =
        std::fs::read_to_string(format!("{}/../../{page}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let page = page.replace("cargo run --release --", "evalsmith");
    let skipped = [
        "cargo ",
        "pip ",
        "rustup ",
        "egaroucid",
        "--slurm",
        "evalsmith play",
    ];
    let is_local = |line: &&str| !skipped.iter().any(|word| line.contains(word));
    let script = commands(&page)
        .filter(is_local)
        .collect::<Vec<_>>()
        .join("\n");
    let (sandbox, programs) = (
        Sandbox::new(),
        Path::new(PROGRAM).parent().unwrap().display(),
    );
    let mut shell = std::process::Command::new("bash");
    shell
        .args(["-euxc", &script])
        .current_dir(sandbox.path(""))
        .env("EVALSMITH_MIRROR", "none:");
    let output = shell
        .env(
            "PATH",
            format!("{programs}:{}", std::env::var("PATH").unwrap()),
        )
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", text(&output.stderr));
    sandbox
}

#[test]
#[cfg(unix)]
#[ignore = "takes minutes"]
fn the_readme_and_the_tutorial_end_with_a_bot() {
    assert!(follow("README.md").path("bot/launcher.py").is_file());
    let tutorial = follow("docs/tutorial.md");
    assert!(tutorial.path("upload/launcher.py").is_file() && tutorial.path("bot").is_file());
}

#[test]
#[cfg(unix)]
#[ignore = "needs GNU parallel"]
fn the_page_on_clusters_gives_the_same_games_under_gnu_parallel() {
    let sandbox = follow("docs/clusters.md");
    sandbox.json("selfplay reversi --games 200 --depth 4 --out whole.txt.gz");
    assert!(sandbox.read("games.txt.gz") == sandbox.read("whole.txt.gz"));
}

#[test]
fn the_chinese_pages_have_the_commands_of_the_english_ones() {
    let read = |page: &str| {
        std::fs::read_to_string(format!("{}/../../{page}", env!("CARGO_MANIFEST_DIR"))).unwrap()
    };
    for pages in [
        ["README.md", "README.zh.md"],
        ["docs/tutorial.md", "docs/zh/tutorial.md"],
        ["docs/your-own-bot.md", "docs/zh/your-own-bot.md"],
    ] {
        let [english, chinese] =
            pages.map(|page| commands(&read(page)).map(String::from).collect::<Vec<_>>());
        assert!(english == chinese && english.len() > 5, "{pages:?}");
    }
}

#[test]
fn every_command_has_an_example_a_row_in_the_manual_and_completions() {
    let sandbox = Sandbox::new();
    let help = |command: &str| {
        text(
            &sandbox
                .command(&format!("{command} --help"))
                .output()
                .unwrap()
                .stdout,
        )
    };
    let (overview, script) = (
        help(""),
        sandbox.json("completions zsh")["script"].to_string(),
    );
    let listed = overview
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .map_while(|line| line.split_whitespace().next());
    let commands: Vec<&str> = listed.filter(|&command| command != "help").collect();
    assert!(commands.len() > 20, "{overview}");
    for command in commands {
        assert!(
            help(command).contains(&format!("\n  evalsmith {command}")),
            "{command}"
        );
        assert!(
            include_str!("../../../../docs/commands.md").contains(&format!("| `{command} ")),
            "{command}"
        );
        assert!(script.contains(&format!("'{command}:")), "{command}");
    }
}
