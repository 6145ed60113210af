//! `run`, and the plans behind `improve`.

use crate::sandbox::*;
use evalsmith_arena::{
    BookBuilding, Calibrate, Fit, Labelling, Match, SelfPlay, Take, setting_names,
};
use std::collections::BTreeSet;

pub const PLAN: &str = include_str!("../fixtures/1/plan.toml");

pub fn with_plan() -> Sandbox {
    let sandbox = Sandbox::for_training(150);
    sandbox.write("mine.toml", PLAN);
    sandbox
}

fn files(sandbox: &Sandbox, folder: &str) -> BTreeSet<String> {
    let found = glob::glob(&format!("{}/**/*.*", sandbox.path(folder).display()))
        .unwrap()
        .map(Result::unwrap);
    found
        .map(|path| {
            path.strip_prefix(sandbox.path(folder))
                .unwrap()
                .display()
                .to_string()
                .replace('\\', "/")
        })
        .collect()
}

#[test]
fn a_plan_that_is_killed_and_resumed_gives_the_bytes_of_a_whole_run_and_keeps_no_spent_data() {
    let sandbox = with_plan();
    let (whole, notes) = sandbox.run("run mine.toml");
    assert!(
        notes.contains("11 steps to do at scale 1: about 1280 games"),
        "{notes}"
    );
    assert!(notes.contains("[11/11] openings"), "{notes}");
    assert_eq!(whole["steps"].as_array().unwrap().len(), 11);
    assert_eq!(whole["comparison"]["shipped"], "reversi-net");
    assert!(number(&whole["comparison"]["match"]["elo"]) < 0.0);
    let kept = [
        "best.esm",
        "first.esm",
        "mine.esm",
        "openings.esb",
        "round-1/candidate.esm",
        "round-1/match.txt",
        "round-2/candidate.esm",
        "round-2/match.txt",
        "settings.toml",
    ];
    assert_eq!(Vec::from_iter(files(&sandbox, "mine-run")), kept);

    sandbox.kill_midway(
        "run mine.toml --dir part --threads 1",
        "part/round-2/games.txt.gz.partial",
        1000,
    );
    sandbox.json("run mine.toml --dir part --threads 3");
    for name in kept {
        assert!(
            sandbox.read(&format!("part/{name}")) == sandbox.read(&format!("mine-run/{name}")),
            "{name}"
        );
    }
    let recorded = sandbox.json(&format!(
        "inspect {}",
        whole["model"].as_str().unwrap().replace('\\', "/")
    ));
    assert_eq!(recorded["plan"], format!("{PLAN}# scale: 1\n"));
    let again = sandbox.json("run mine.toml");
    assert!(
        again["steps"]
            .as_array()
            .unwrap()
            .iter()
            .all(|step| step["seconds"].is_null())
    );
}

#[test]
fn a_step_is_its_command() {
    let sandbox = Sandbox::new();
    let step = "[[step]]\nname = 'games'\njob = 'selfplay'\ngames = 100\ndepth = 1\nexact = 4\nrandom = '2-30'\nseed = 7";
    sandbox.write("one.toml", format!("game = 'reversi'\n{step}"));
    assert!(sandbox.json("run one.toml --scale 0.3")["model"].is_null());
    sandbox.json(
        "selfplay reversi --games 30 --depth 1 --exact 4 --random 2-30 --seed 7 --out games.txt.gz",
    );
    assert!(sandbox.read("one-run/games.txt.gz") == sandbox.read("games.txt.gz"));
    assert_eq!(sandbox.json("run one.toml")["scale"], 0.3);
    sandbox.fails("run one.toml --scale 0.5", &["scale = 0.3", "scale = 0.5"]);
}

#[test]
fn a_mistake_in_any_step_is_found_before_any_work() {
    let sandbox = with_plan();
    for (right, wrong, causes) in [
        (
            "positions = 20",
            "positons = 20",
            &["mine.toml:56: step openings", "did you mean `positions`"][..],
        ),
        (
            "positions = 20",
            "positions = 0",
            &["step openings", "positions is \"0\""],
        ),
        ("positions = 20", "positions = ", &["mine.toml:60"]),
        (
            "off_path = 2",
            "keep_moves = true",
            &["mine.toml:32: step off-path", "give off_path"],
        ),
        (
            "off_path = 2",
            "off_path = 2\nmodel = \"@best\"",
            &["step off-path", "give candidates or greedy"],
        ),
        (
            "\"@off-path:2\"",
            "\"@of-path:2\"",
            &["step candidate", "@of-path: no earlier step"],
        ),
        (
            "model = \"@best\"",
            "model = \"@own\"",
            &["step games", "@own is the output of `take`"],
        ),
        (
            "model=@best,depth=2",
            "model=absent.esm,depth=2",
            &["step openings", "absent.esm"],
        ),
        (
            "model=@best,depth=2",
            "model=gomoku,depth=2",
            &["step openings", "gomoku"],
        ),
        (
            "model=@best,depth=2",
            "model=@best,dept=2",
            &["step openings", "dept"],
        ),
        (
            "epochs = 2",
            "set.fit.epoch = 2",
            &["step candidate", "fit.epochs"],
        ),
        (
            "\"@own\" = 0.5",
            "\"@games\" = 0.5",
            &["step candidate", "not among the inputs"],
        ),
        (
            "inputs = [\"@games\"]\npositions",
            "inputs = [\"absent.txt\"]\npositions",
            &["absent.txt"],
        ),
        (
            "name = \"openings\"",
            "name = \"../openings\"",
            &["only letters"],
        ),
        (
            "name = \"openings\"",
            "name = \"first\"",
            &["an earlier step has that name"],
        ),
        ("version = 1", "version = 2", &["version 2"]),
    ] {
        assert!(PLAN.contains(right), "{right}");
        sandbox.write("mine.toml", PLAN.replace(right, wrong));
        sandbox.fails("run mine.toml", causes);
        assert!(!sandbox.path("mine-run").exists(), "{wrong}");
    }
}

