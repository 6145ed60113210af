//! What an outside engine answers. The first byte chooses the protocol, and `cat` is the engine that prints the rest.

use evalsmith_arena::{Entrant, Pairs, Playable, play_pairs};
use evalsmith_engine::Line;
use evalsmith_engine::gomoku::Gomoku;
use evalsmith_engine::reversi::Reversi;

/// Black wins with c5.
const REVERSI: &str = "e6f4e3f6g5d6e7f5";
/// Black wins with e1.
const GOMOKU: &str = "a1 a3 b1 c5 c1 e7 d1 g9";

fn face<G: Playable>(game: &G, opening: &str, protocol: &str, output: &[u8]) -> bool {
    let (folder, path) = crate::file("output", output);
    let entrant = |spec: String| {
        Entrant::new(
            game,
            &spec.parse().expect("the spec is sound"),
            &Default::default(),
        )
    };
    // Only these protocols can tell a program a depth.
    let takes_depth = ["nboard", "egaroucid", "gomocup"].contains(&protocol);
    let limit = if takes_depth { "depth=1," } else { "" };
    let outside = entrant(format!(
        "protocol={protocol},{limit}cmd=cat \"{}\"",
        path.display()
    ))
    .expect("cat starts");
    let own = entrant(format!("model={}-hand,depth=1,hash=1", game.name())).expect("it is shipped");
    let line = game
        .parse_moves(opening)
        .and_then(|moves| Line::replay(game, game.start(), &moves));
    let line = line.expect("the opening is legal");
    if let Ok(analysis) = outside
        .analyst()
        .and_then(|mut analyst| analyst.analyse(line.end()))
    {
        assert!(
            analysis.score.abs() <= game.max_score() as f32,
            "an oracle's score is in range"
        );
    }
    let mut plan = Pairs::new(1);
    plan.openings = vec![line];
    plan.out = Some(folder.path().join("games.txt"));
    match play_pairs(game, [&outside, &own], &plan, &|_| {}) {
        Ok(result) => result.faults == 0,
        // A bot that is kept running and always says the same does not read its history.
        Err(error) if error.to_string().contains("--openings none") => false,
        Err(error) => panic!("a bad answer only loses a game: {error}"),
    }
}

pub fn run(bytes: &[u8]) -> bool {
    match bytes {
        [b'g', output @ ..] => face(&Reversi, REVERSI, "gtp", output),
        [b'n', output @ ..] => face(&Reversi, REVERSI, "nboard", output),
        [b'e', output @ ..] => face(&Reversi, REVERSI, "egaroucid", output),
        [b'j', output @ ..] => face(&Reversi, REVERSI, "botzone", output),
        [b's', output @ ..] => face(&Reversi, REVERSI, "botzone-simple", output),
        [b'c', output @ ..] => face(&Gomoku::default(), GOMOKU, "gomocup", output),
        _ => false,
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let seeds = [
        &format!("g? unknown\n\n{}= C5\n\n=\n\n=\n\n", "=\n\n".repeat(9)),
        "nset myname cat\npong 1\nsearch C5 +64.0 0 1\n=== C5/64.00/0:01.5\npong 2\n",
        "e|Level|Depth|Move|Score|Time|\n|1|52@100%|c5|+64|000:00:00.001|1|1|\n",
        "j{\"response\":{\"x\":2,\"y\":4},\"data\":\"kept\",\"globaldata\":[1]}\n>>>BOTZONE_REQUEST_KEEP_RUNNING<<<\n",
        "j{\n  \"x\": 2,\n  \"y\": 4\n}\n",
        "ec5 64\n",
        "cOK\rname=\"Rapfi\"\rERROR Unknown command\rSUGGEST 4,0\r4,0\r",
        "s2 4\ndebug\ndata\nglobal\ndata\n",
        "cMESSAGE hello\r\nOK\r\nDEBUG thinking\r\n4,0\r\n",
    ];
    seeds.map(Vec::from).to_vec()
}
