//! A folder to run the program in.

use evalsmith_engine::reversi::Reversi;
use evalsmith_engine::{Game, Line, Random};
use serde_json::Value;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_evalsmith");
pub const WIPEOUT: &str = "d3c3b3d2e1d6d7e3f4";

/// A recipe that trains in a moment. More keys of `[fit]` may follow it.
pub const SMALL_RECIPE: &str = "game = 'reversi'\nstages = 6\nterms = ['parity', 'mobility']\n\
    patterns = ['a1 b1 c1 d1 b2', 'b2 c3 d4']\npruning.positions = 0\n[fit]\nbuilt_in = false\n";

pub struct Sandbox(tempfile::TempDir);

/// Splits at spaces outside single quotes.
fn words(line: &str) -> Vec<&str> {
    line.split('\'')
        .enumerate()
        .flat_map(|(index, part)| {
            if index % 2 == 1 {
                vec![part]
            } else {
                part.split_whitespace().collect()
            }
        })
        .collect()
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// Runs a command with this as its whole input.
pub fn feed(command: &mut Command, input: &[u8]) -> Output {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    child.wait_with_output().unwrap()
}

pub fn wait_until(condition: impl Fn() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(
            started.elapsed() < Duration::from_secs(180),
            "the wait was in vain"
        );
        std::thread::sleep(Duration::from_millis(2));
    }
}

impl Sandbox {
    pub fn new() -> Sandbox {
        Sandbox(tempfile::tempdir().unwrap())
    }

    /// With `games.txt` and `small.toml`.
    pub fn for_training(games: u64) -> Sandbox {
        let sandbox = Sandbox::new();
        sandbox.write("games.txt", transcripts(&random_games(1, games)));
        sandbox.write("small.toml", SMALL_RECIPE);
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    /// The lines of an archive, less its header and a shard's last.
    pub fn games(&self, name: &str) -> Vec<String> {
        text(&self.read(name))
            .lines()
            .filter(|line| !line.starts_with('#'))
            .map(str::to_string)
            .collect()
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(PROGRAM);
        command.args(words(line));
        command
    }

    /// Runs a suggested command as a shell would, and returns what it prints. The home folder is `ann`.
    #[cfg(unix)]
    pub fn paste(&self, line: &str) -> Vec<u8> {
        let script = format!("evalsmith() {{ \"$0\" \"$@\"; }}; {line}");
        let mut shell = self.program("sh");
        shell
            .args(["-c", &script, PROGRAM])
            .env("HOME", self.path("ann"));
        let output = shell.output().unwrap();
        assert!(output.status.success(), "{line}: {}", text(&output.stderr));
        output.stdout
    }

    fn program(&self, name: &str) -> Command {
        let mut command = Command::new(name);
        command
            .current_dir(self.0.path())
            .env("EVALSMITH_CACHE", self.path("cache"));
        for variable in ["all_proxy", "http_proxy", "https_proxy", "no_proxy"] {
            command
                .env_remove(variable)
                .env_remove(variable.to_uppercase());
        }
        // No test may reach a real archive.
        command.env("EVALSMITH_MIRROR", "none:");
        command
    }

    pub fn spawn(&self, line: &str) -> Child {
        self.command(line)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    }

    /// Starts a command, and kills it once `file` has so many bytes.
    pub fn kill_midway(&self, line: &str, file: &str, bytes: u64) {
        let mut child = self.spawn(line);
        wait_until(|| {
            self.path(file)
                .metadata()
                .is_ok_and(|found| found.len() >= bytes)
        });
        child.kill().unwrap();
        assert!(
            !child.wait().unwrap().success(),
            "{line} ended before it could be killed"
        );
    }

    /// The result and the warnings of a command that has to succeed.
    pub fn run(&self, line: &str) -> (Value, String) {
        let output = self.command(line).arg("--json").output().unwrap();
        assert!(output.status.success(), "{line}: {}", text(&output.stderr));
        (
            serde_json::from_slice(&output.stdout).unwrap(),
            text(&output.stderr),
        )
    }

    pub fn json(&self, line: &str) -> Value {
        self.run(line).0
    }

    /// Checks that a command fails with this status, and with each of `causes` in its message.
    pub fn exits(&self, status: i32, line: &str, causes: &[&str]) {
        let output = self.command(line).output().unwrap();
        let message = text(&output.stderr);
        assert_eq!(output.status.code(), Some(status), "{line}: {message}");
        assert!(
            causes.iter().all(|cause| message.contains(cause)),
            "{line}: {causes:?} is not in: {message}"
        );
    }

    pub fn fails(&self, line: &str, causes: &[&str]) {
        self.exits(1, line, causes);
    }
}

pub fn number(value: &Value) -> f64 {
    value
        .as_f64()
        .unwrap_or_else(|| panic!("{value} is no number"))
}

pub fn random_lines<G: Game>(game: &G, seed: u64, count: u64) -> Vec<Line<G>> {
    let play = |number| {
        let (mut random, mut line) = (Random::new(seed, number), Line::new(game.start()));
        while random
            .pick(&game.opening_moves(line.end()))
            .is_some_and(|&played| line.push(game, played))
        {}
        line
    };
    (0..count).map(play).collect()
}

pub fn random_games(seed: u64, count: u64) -> Vec<Line<Reversi>> {
    random_lines(&Reversi, seed, count)
}

pub fn transcripts(games: &[Line<Reversi>]) -> String {
    games
        .iter()
        .map(|line| Reversi.moves_text(&line.placements(&Reversi)) + "\n")
        .collect()
}
