//! No command loses a user's work.

use crate::sandbox::*;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const SELFPLAY: &str = "selfplay reversi --model reversi-hand --exact 0";
const LABEL: &str = "label reversi --oracle model=reversi-hand,depth=1";
const MATCH: &str = "match reversi --engine model=reversi-hand,depth=1 --engine model=reversi-hand";

fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let of = |path: PathBuf| {
        if path.is_dir() {
            contents(&path)
        } else {
            [(path.clone(), std::fs::read(path).unwrap())].into()
        }
    };
    entries.flat_map(of).collect()
}

/// Checks that each command fails with its cause, and leaves every file as it was.
fn are_refused(sandbox: &Sandbox, cases: &[(&str, &str)]) {
    let before = contents(&sandbox.path(""));
    for (command, cause) in cases {
        sandbox.fails(command, &[cause]);
        assert!(
            contents(&sandbox.path("")) == before,
            "{command} changed the folder"
        );
    }
}

#[test]
fn a_finished_run_is_not_resumed_with_other_settings() {
    let sandbox = Sandbox::for_training(3);
    sandbox.json(&format!("{SELFPLAY} --depth 1 --games 10 --out own.txt.gz"));
    sandbox.json(&format!("{MATCH} --depth 2 --games 10 --out m.txt"));
    sandbox.json(&format!("{LABEL} games.txt --out labels.txt"));
    are_refused(
        &sandbox,
        &[
            (
                &format!("{SELFPLAY} --depth 2 --games 10 --out own.txt.gz --resume"),
                "made with depth=1, and this run has depth=2",
            ),
            (
                &format!("{SELFPLAY} --depth 1 --games 4 --out own.txt.gz --resume"),
                "made with games=10, and this run has games=4",
            ),
            (
                &format!("{MATCH} --depth 3 --games 4 --out m.txt --resume"),
                "depth 3",
            ),
            (
                &format!("{LABEL} games.txt --share 0.5 --out labels.txt --resume"),
                "share=0.5",
            ),
            (
                &format!("{SELFPLAY} --games 4 --out m.txt --resume"),
                "made with by=match",
            ),
            (
                &format!("{SELFPLAY} --games 4 --out games.txt --resume"),
                "not written by a run of evalsmith",
            ),
            (
                "selfplay gomoku --games 4 --out own.txt.gz --resume",
                "reversi",
            ),
        ],
    );
}

#[test]
fn a_finished_selfplay_is_extended() {
    let sandbox = Sandbox::new();
    for options in [
        "--games 3 --out a.txt",
        "--games 7 --out a.txt --resume",
        "--games 7 --out b.txt",
    ] {
        sandbox.json(&format!("{SELFPLAY} --depth 1 {options}"));
    }
    assert_eq!(text(&sandbox.read("a.txt")), text(&sandbox.read("b.txt")));
}

#[test]
fn a_forgotten_resume_keeps_the_unfinished_work() {
    let sandbox = Sandbox::for_training(3);
    for command in [
        format!("{SELFPLAY} --games 2"),
        format!("{MATCH} --depth 1 --games 2"),
        format!("{LABEL} games.txt"),
    ] {
        sandbox.json(&format!("{command} --out out.txt"));
        let work = sandbox.read("out.txt");
        sandbox.write("out.txt.partial", &work);
        let notes = sandbox.run(&format!("{command} --out out.txt")).1;
        let kept = notes
            .split(['\n', ' ', ';'])
            .find(|word| word.starts_with("out.txt.partial."))
            .expect(&notes);
        assert!(sandbox.read(kept) == work && !sandbox.path("out.txt.partial").exists());
    }
    assert!(sandbox.path("out.txt.partial.3").exists());
}

