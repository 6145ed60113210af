//! A result is true or absent.

use crate::folder::*;
use evalsmith_arena::{
    Entrant, Knob, MatchResult, Spec, Tournament, Tuning, Verdict, merge_shards, play_tournament,
    tune,
};
use evalsmith_engine::ErrorKind;
use evalsmith_engine::gomoku::Gomoku;
use evalsmith_engine::reversi::Reversi;
use evalsmith_models::Model;

const DEEPER: &str = "model=reversi-hand,depth=3,hash=1";

#[test]
fn repeated_games_are_no_new_evidence() {
    let folder = Folder::new();
    let play_pairs = |pairs| {
        let mut plan = folder.plan_from(&Reversi, pairs, &["f5d6", "f5f6", "f5f4"]);
        plan.sprt = Some("0,20".parse().unwrap());
        play(&Reversi, [DEEPER, OWN_REVERSI], &plan).unwrap()
    };
    let once = play_pairs(3);
    let often = play_pairs(60);
    assert_eq!(
        (often.games, often.distinct_games, often.verdict),
        (120, 6, Some(Verdict::Undecided))
    );
    assert_eq!(
        (often.elo_low, often.elo_high, often.llr),
        (once.elo_low, once.elo_high, once.llr)
    );
    assert!(once.warnings.is_empty(), "{often:?}");
    assert!(
        warns(&often, "only 6 of the 120 games are distinct"),
        "{often:?}"
    );
    let saved = MatchResult::of_archive(&folder.path("games.txt")).unwrap();
    assert_eq!((saved.distinct_games, saved.elo_low), (6, once.elo_low));

    let text = std::fs::read_to_string(folder.path("games.txt")).unwrap();
    std::fs::write(
        folder.path("one.txt"),
        text.split_inclusive('\n').take(2).collect::<String>(),
    )
    .unwrap();
    let one = MatchResult::of_archive(&folder.path("one.txt")).unwrap();
    assert_eq!((one.games, one.draws, one.score), (1, 0, one.wins as f64));
}

#[test]
fn another_way_to_the_same_opening_repeats_its_games_in_a_merge_too() {
    let folder = Folder::new();
    let game = Gomoku::default();
    let mut plan = folder.plan_from(&game, 2, &["h8 h9 j8", "j8 h9 h8"]);
    let shards = [0, 1].map(|index| {
        plan.shard = format!("{index}/2").parse().unwrap();
        plan.out = Some(folder.path(&format!("{index}.txt")));
        play(
            &game,
            [OWN_GOMOKU, "model=gomoku-hand,depth=1,hash=1"],
            &plan,
        )
        .unwrap();
        plan.out.clone().unwrap()
    });
    let game_of = |variant: &str| (variant == "gomoku").then_some(game);
    let merged = merge_shards(&shards, &folder.path("all.txt"), &game_of, &|_| {})
        .unwrap()
        .result
        .unwrap();
    assert!(merged.games == 4, "{merged:?}");
    assert!(merged.distinct_games == 2, "{merged:?}");
    assert!(warns(&merged, "distinct"), "{merged:?}");
}

#[test]
fn two_programs_that_never_play_give_an_error_and_leave_no_file() {
    let folder = Folder::new();
    for protocol in ["botzone", "gtp", "nboard"] {
        for pairs in [1, 50] {
            let specs =
                ["true", "false"].map(|program| format!("protocol={protocol},cmd={program}"));
            let played = play(
                &Reversi,
                specs.each_ref().map(String::as_str),
                &folder.plan(pairs),
            );
            assert_fails(
                played,
                &[
                    "true exited (exit status: 0)",
                    "false exited (exit status: 1)",
                ],
            );
            assert_eq!(folder.path("").read_dir().unwrap().count(), 0);
        }
    }
}

