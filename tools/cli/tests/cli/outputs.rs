//! One rule for every output: a different file that had its name is kept.

use crate::sandbox::*;

const MATCH: &str =
    "match reversi --engine model=reversi-hand --engine model=reversi-tiny --depth 1";

#[test]
fn every_output_keeps_the_file_that_had_its_name() {
    let sandbox = Sandbox::for_training(30);
    sandbox.write("table.csv", "label,a\n1,1\n2,2\n3,3\n5,4\n");
    for shard in 0..2 {
        sandbox.json(&format!("selfplay reversi --games 2 --depth 1 --exact 0 --shard {shard}/2 --out part-{shard}.txt"));
    }
    let tournament = MATCH.replace("match", "tournament");
    let commands = [
        "import reversi games.txt --out NAME.wtb".to_string(),
        "train reversi games.txt --recipe small.toml --epochs 1 --set fit.built_in=false --out NAME.esm".to_string(),
        "train reversi games.txt --recipe small.toml --epochs 1 --set fit.built_in=false --report NAME.html".to_string(),
        "selfplay reversi --games 1 --depth 1 --exact 0 --out NAME.txt".to_string(),
        "label reversi games.txt --oracle depth=0 --out NAME.txt".to_string(),
        "book reversi games.txt --depth 1 --positions 3 --out NAME.esb".to_string(),
        "merge part-0.txt part-1.txt --out NAME.txt".to_string(),
        format!("{MATCH} --games 2 --out NAME.txt"),
        format!("{MATCH} --games 2 --report NAME.html"),
        format!("{tournament} --games 2 --out NAME.txt"),
        format!("{tournament} --games 2 --report NAME.html"),
        "tune reversi --engine model=reversi-tiny,depth=1 --param probcut=1:0:2 --games 2 --out NAME.esm".to_string(),
        "accuracy reversi --model reversi-hand --positions 5 --csv NAME.csv".to_string(),
        "review reversi f5d6 --depth 1 --report NAME.html".to_string(),
        "fit table.csv --out NAME.h".to_string(),
        "export reversi-hand --format c --out NAME.cpp".to_string(),
        "export reversi games.txt --format csv --out NAME.csv".to_string(),
        "bundle reversi --model reversi-hand --out NAME.rs".to_string(),
    ];
    for (number, command) in commands.iter().enumerate() {
        let command = command.replace("NAME", &format!("mine-{number}"));
        let name = command.rsplit(' ').next().unwrap();
        sandbox.write(name, "my work");
        let notes = sandbox.run(&command).1;
        assert_eq!(sandbox.read(&format!("{name}.1")), b"my work", "{command}");
        assert_eq!(
            notes
                .matches(&format!("{name} is kept as {name}.1"))
                .count(),
            1,
            "{command}: {notes}"
        );
        sandbox.write(name, "more work");
        sandbox.json(&format!("{command} --overwrite"));
        assert_ne!(sandbox.read(name), b"more work", "{command}");
        assert!(!sandbox.path(&format!("{name}.2")).exists(), "{command}");
        assert!(sandbox.path(&format!("{name}.1")).exists(), "{command}");
    }
}

#[test]
fn the_files_of_a_folder_and_those_beside_an_output_are_kept_too() {
    let sandbox = Sandbox::new();
    sandbox.json("play nogo --out site");
    sandbox.write("site/index.html", "my page");
    let notes = sandbox.run("play nogo --out site").1;
    assert_eq!(sandbox.read("site/index.html.1"), b"my page");
    assert!(notes.contains("index.html.1"), "{notes}");
    let export = "export reversi-hand --format c --weights-file --out mine.h";
    let weights = sandbox.json(export)["weights_file"]
        .as_str()
        .unwrap()
        .to_string();
    sandbox.write(&weights, "my weights");
    assert!(
        sandbox
            .run(export)
            .1
            .contains(&format!("kept as {weights}.1"))
    );
}

#[test]
fn forgetting_resume_keeps_the_finished_match_and_resuming_makes_no_copy() {
    let sandbox = Sandbox::new();
    sandbox.json(&format!("{MATCH} --games 6 --out games.txt"));
    sandbox.json(&format!("{MATCH} --games 10 --out games.txt --resume"));
    assert!(!sandbox.path("games.txt.1").exists());
    sandbox.json(&format!("{MATCH} --games 2 --out games.txt"));
    assert_eq!(sandbox.games("games.txt").len(), 2);
    assert_eq!(sandbox.games("games.txt.1").len(), 10);
    assert_eq!(sandbox.json("inspect .")["games"], 2);
    assert_eq!(sandbox.json("inspect games*")["games"], 2);
}

#[test]
fn labelling_in_place_keeps_the_original_and_the_same_bytes_leave_no_copy() {
    let sandbox = Sandbox::for_training(3);
    let original = sandbox.read("games.txt");
    sandbox.json("label reversi games.txt --oracle depth=0 --out games.txt");
    assert_eq!(sandbox.read("games.txt.1"), original);
    for _ in 0..2 {
        sandbox.json("export reversi-hand --format npz --out hand.npz");
    }
    assert!(!sandbox.path("hand.npz.1").exists());
}

#[test]
#[cfg(unix)]
fn a_read_only_file_is_refused_and_a_mode_is_kept() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = Sandbox::new();
    let command = "selfplay reversi --games 1 --depth 1 --exact 0 --out mine.txt";
    let set_mode = |mode| {
        std::fs::set_permissions(sandbox.path("mine.txt"), PermissionsExt::from_mode(mode)).unwrap()
    };
    sandbox.write("mine.txt", "my work");
    set_mode(0o444);
    sandbox.fails(
        &format!("{command} --overwrite"),
        &["mine.txt", "read-only"],
    );
    assert_eq!(sandbox.read("mine.txt"), b"my work");
    set_mode(0o600);
    sandbox.json(command);
    for name in ["mine.txt", "mine.txt.1"] {
        assert_eq!(
            sandbox.path(name).metadata().unwrap().permissions().mode() & 0o777,
            0o600,
            "{name}"
        );
    }
}

#[test]
fn a_report_is_written_though_nobody_reads_the_text() {
    let sandbox = Sandbox::new();
    let tournament = MATCH.replace("match", "tournament");
    for command in [
        "review reversi f5d6 --depth 1",
        &format!("{MATCH} --games 2"),
        &format!("{tournament} --games 2"),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = sandbox
            .command(&format!("{command} --report page.html"))
            .stdout(writer)
            .output()
            .unwrap();
        assert!(
            output.status.success(),
            "{command}: {}",
            text(&output.stderr)
        );
        assert!(
            std::fs::remove_file(sandbox.path("page.html")).is_ok(),
            "{command}"
        );
    }
}
