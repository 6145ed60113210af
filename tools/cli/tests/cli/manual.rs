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

/// A page of the manual. `.ci/run` also gives the last release's, whose commands have to keep working.
fn read(page: &str) -> String {
    let root = std::env::var("EVALSMITH_MANUAL")
        .unwrap_or(format!("{}/../..", env!("CARGO_MANIFEST_DIR")));
    std::fs::read_to_string(format!("{root}/{page}")).unwrap()
}

/// Runs the `sh` blocks of a page, less the lines for installing, the network, a cluster or a browser.
#[cfg(unix)]
fn follow_text(page: &str, sandbox: Sandbox) -> Sandbox {
    let page = page.replace("cargo run --release --", "evalsmith");
    // An evening's run is cut to seconds.
    let page = page.replace("--hours 3", "--scale 0.0005");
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
    let programs = Path::new(PROGRAM).parent().unwrap().display();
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

/// The same for a whole page, in an empty folder.
#[cfg(unix)]
fn follow(page: &str) -> Sandbox {
    follow_text(&read(page), Sandbox::new())
}

#[test]
#[cfg(unix)]
#[ignore = "takes minutes"]
fn the_readme_and_the_tutorial_end_with_a_bot() {
    // The released pages end with the launcher.
    let has_bot = |sandbox: &Sandbox, launcher: &str| {
        sandbox.path("bot.cpp").is_file() || sandbox.path(launcher).is_file()
    };
    assert!(has_bot(&follow("README.md"), "bot/launcher.py"));
    let tutorial = follow("docs/tutorial.md");
    assert!(has_bot(&tutorial, "upload/launcher.py"));
    assert!(tutorial.path("bot").is_file());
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
#[cfg(unix)]
#[ignore = "needs g++, and takes minutes"]
fn the_page_on_ones_own_bot_ends_with_a_file_to_upload() {
    let sandbox = Sandbox::new();
    sandbox.write("bot.cpp", read("examples/bot/bot.cpp"));
    sandbox.write(
        "gomoku.cpp",
        include_str!("../../../../examples/bot/gomoku.cpp"),
    );
    let page = read("docs/your-own-bot.md");
    let steps = &page[..page.find("## Which version is best").unwrap()];
    crate::exports::compile(&follow_text(steps, sandbox), "g++ -O2 upload.cpp -o upload");
}

/// Most examples name files that the reader has, so they cannot be run. Each still has to be a command with its flags.
#[test]
#[cfg(unix)]
fn every_command_that_a_page_shows_is_understood() {
    let readme = read("README.md");
    let pages = readme
        .split("](")
        .filter_map(|link| link.split([')', '#']).next());
    let pages: std::collections::BTreeSet<&str> = pages
        .filter(|page| page.starts_with("docs/") && page.ends_with(".md"))
        .collect();
    let sandbox = Sandbox::new();
    let mut understood = 0;
    for page in pages {
        let page = read(page).replace("\\\n", " ");
        for line in commands(&page).filter_map(|line| line.strip_prefix("evalsmith ")) {
            let arguments = line
                .split(" | ")
                .next()
                .unwrap()
                .split(" > ")
                .next()
                .unwrap()
                .split(" < ")
                .next()
                .unwrap();
            let mut shell = std::process::Command::new("bash");
            shell
                .args(["-fc", &format!("\"$0\" {arguments} --help"), PROGRAM])
                .current_dir(sandbox.path(""));
            let output = shell.output().unwrap();
            assert!(output.status.success(), "{line}: {}", text(&output.stderr));
            understood += 1;
        }
    }
    assert!(understood > 50, "{understood}");
}

#[test]
fn the_chinese_pages_have_the_commands_of_the_english_ones() {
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