#[test]
fn only_steps_that_have_made_nothing_may_change_and_no_file_of_the_users_is_taken() {
    let sandbox = with_plan();
    let first_steps = &PLAN[..PLAN.find("[[step]]\njob = \"rounds\"").unwrap()];
    sandbox.write(
        "mine.toml",
        first_steps.replace("epochs = 1", "set.tables.learning_rate = 1e30"),
    );
    sandbox.fails("run mine.toml", &["step first", "learning rate"]);
    sandbox.write("mine.toml", first_steps);
    let mended = sandbox.json("run mine.toml");
    assert!(mended["steps"][0]["seconds"].is_null());
    sandbox.write(
        "mine.toml",
        first_steps.replace("games = 100", "games = 99"),
    );
    sandbox.fails(
        "run mine.toml",
        &["games = 100 in the step own", "games = 99"],
    );
    sandbox.write("mine.toml", first_steps);
    sandbox.write("other/own.txt.gz", "my games");
    sandbox.fails(
        "run mine.toml --dir other",
        &["own.txt.gz: it is not of this run"],
    );
    sandbox.write("games.txt", WIPEOUT);
    sandbox.fails("run mine.toml", &["was begun with the input games.txt"]);
}

#[test]
fn hours_choose_a_scale_which_the_folder_keeps() {
    let sandbox = Sandbox::new();
    let step =
        "[[step]]\nname = 'games'\njob = 'selfplay'\ngames = 100_000_000\ndepth = 1\nexact = 0";
    sandbox.write("long.toml", format!("game = 'reversi'\n{step}"));
    let scale = number(&sandbox.json("run long.toml --hours 0.0005")["scale"]);
    assert_eq!(
        number(&sandbox.json("inspect long-run/games.txt.gz")["games"]),
        (scale * 1e8).round()
    );
    assert_eq!(number(&sandbox.json("run long.toml")["scale"]), scale);
}

#[test]
fn improve_refuses_another_off_path_and_knows_a_fitted_npz_from_a_hand_set_one() {
    let sandbox = Sandbox::for_training(0);
    let improve = "improve reversi --recipe small.toml --set fit.built_in=false --rounds 1 --games 20 --depth 1 --match-games 2";
    for (model, is_fitted) in [("reversi-tiny", true), ("reversi-hand", false)] {
        sandbox.json(&format!("export {model} --format npz --out {model}.npz"));
        sandbox.json(&format!(
            "{improve} --from {model}.npz --dir of-{model} --off-path 2"
        ));
        assert_eq!(
            sandbox
                .path(&format!("of-{model}/round-1/off-path.txt.gz"))
                .exists(),
            is_fitted
        );
        for off_path in [0, 3] {
            sandbox.fails(
                &format!("{improve} --from {model}.npz --dir of-{model} --off-path {off_path}"),
                &["off-path"],
            );
        }
    }
}

#[test]
fn improve_for_hours_plays_whole_rounds_in_a_folder_of_its_own() {
    let sandbox = Sandbox::for_training(0);
    let result = sandbox.json(
        "improve reversi --recipe small.toml --hours 0.0005 --games 20 --depth 1 --match-games 2",
    );
    let rounds = result["rounds"].as_array().unwrap().len();
    assert!(
        sandbox
            .path(&format!("reversi-improve/round-{rounds}/match.txt"))
            .exists()
    );
    assert!(
        !sandbox
            .path(&format!("reversi-improve/round-{}", rounds + 1))
            .exists()
    );
}

#[test]
fn the_manual_lists_every_setting_of_every_job() {
    let page = include_str!("../../../../docs/plans.md");
    let reading = ["format", "encoding", "trust_from", "strict", "keep_going"];
    for (job, names) in [
        ("selfplay", setting_names::<SelfPlay>()),
        ("label", setting_names::<Labelling>()),
        ("take", setting_names::<Take>()),
        ("train", setting_names::<Fit>()),
        ("calibrate", setting_names::<Calibrate>()),
        ("match", setting_names::<Match>()),
        ("book", setting_names::<BookBuilding>()),
    ] {
        let row = page
            .lines()
            .find(|line| line.starts_with(&format!("| `{job}` |")))
            .unwrap();
        for name in names
            .iter()
            .filter(|&name| name != "out" && !reading.contains(&name.as_str()))
        {
            assert!(row.contains(&format!("`{name}`")), "{job} has {name}");
        }
    }
    assert!(
        reading
            .iter()
            .all(|name| page.contains(&format!("`{name}`")))
    );
}

#[test]
fn take_can_leave_the_first_plies_to_other_inputs() {
    let sandbox = Sandbox::new();
    sandbox.json("selfplay reversi --games 20 --depth 1 --exact 0 --out games.txt");
    let take = "name = 'later'\njob = 'take'\ninputs = ['games.txt']\nfrom_ply = 8";
    sandbox.write(
        "mine.toml",
        format!("version = 1\ngame = 'reversi'\n[[step]]\n{take}\n"),
    );
    sandbox.json("run mine.toml");
    let scored = |file: &str, empties: &str| {
        format!("accuracy reversi {file} --file-scores --empties {empties}")
    };
    let positions = |file, empties| sandbox.json(&scored(file, empties))["positions"].clone();
    let taken = "mine-run/later.txt.gz";
    assert_eq!(positions("games.txt", "52-60"), 9 * 20);
    assert_eq!(positions(taken, "52-60"), 20);
    assert_eq!(positions(taken, "30-52"), positions("games.txt", "30-52"));
}