#[test]
fn no_output_replaces_an_input_or_another_output() {
    let sandbox = Sandbox::for_training(30);
    sandbox.write("f.csv", "label,a\n1,1\n2,2\n3,3\n");
    sandbox.write("folder/more.txt", WIPEOUT);
    sandbox.write("openings.txt", "f5\n");
    let train = "train reversi games.txt --recipe small.toml --epochs 1";
    sandbox.json(&format!("{train} --out m.esm"));
    sandbox.json("import reversi games.txt --out d.esd");
    sandbox.json("book reversi games.txt --depth 1 --plies 1 --out b.esb");
    sandbox.json(&format!("{SELFPLAY} --games 2 --out own.txt"));
    let absolute = format!("{train} --out '{}'", sandbox.path("games.txt").display());
    let (input, output) = ("would replace the input", "would replace the output");
    are_refused(
        &sandbox,
        &[
            ("fit f.csv --out f.csv", input),
            (&format!("{train} --out games.txt"), input),
            (&format!("{train} --out folder/../games.txt"), input),
            (&absolute, input),
            (&format!("{train} --out small.toml"), input),
            (&format!("{train} --from m.esm --out m.esm"), input),
            (&format!("{train} --out a --report ./a"), output),
            (&format!("{train} --out a --report a.checkpoint"), output),
            (
                "train reversi folder --out folder/more.txt",
                "would replace games of the input folder",
            ),
            ("import reversi d.esd --out d.esd", input),
            ("import reversi *.txt --out own.txt", input),
            ("accuracy reversi games.txt --csv games.txt", input),
            ("accuracy reversi --model m.esm --report m.esm", input),
            ("accuracy reversi --csv a --report a", output),
            (
                "selfplay reversi --games 1 --model m.esm --out m.esm",
                input,
            ),
            (
                "selfplay reversi --games 1 --openings openings.txt --out openings.txt",
                input,
            ),
            (
                "label reversi games.txt --oracle model=m.esm --out m.esm",
                input,
            ),
            (
                &format!("{LABEL} games.txt --shard 0/2 --out games.txt"),
                "cannot replace its input",
            ),
            ("book reversi games.txt --out games.txt", input),
            (
                "match reversi --engine model=m.esm --engine depth=1 --games 2 --out m.esm",
                input,
            ),
            (
                &format!("{MATCH} --games 2 --openings openings.txt --report openings.txt"),
                input,
            ),
            (&format!("{MATCH} --games 2 --out a --report a"), output),
            (
                "tune reversi --engine model=m.esm,depth=1 --param probcut=1:0.5:2 --games 2 --report m.esm",
                input,
            ),
            ("merge own.txt --out own.txt", input),
            ("export m.esm --format c --out m.esm", input),
            ("export d.esd --format csv --out d.esd", input),
            ("bundle reversi --model m.esm --out m.esm", input),
            ("bundle reversi --book b.esb --out b.esb", input),
        ],
    );
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("games.txt", sandbox.path("link")).unwrap();
        are_refused(&sandbox, &[(&format!("{train} --out link"), input)]);
    }
    let mut redirected = sandbox.command("import reversi - --out games.txt");
    let said = redirected
        .stdin(std::fs::File::open(sandbox.path("games.txt")).unwrap())
        .output()
        .unwrap()
        .stderr;
    assert!(text(&said).contains(input), "{}", text(&said));
    // A model that lies among the games is none of them, and labelling keeps the games that it replaces.
    for _ in 0..2 {
        sandbox.json("train reversi folder --recipe small.toml --epochs 1 --out folder/m.esm");
    }
    assert_eq!(
        sandbox.json(&format!("{LABEL} games.txt --out games.txt --resume"))["games"],
        30
    );
}

#[test]
fn labelling_into_the_input_folder_counts_each_game_once() {
    let sandbox = Sandbox::new();
    sandbox.write("folder/a.txt", transcripts(&random_games(1, 200)));
    for options in ["", "", "--resume"] {
        assert_eq!(
            sandbox.json(&format!("{LABEL} folder --out folder/x.txt {options}"))["games"],
            200
        );
    }
}

