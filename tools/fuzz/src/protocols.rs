//! What a GUI, a manager or a judge sends, and what a bot answers. The first byte chooses the game and protocol.

use evalsmith_arena::{Playable, Protocol, Served, Setup, serve};
use evalsmith_engine::amazons::Amazons;
use evalsmith_engine::ataxx::{Ataxx, Rule};
use evalsmith_engine::botzone::Interaction;
use evalsmith_engine::gomoku::Gomoku;
use evalsmith_engine::reversi::Reversi;
use evalsmith_engine::{Limits, SearchOptions};
use evalsmith_models::Model;
use std::io::Cursor;
use std::sync::LazyLock;
use std::time::Duration;

static MODELS: LazyLock<[Model; 4]> = LazyLock::new(|| {
    ["reversi-hand", "gomoku-hand", "amazons-hand", "ataxx-hand"]
        .map(|name| Model::shipped(name).expect("it is shipped"))
});

fn converse<G: Playable>(game: &G, model: &Model, protocol: Protocol, input: &[u8]) -> bool {
    for interaction in [Interaction::Json, Interaction::Simple] {
        drop(interaction.read_response(game, &game.start(), &String::from_utf8_lossy(input)));
    }
    let (mut options, mut limits) = (
        SearchOptions::default(),
        Limits::time(Duration::from_millis(1)),
    );
    (options.table_megabytes, limits.depth) = (0, Some(1));
    let engine = Served::new(
        game,
        Setup::new(model.clone(), options),
        limits,
        Box::new(Cursor::new(input.to_vec())),
    );
    let mut output = Vec::new();
    serve(
        game,
        protocol,
        engine.expect("the set-up is sound"),
        &mut output,
    )
    .expect("no input ends the engine");
    let output = String::from_utf8(output)
        .expect("the answers are text")
        .to_lowercase();
    !output.is_empty() && !output.contains("error") && !output.contains('?')
}

pub fn run(bytes: &[u8]) -> bool {
    let [reversi, gomoku, amazons, ataxx] = &*MODELS;
    match bytes {
        [b'g', input @ ..] => converse(&Reversi, reversi, Protocol::Gtp, input),
        [b'n', input @ ..] => converse(&Reversi, reversi, Protocol::Nboard, input),
        [b'c', input @ ..] => converse(&Gomoku::default(), gomoku, Protocol::Gomocup, input),
        [b'R', input @ ..] => converse(&Reversi, reversi, Protocol::Botzone, input),
        [b'G', input @ ..] => converse(&Gomoku::default(), gomoku, Protocol::Botzone, input),
        [b'A', input @ ..] => converse(&Amazons::default(), amazons, Protocol::Botzone, input),
        [b'u', input @ ..] => converse(&Ataxx(Rule::Standard), ataxx, Protocol::Uai, input),
        [b'X', input @ ..] => converse(&Ataxx(Rule::Botzone), ataxx, Protocol::Botzone, input),
        _ => false,
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let seeds = [
        "g1 boardsize 8\nclear_board\nkomi 0\ntime_settings 60 5 1\ntime_left b 9 0\nplay b f5\ngenmove w\nundo\nshowboard\nquit\n",
        "nnboard 2\nset depth 2\nset game (;GM[Othello]TI[1:00/2/3]BO[8 ---------------------------O*------*O--------------------------- *]B[F5//1];)\nmove d6/1/2\ngo\nhint 2\nanalyze\nping 1\n",
        "cSTART 15\nINFO timeout_turn 5\nINFO timeout_match 900\nINFO time_left 900\nINFO rule 1\nINFO max_memory 99999999\nINFO max_depth 1\rINFO max_node 99\rINFO thread_num 2\rTURN 1,1\nTAKEBACK 1,1\nABOUT\n",
        "cRECTSTART 5,5\nBEGIN\nRESTART\nBOARD\n1,1,1\n2,2,2\nDONE\n",
        r#"R{"requests":[{"x":-1,"y":-1},"{\"x\":3,\"y\":5}"],"responses":[{"x":5,"y":4}],"data":[null,true,"\u00e9",1e3]}"#,
        "R2\n-1 -1\n5 4\n3 5\n",
        "G{\"requests\":[{\"x\":7,\"y\":7}],\"responses\":[]}\n{\"x\":0,\"y\":0}\n",
        "A1\n5 0 3 2 6 5\n",
        "X1\n0 0 1 1\n",
        "uuai\nsetoption name MultiPV value 2\nposition fen x5o/7/2-1-2/7/7/7/o5x o 3 9 moves g7e7 b6\ngo btime 90 wtime 90 binc 1\nstop\nperft 1\n",
        r#"A{"requests":[{"x0":-1,"y0":-1,"x1":-1,"y1":-1,"x2":-1,"y2":-1}],"responses":[]}"#,
    ];
    seeds.map(Vec::from).to_vec()
}