#[test]
fn forfeits_are_given_by_engine_and_the_figure_without_them() {
    let folder = Folder::new();
    let game = Gomoku::default();
    let bot = folder.bot(
        "bot.sh",
        &format!("case $line in *'\"x\":13,\"y\":13'*) exit 3;; esac; {RESPONSE}"),
    );
    let result = play(
        &game,
        [&bot, OWN_GOMOKU],
        &folder.plan_from(&game, 3, &["h8", "n14", "g8"]),
    )
    .unwrap();
    assert_eq!((result.games, result.faults_by_engine), (6, [2, 0]));
    assert!(
        result
            .without_forfeits
            .is_some_and(|sound| sound.games == 4 && sound.score == 0.0),
        "{result:?}"
    );
    assert!(
        warns(&result, "bot.sh forfeited 2 of the 6 games"),
        "{result:?}"
    );
}

#[test]
fn a_program_that_we_cannot_start_is_an_error_and_the_games_so_far_are_kept() {
    let folder = Folder::new();
    let game = Gomoku::default();
    // It takes itself away when it sees the opening of the second pair.
    let mut plan = folder.plan_from(&game, 2, &["h8", "n14"]);
    std::os::unix::fs::symlink("/bin/sh", folder.path("shell")).unwrap();
    let vanish = r#"case $line in *'"x":13,"y":13'*) echo n14;; *) echo h8;; esac >> seen
        [ "$(sort -u seen | wc -l)" -eq 2 ] && rm shell"#;
    let bot = folder
        .bot("bot.sh", &format!("{vanish}\n{RESPONSE}"))
        .replace("cmd=sh", "cmd=./shell");
    plan.threads = 1;
    let error = play(&game, [&bot, OWN_GOMOKU], &plan).unwrap_err();
    assert!(error.kind() != ErrorKind::Program, "{error}");
    assert!(error.to_string().contains("cannot start"), "{error}");
    let kept = folder.read("games.txt.partial");
    assert!(kept.lines().count() == 3, "{kept}");
    assert!(!kept.contains("fault"), "{kept}");
}

#[test]
fn a_description_has_only_what_is_applied() {
    let gomoku = entrant(
        &Gomoku::default(),
        "model=gomoku-hand,depth=2,exact=200,threads=8,hash=1",
    )
    .unwrap();
    assert_eq!(gomoku.description(), "gomoku-hand (depth 2, 8 threads)");
    assert!(gomoku.warnings()[0].contains("exact from 200"));
    for (spec, description, warnings) in [
        (
            "model=reversi-hand,depth=2,exact=9,threads=2",
            "reversi-hand (depth 2, exact from 9, 2 threads)",
            0,
        ),
        (
            "model=reversi-hand,nodes=500,threads=2,timeout=5",
            "reversi-hand (500 nodes)",
            2,
        ),
        ("protocol=botzone,cmd=true", "true", 0),
        (
            "protocol=gtp,time=2500,cmd=true",
            "true (2000 ms a move)",
            1,
        ),
        (
            "protocol=nboard,depth=3,time=100,cmd=true",
            "true (depth 3, 100 ms a move)",
            0,
        ),
        (
            "protocol=egaroucid,cmd=true -time 60",
            "true (clock 60000+0 ms)",
            0,
        ),
        ("protocol=egaroucid,cmd=true -l 5", "true", 0),
    ] {
        let entrant = entrant(&Reversi, spec).unwrap();
        assert_eq!(
            (entrant.description().as_str(), entrant.warnings().len()),
            (description, warnings),
            "{spec}"
        );
    }
}