#[test]
fn every_input_and_output_is_checked_before_any_work() {
    let sandbox = Sandbox::for_training(3);
    sandbox.write(
        "listed.toml",
        format!("{SMALL_RECIPE}[[input]]\npath = 'absent.txt'\n"),
    );
    // Each of these would run for days.
    let (deep, folder) = ("--oracle depth=60", "it names a folder");
    are_refused(
        &sandbox,
        &[
            (
                &format!("label reversi games.txt absent.txt {deep} --out x.txt"),
                "absent.txt",
            ),
            (
                &format!("label reversi games.txt {deep} --out new/"),
                folder,
            ),
            (
                &format!("book reversi games.txt --min-games 1 {deep} --out new/"),
                folder,
            ),
            (
                &format!("accuracy reversi games.txt {deep} --csv new/x.csv"),
                "new/x.csv",
            ),
            (
                &format!("accuracy reversi games.txt {deep} --model absent.esm"),
                "absent.esm",
            ),
            ("selfplay reversi --games 1 --depth 60 --out new/", folder),
            (
                &format!("{MATCH} --depth 60 --games 2 --report new/"),
                folder,
            ),
            (
                "improve reversi --dir work --rounds 1 --depth 60 --recipe listed.toml",
                "absent.txt",
            ),
        ],
    );
    // Reading a pipe that stays open never ends, so these are refused before they read.
    for command in [
        "train reversi - absent.txt",
        "import reversi - --out new/",
        "inspect - absent.txt",
        "solve reversi - absent.txt",
    ] {
        let mut child = sandbox.spawn(command);
        let _open = child.stdin.take();
        let child = std::cell::RefCell::new(child);
        wait_until(|| child.borrow_mut().try_wait().unwrap().is_some());
        assert_eq!(
            child.into_inner().wait().unwrap().code(),
            Some(1),
            "{command}"
        );
    }
}

#[test]
fn an_improve_folder_keeps_its_inputs_and_the_users_files() {
    let sandbox = Sandbox::for_training(9);
    let improve = "improve reversi --rounds 1 --games 9 --depth 1 --match-games 2 --epochs 1 --dir";
    let with = |input: &str| format!("{SMALL_RECIPE}[[input]]\n{input}\n");
    sandbox.write("first.toml", with("path = 'games.txt'"));
    sandbox.write("heavier.toml", with("path = 'games.txt'\nweight = 2"));
    sandbox.write("other.toml", with("path = 'other.txt'"));
    sandbox.write("other.txt", WIPEOUT);
    sandbox.write("mine/best.esm", "mine");
    sandbox.json(&format!("{improve} work --recipe first.toml"));
    are_refused(
        &sandbox,
        &[
            (&format!("{improve} work --recipe heavier.toml"), "weight 2"),
            (
                &format!("{improve} work --recipe other.toml"),
                "this run has the input other.txt",
            ),
            (
                &format!("{improve} work --recipe small.toml"),
                "this run has no further input",
            ),
            (
                &format!("{improve} mine --recipe small.toml"),
                "best.esm: it is not of this run",
            ),
        ],
    );
    // A key that the folder's version did not have yet counts as its default.
    let settings = text(&sandbox.read("work/settings.toml"));
    assert!(settings.contains("patience"));
    sandbox.write(
        "work/settings.toml",
        settings
            .lines()
            .filter(|line| !line.starts_with("patience"))
            .collect::<Vec<_>>()
            .join("\n"),
    );
    sandbox.json(&format!("{improve} work --recipe first.toml"));
}

#[test]
#[cfg(unix)]
fn ctrl_c_leaves_only_the_work_to_resume() {
    for (command, begun, left) in [
        ("import reversi - --out out", "", vec![]),
        ("train reversi - --out out", "out.lock", vec![]),
        (
            "selfplay reversi --games 9 --depth 60 --out out",
            "out.partial",
            vec![],
        ),
        (
            "selfplay reversi --games 9999999 --depth 1 --exact 0 --out out",
            "out.partial",
            vec!["out.partial"],
        ),
    ] {
        let sandbox = Sandbox::new();
        let names = || -> Vec<String> {
            sandbox
                .path("")
                .read_dir()
                .unwrap()
                .map(|entry| entry.unwrap().file_name().into_string().unwrap())
                .collect()
        };
        let mut child = sandbox.spawn(command);
        let mut input = child.stdin.take().unwrap();
        if command.contains(" - ") {
            // More than a pipe holds, so the reading has begun once this returns.
            std::io::Write::write_all(&mut input, transcripts(&random_games(1, 3000)).as_bytes())
                .unwrap();
        }
        let least = if left.is_empty() { 0 } else { 1000 };
        wait_until(|| {
            sandbox
                .path(begun)
                .metadata()
                .is_ok_and(|found| found.len() >= least)
        });
        assert!(
            std::process::Command::new("sh")
                .args(["-c", &format!("kill -INT {}", child.id())])
                .status()
                .unwrap()
                .success()
        );
        let child = std::cell::RefCell::new(child);
        wait_until(|| child.borrow_mut().try_wait().unwrap().is_some());
        assert_eq!(
            child.into_inner().wait().unwrap().code(),
            Some(1),
            "{command}"
        );
        assert_eq!(names(), left, "{command}");
    }
}
