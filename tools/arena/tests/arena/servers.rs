//! Our servers, line by line.

use evalsmith_arena::{Playable, Protocol, Served, Setup, serve};
use evalsmith_engine::gomoku::Gomoku;
use evalsmith_engine::reversi::Reversi;
use evalsmith_engine::{Limits, SearchOptions};
use evalsmith_models::Model;
use std::io::Cursor;

fn converse<G: Playable>(game: &G, protocol: Protocol, input: &str) -> Vec<String> {
    let setup = Setup::new(
        Model::open(format!("{}-hand", game.name())).unwrap(),
        SearchOptions::default(),
    );
    let engine = Served::new(
        game,
        setup,
        Limits::depth(8),
        Box::new(Cursor::new(input.to_string())),
    )
    .unwrap();
    let mut output = Vec::new();
    serve(game, protocol, engine, &mut output).unwrap();
    String::from_utf8(output)
        .unwrap()
        .lines()
        .map(String::from)
        .collect()
}

#[test]
fn nboards_analysis_is_from_blacks_side() {
    let moves: String = ["d3", "c3", "b3", "d2", "e1", "d6", "d7", "e3", "f4"]
        .map(|m| format!("move {m}\n"))
        .concat();
    let lines = converse(
        &Reversi,
        Protocol::Nboard,
        &format!("set depth 2\n{moves}analyze\n"),
    );
    // Black has wiped White out, and White is to move.
    assert_eq!(lines[1..3], ["analysis 9 64.00", "analysis 8 64.00"]);
}

#[test]
fn nboards_hints_are_printed_as_the_search_deepens() {
    let lines = converse(&Reversi, Protocol::Nboard, "set depth 6\nmove f5\nhint 2\n");
    let hints: Vec<Vec<&str>> = lines
        .iter()
        .filter_map(|line| Some(line.strip_prefix("search ")?.split(' ').collect()))
        .collect();
    let depths: Vec<u32> = hints.iter().map(|hint| hint[3].parse().unwrap()).collect();
    assert!(depths.is_sorted(), "{lines:?}");
    assert!(depths[0] < 6, "{lines:?}");
    assert!(depths.ends_with(&[6, 6]), "{lines:?}");
    let [best, second] = hints.last_chunk().unwrap();
    assert!(best[0].len() > 2, "{lines:?}");
    assert!(best[0][..2] != second[0][..2], "{lines:?}");
}

#[test]
fn a_gomocup_manager_may_end_lines_with_cr_and_limit_depth_and_nodes() {
    let effort = |info: &str| {
        let input =
            format!("START 15\rINFO thread_num 2\r{info}\rBOARD\r7,7,2\r8,8,1\r7,9,2\rDONE\r");
        let lines = converse(&Gomoku::default(), Protocol::Gomocup, &input);
        let words: Vec<&str> = lines[1].split(' ').collect();
        [words[4], words[6]].map(|number| number.parse::<u64>().unwrap())
    };
    let [depth, nodes] = effort("INFO max_depth 0");
    assert_eq!((depth, effort("INFO max_depth 2")[0]), (8, 2));
    assert!(effort("INFO max_node 200")[1] < nodes / 2);
}
