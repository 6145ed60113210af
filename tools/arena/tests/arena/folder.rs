//! A folder with scripted engines in it.

use evalsmith_arena::{Entrant, MatchResult, Pairs, Playable, Spec, play_pairs};
use evalsmith_engine::gomoku::Gomoku;
use evalsmith_engine::{Error, Limits, Line};
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

pub const OWN_GOMOKU: &str = "model=gomoku-hand,depth=2,hash=1";
pub const OWN_REVERSI: &str = "model=reversi-hand,depth=1,hash=1";

/// Sets `x` and `y` to a Gomoku point that `$line` does not name. Its points never touch, so it never wins.
pub const PICK: &str = r#"pick() {
    for y in 0 2 4 6 8 10 12 14; do for x in 0 2 4 6 8 10 12 14; do
        case $line in *"\"x\":$x,\"y\":$y}"*) ;; *) return ;; esac
    done; done
}
"#;

/// Answers with that point.
pub const RESPONSE: &str = r#"echo "{\"response\":{\"x\":$x,\"y\":$y}}""#;

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Folder {
        Folder(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The spec of a script that runs in this folder.
    pub fn script(&self, keys: &str, name: &str, text: &str) -> String {
        self.write(name, text);
        format!("{keys},dir={},cmd=sh {name}", self.0.path().display())
    }

    /// A Gomoku bot that is started for each turn, and ends with `answer`.
    pub fn bot(&self, name: &str, answer: &str) -> String {
        self.script(
            "protocol=botzone",
            name,
            &format!("{PICK}read -r line; pick\n{answer}"),
        )
    }

    /// A match whose games are saved in `games.txt`.
    pub fn plan<G: Playable>(&self, pairs: u64) -> Pairs<G> {
        let mut plan = Pairs::new(pairs);
        plan.out = Some(self.path("games.txt"));
        plan
    }

    /// The same from these openings.
    pub fn plan_from<G: Playable>(&self, game: &G, pairs: u64, openings: &[&str]) -> Pairs<G> {
        let line = |moves: &&str| {
            Line::replay(game, game.start(), &game.parse_moves(moves).unwrap()).unwrap()
        };
        let mut plan = self.plan(pairs);
        plan.openings = openings.iter().map(line).collect();
        plan
    }

    /// One pair of Gomoku games from the empty board, between our engine and `spec`.
    pub fn face(&self, spec: &str) -> MatchResult {
        self.face_sharing(spec, &Limits::default())
    }

    /// The same with limits for a spec that has none.
    pub fn face_sharing(&self, spec: &str, shared: &Limits) -> MatchResult {
        let game = Gomoku::default();
        let spec = spec.parse::<Spec>().unwrap().or_limits(shared);
        let own = entrant(&game, OWN_GOMOKU).unwrap();
        let other = Entrant::new(&game, &spec, &Default::default()).unwrap();
        play_pairs(
            &game,
            [&own, &other],
            &self.plan_from(&game, 1, &[""]),
            &|_| {},
        )
        .unwrap()
    }
}

pub fn milliseconds_a_move(milliseconds: u64) -> Limits {
    Limits {
        move_time: Some(Duration::from_millis(milliseconds)),
        ..Limits::default()
    }
}

pub fn entrant<G: Playable>(game: &G, spec: &str) -> Result<Entrant<G>, Error> {
    Entrant::new(
        game,
        &spec.parse::<Spec>()?.or_limits(&Limits::default()),
        &Default::default(),
    )
}

pub fn play<G: Playable>(
    game: &G,
    specs: [&str; 2],
    plan: &Pairs<G>,
) -> Result<MatchResult, Error> {
    play_pairs(
        game,
        [&entrant(game, specs[0])?, &entrant(game, specs[1])?],
        plan,
        &|_| {},
    )
}

pub fn warns(result: &MatchResult, text: &str) -> bool {
    result.warnings.iter().any(|warning| warning.contains(text))
}

#[track_caller]
pub fn assert_fails<T>(result: Result<T, Error>, causes: &[&str]) {
    let message = result.err().expect("it should fail").to_string();
    assert!(
        causes.iter().all(|cause| message.contains(cause)),
        "{causes:?} is not in: {message}"
    );
}