#[test]
fn a_side_that_is_far_from_its_time_is_named() {
    let folder = Folder::new();
    let timed = |time, answer: &str| {
        folder.face_sharing(&folder.bot("bot.sh", answer), &milliseconds_a_move(time))
    };
    let quick = timed(600_000, RESPONSE);
    assert!(
        warns(&quick, "far less than its time of 600000 ms"),
        "{quick:?}"
    );
    let slow = timed(1, &format!("sleep 0.05; {RESPONSE}"));
    assert!(warns(&slow, "far more than its time of 1 ms"), "{slow:?}");
    assert!(slow.slowest_milliseconds[1] >= Some(50.0), "{slow:?}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_programs_peak_memory_is_seen() {
    let folder = Folder::new();
    // Not on the very first turn, which is played again if it is slow.
    let hoard = "echo >> turns; [ $(wc -l < turns) -eq 2 ] && { big=$(head -c 30000000 /dev/zero | tr '\\0' x); sleep 1; }";
    let result = folder.face(&folder.bot("bot.sh", &format!("{hoard}; {RESPONSE}")));
    assert!(result.peak_megabytes[0].is_none(), "{result:?}");
    assert!(result.peak_megabytes[1] > Some(28.0), "{result:?}");
}

#[test]
fn names_tell_the_engines_apart() {
    let folder = Folder::new();
    let game = Gomoku::default();
    let [one, other, old] =
        ["one.sh", "other.sh", "old/one.sh"].map(|name| folder.bot(name, RESPONSE));
    let names = |specs: [&str; 2]| play(&game, specs, &folder.plan(0)).unwrap().engines;
    assert_eq!(names([&one, &other]), ["one.sh", "other.sh"]);
    assert_eq!(
        names([&format!("{one} 3"), &format!("{one} 4")]),
        ["one.sh 3", "one.sh 4"]
    );
    assert_eq!(names([&one, &one]), ["one.sh #1", "one.sh #2"]);
    assert_eq!(names([&one, &old]), ["one.sh", "old/one.sh"]);
    assert_eq!(
        names([OWN_GOMOKU, OWN_GOMOKU]),
        ["gomoku-hand #1 (depth 2)", "gomoku-hand #2 (depth 2)"]
    );
}

#[test]
fn a_node_limit_repeats_exactly_on_any_number_of_threads() {
    let folder = Folder::new();
    let games = [1, 3].map(|threads| {
        let mut plan = folder.plan(3);
        plan.threads = threads;
        let specs = [
            "model=reversi-hand,nodes=3000,hash=1",
            "model=reversi-hand,nodes=30,hash=1",
        ];
        assert!(play(&Reversi, specs, &plan).unwrap().score > 0.5);
        folder.read("games.txt")
    });
    assert_eq!(games[0], games[1]);
}

#[test]
fn tuning_warns_as_a_match_does() {
    let folder = Folder::new();
    let game = Gomoku::default();
    let entrant = entrant(&game, "model=gomoku-hand,depth=1,hash=1,exact=4").unwrap();
    let plan = Tuning::new(
        vec!["breadth=1:0.5:2".parse::<Knob>().unwrap()],
        1,
        folder.path("games.txt"),
    );
    let tuned = tune(&game, &entrant, &plan, &|_| {}).unwrap();
    assert!(
        tuned.warnings[0].contains("\"exact from 4\" is not applied"),
        "{tuned:?}"
    );
}

#[test]
fn a_model_that_left_memory_is_read_again_and_has_to_be_the_same() {
    let folder = Folder::new();
    let mut model = Model::open("reversi-hand").unwrap();
    let mut write = |name: &str, seed: u64| {
        model.provenance.seed = seed;
        let bytes = Model::encode(&model.provenance, &model.weights).unwrap();
        std::fs::write(folder.path(name), bytes).unwrap();
        format!("model={},depth=1,hash=1", folder.path(name).display())
    };
    let texts = (0..8).map(|seed| write(&format!("{seed}.esm"), seed));
    let specs: Vec<Spec> = texts.map(|text| text.parse().unwrap()).collect();
    let entrants = Entrant::many(&Reversi, &specs, &Default::default()).unwrap();
    let plan = Tournament {
        gauntlet: true,
        ..Tournament::new(1)
    };
    let play = || play_tournament(&Reversi, &entrants, &plan, &|_| {});
    assert_eq!(play().unwrap().games, 14);
    write("1.esm", 99);
    assert_fails(play(), &["1.esm: it was changed during the run"]);
}
