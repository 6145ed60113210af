//! `resume` goes on from the same run alone, and loses nothing.

use crate::folder::*;
use evalsmith_engine::gomoku::Gomoku;
use evalsmith_engine::reversi::Reversi;

const SPECS: [&str; 2] = [OWN_REVERSI, "model=reversi-hand,depth=2,hash=1"];

#[test]
fn a_program_is_known_by_the_hashes_of_its_files() {
    let folder = Folder::new();
    let game = Gomoku::default();
    folder.write("weights", "1");
    let spec = |name: &str, answer: &str| format!("{} --weights=weights", folder.bot(name, answer));
    let go_on = |spec: &str, pairs| {
        let mut plan = folder.plan_from(&game, pairs, &["h8", "g8"]);
        plan.resume = true;
        play(&game, [spec, OWN_GOMOKU], &plan)
    };
    go_on(&spec("bot.sh", RESPONSE), 1).unwrap();
    let saved = folder.read("games.txt");
    let rebuilt = format!("{RESPONSE} # version 2");
    for other in [spec("bot.sh", &rebuilt), spec("new/bot.sh", &rebuilt)] {
        assert_fails(go_on(&other, 2), &["cannot resume", "programs="]);
    }
    let copy = spec("copy.sh", RESPONSE);
    folder.write("weights", "2");
    assert_fails(go_on(&copy, 2), &["cannot resume"]);
    assert_eq!(folder.read("games.txt"), saved);
    folder.write("weights", "1");
    assert_eq!(go_on(&copy, 2).unwrap().games, 4);
}

#[test]
fn another_limit_is_another_player() {
    let folder = Folder::new();
    let text = "while read -r word rest; do case $word in go) echo === C5;; ping) echo pong $rest;; esac; done";
    let engine = folder.script("protocol=nboard,depth=1", "engine.sh", text);
    let mut plan = folder.plan_from(&Reversi, 1, &["e6f4e3f6g5d6e7f5"]);
    play(&Reversi, [&engine, SPECS[1]], &plan).unwrap();
    plan.resume = true;
    let deeper = engine.replace("depth=1", "depth=5");
    assert_fails(
        play(&Reversi, [&deeper, SPECS[1]], &plan),
        &["cannot resume", "depth 5"],
    );
}

#[test]
fn a_match_that_was_saved_without_hashes_goes_on_with_a_warning() {
    let folder = Folder::new();
    let game = Gomoku::default();
    let mut plan = folder.plan_from(&game, 1, &["h8", "g8"]);
    play(&game, [&folder.bot("bot.sh", RESPONSE), OWN_GOMOKU], &plan).unwrap();
    let saved = folder.read("games.txt");
    let start = saved.find("programs=").unwrap();
    let end = saved
        .find("first=botzone sh bot.sh (1000 ms a move)")
        .unwrap();
    folder.write(
        "games.txt",
        &format!("{}{}", &saved[..start], &saved[end..]),
    );
    plan.pairs = 2;
    plan.resume = true;
    assert_fails(
        play(
            &game,
            [&folder.bot("other.sh", RESPONSE), OWN_GOMOKU],
            &plan,
        ),
        &["sh other.sh"],
    );
    let result = play(&game, [&folder.bot("bot.sh", RESPONSE), OWN_GOMOKU], &plan).unwrap();
    assert!(result.games == 4, "{result:?}");
    assert!(warns(&result, "without their hashes"), "{result:?}");
}

#[test]
fn a_program_that_changes_during_a_match_is_named() {
    let folder = Folder::new();
    let result =
        folder.face(&folder.bot("bot.sh", &format!("{RESPONSE}; echo '#' >> bot.sh; exit\n")));
    assert!(
        warns(&result, "bot.sh was changed during the run"),
        "{result:?}"
    );
}

#[test]
fn fewer_games_than_are_saved_lose_none() {
    let folder = Folder::new();
    for shard in ["0/1", "1/2"] {
        let mut plan = folder.plan(6);
        plan.shard = shard.parse().unwrap();
        play(&Reversi, SPECS, &plan).unwrap();
        let saved = folder.read("games.txt");
        plan.pairs = 2;
        plan.resume = true;
        match play(&Reversi, SPECS, &plan) {
            Ok(result) => assert_eq!(
                (shard, result.games, result.interrupted),
                ("0/1", 12, false)
            ),
            refused => assert_fails(refused, &["more games than its share"]),
        }
        assert_eq!(folder.read("games.txt"), saved);
        assert!(!folder.path("games.txt.partial").exists());
    }
}

#[test]
fn half_a_pair_is_completed_from_its_own_opening() {
    let folder = Folder::new();
    let mut plan = folder.plan(2);
    plan.seed = 2;
    play(&Reversi, SPECS, &plan).unwrap();
    let whole = folder.read("games.txt");
    // As if another version had drawn these openings for seed 3.
    let cut: String = whole
        .replace("seed=2", "seed=3")
        .split_inclusive('\n')
        .take(4)
        .collect();
    folder.write("games.txt.partial", &cut);
    plan.seed = 3;
    plan.resume = true;
    play(&Reversi, SPECS, &plan).unwrap();
    assert_eq!(folder.read("games.txt"), whole.replace("seed=2", "seed=3"));
}

#[test]
fn the_games_may_not_replace_a_players_file() {
    let folder = Folder::new();
    let bot = folder.bot("games.txt", RESPONSE);
    assert_fails(
        play(&Gomoku::default(), [&bot, OWN_GOMOKU], &folder.plan(1)),
        &["would replace the input"],
    );
}
